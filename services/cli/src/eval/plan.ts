// Which tasks are to run under which settings, and which of those have a result.
import { hash } from "node:crypto";
import type { Settings } from "@cuebus/server/settings";
import type { Limit, LimitFlags } from "../commands/values.ts";
import type { LoadedTask } from "./files.ts";
import type { Result, Variant } from "./results.ts";

export interface Comparison extends LimitFlags {
  models: (string | undefined)[];
  /** Nobody named them, so an agent's own model comes first. */
  modelIsDefault?: boolean;
  agent?: string[];
  compaction?: string[];
  contextLimit?: number[];
  shareCache?: boolean;
}

/** One task under one variant. */
export interface Trial {
  task: LoadedTask;
  variant: Variant;
  /** A digest of the variant and of all else that bears on its results. */
  setup: string;
  limits: LimitFlags;
  shareCache: boolean;
  modelIsDefault?: boolean | undefined;
}

/** Task by task, so that a run that is cut short has compared its variants on the same ones. */
export function planTrials(
  tasks: LoadedTask[],
  comparison: Comparison,
  settings: Settings["models"],
  agentVersions: Map<string, unknown>,
): Trial[] {
  const { maxSteps, maxTime, maxTokens, maxCost, shareCache = false } = comparison;
  const { provider, openaiBaseUrl, anthropicBaseUrl, contextWindow, maxOutputTokens, reasoningEffort } = settings;
  // A new key makes no other trial.
  const providers =
    settings.providers &&
    Object.entries(settings.providers).map(([name, { baseUrl, dialect, api }]) => [name, baseUrl, dialect, api]);
  const conditions = [
    { maxSteps, maxTime, maxTokens, maxCost, shareCache },
    { provider, openaiBaseUrl, anthropicBaseUrl, contextWindow, maxOutputTokens, reasoningEffort },
    { cache: settings.cache, catalog: settings.catalog, dialect: settings.dialect, providers },
  ];
  const variants = variantsOf(comparison);
  function setupOf(task: LoadedTask, variant: Variant): string {
    const versions = agentVersions.get(variant.agent ?? task.agent ?? "");
    return hash("sha256", JSON.stringify([variant, conditions, ...(versions ? [versions] : [])])).slice(0, 16);
  }
  return tasks.flatMap((task) =>
    variants.map((variant) => ({
      task,
      variant,
      setup: setupOf(task, variant),
      limits: { maxSteps: lower(maxSteps, task.maxSteps), maxTime: lower(maxTime, task.maxTime), maxTokens, maxCost },
      shareCache,
      modelIsDefault: comparison.modelIsDefault,
    })),
  );
}

function variantsOf({ models, agent, compaction, contextLimit }: Comparison): Variant[] {
  const each = <Value>(values: Value[] = []): (Value | undefined)[] =>
    values.length > 0 ? [...new Set(values)] : [undefined];
  return each(models).flatMap((model) =>
    each(agent).flatMap((agent) =>
      each(contextLimit).flatMap((contextLimit) =>
        each(compaction).map((compaction) => ({ model, agent, compaction, contextLimit })),
      ),
    ),
  );
}

const lower = (one?: Limit, other?: number): Limit | undefined =>
  typeof one === "number" && other ? Math.min(one, other) : (other ?? one);

export function latestResult({ task, setup }: Trial, results: Result[]): Result | undefined {
  return results.findLast((result) => result.setup === setup && result.digest === task.digest);
}

export const isSettled = (result: Result | undefined): boolean => result !== undefined && result.outcome !== "error";
