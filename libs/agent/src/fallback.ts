// When an agent leaves its model for another of its task's list.
import type { History } from "@cuebus/context";
import type { ModelError, Models, NextAttempt } from "@cuebus/models";
import { type FellBack, fullNameOf, type ModelSpec } from "@cuebus/protocol";

/** About six seconds of back-off. A switch costs the whole cache, which a shorter hitch is not worth. */
const LASTING_FAILURES = 6;
/** A longer wait is lasting by itself. It is also the least time for which a model that was left is let alone. */
const LASTING_MS = 60_000;

/** Two providers may serve models of one name. */
export const idOf = (model: ModelSpec): string => `${model.provider}/${fullNameOf(model)}`;

/** `names` as a task freezes them. With `staysHere`, only those on this machine. Throws as `describe` does. */
export async function describeFallbacks(
  models: Pick<Models, "describe">,
  model: ModelSpec,
  names: string[],
  staysHere: boolean,
): Promise<ModelSpec[]> {
  const described = await Promise.all(names.map((name) => models.describe(name)));
  const byId = new Map(described.map((fallback) => [idOf(fallback), fallback]));
  byId.delete(idOf(model));
  return [...byId.values()].filter(({ isOnThisMachine }) => isOnThisMachine || !staysHere);
}

/** Of an agent's state. */
interface Standing {
  history: Pick<History, "setup">;
  failures: number;
  left: Map<string, number>;
  hasReplied: boolean;
}

export interface Trouble {
  error: Pick<ModelError, "kind" | "message" | "timedOut">;
  /** What would be done if there were no other model. */
  next: NextAttempt;
  now: number;
  /** Whether the task's limits can be kept on a model. */
  admits(model: ModelSpec): boolean;
}

/**
 * The first model that has not failed since the last reply; failing that, the one that is worth another try soonest, if
 * that is sooner than this one. `at` is when to ask it.
 */
export function fallbackFrom(
  { history: { setup }, failures, left, hasReplied }: Standing,
  { error, next, now, admits }: Trouble,
): { entry: FellBack; at: number } | undefined {
  if (!setup?.fallbacks) return undefined;
  const waitMs = next.action === "retry" ? next.delayMs : Infinity;
  if (waitMs <= LASTING_MS && failures + 1 < LASTING_FAILURES && !error.timedOut) return undefined;
  const [best] = setup.fallbacks
    .map((model, index) => ({ model, index, at: Math.max(now, left.get(idOf(model)) ?? 0) }))
    .filter(({ model, at }) => admits(model) && at < now + waitMs)
    .sort((a, b) => a.at - b.at);
  if (!best) return undefined;
  // Models that have never answered must not hand a task to and fro for ever.
  const returns = waitMs < Infinity && (hasReplied || error.kind === "rate_limit" || !left.has(idOf(setup.model)));
  const returnsAt = returns ? now + Math.max(waitMs, LASTING_MS) : undefined;
  const { model, index, at } = best;
  return {
    at,
    entry: {
      type: "fell_back",
      index,
      from: fullNameOf(setup.model),
      to: fullNameOf(model),
      cause: error.message,
      returnsAt,
    },
  };
}
