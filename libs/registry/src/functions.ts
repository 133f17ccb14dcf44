// The operations that an agent with no shell gets as functions.
import { setTimeout as sleep } from "node:timers/promises";
import type { Bus, TaskKey } from "@cuebus/actors";
import { JsonSchema, OperationRef } from "@cuebus/protocol";
import { CuebusError } from "@cuebus/system";
import { z } from "zod";
import { type ApiRecord, listApis } from "./apis.ts";
import { isAbsent, NOT_RUNNING } from "./client.ts";
import { TaskRef } from "./requests.ts";

export const FUNCTIONS_SERVICE = "registry-functions";
/** Of one agent. Several providers take 128 functions in all. */
export const MAX_OPERATION_FUNCTIONS = 100;
/** How long an agent waits for a registry that may be restarting. */
const PATIENCE_MS = 15_000;
const PAUSE_MS = 500;

/** Each of `listed` is `API` or `API.OPERATION`. */
export const FunctionsRequest = z.object({ task: TaskRef, listed: z.array(z.string()) });
export type FunctionsRequest = z.infer<typeof FunctionsRequest>;

export const DescribedOperation = OperationRef.extend({ description: z.string(), parameters: JsonSchema });
export type DescribedOperation = z.infer<typeof DescribedOperation>;

const Described = z.object({
  operations: z.array(DescribedOperation),
  /** Those that were listed and cannot be called, and why. */
  missing: z.array(z.object({ name: z.string(), cause: z.string() })),
});
export type Described = z.infer<typeof Described>;

/** An API's name has no dot, and an operation's may. */
export function partsOfListed(name: string): { api: string; operation?: string } {
  const dot = name.indexOf(".");
  return dot < 0 ? { api: name } : { api: name.slice(0, dot), operation: name.slice(dot + 1) };
}

export function countOfListed(listed: string[], apis: ApiRecord[]): number {
  const names = new Set(listed);
  const single = [...names].filter((name) => name.includes(".") && !names.has(partsOfListed(name).api));
  return apis.reduce((sum, { name, operationCount }) => sum + (names.has(name) ? operationCount : 0), single.length);
}

/** Why an agent with no shell cannot have all of these, if they are too many. */
export function excessOfListed(listed: string[], apis: ApiRecord[]): string | undefined {
  const count = countOfListed(listed, apis);
  if (count <= MAX_OPERATION_FUNCTIONS) return undefined;
  const whole = apis.filter(({ name }) => listed.includes(name));
  const [largest] = whole.toSorted((one, other) => other.operationCount - one.operationCount);
  const advice = largest
    ? `In place of ${largest.name}, which has ${largest.operationCount}, list those that it needs, as ${largest.name}.OPERATION.`
    : "List fewer.";
  return `An agent without shell gets each operation of its apis as a function, and may have ${MAX_OPERATION_FUNCTIONS}. These come to ${count}. ${advice}`;
}

/** For what can be repeated freely. `attempt` gives undefined to be tried again, which it cannot when it is the last. */
export async function patiently<T>(
  attempt: (isLast: boolean) => Promise<T | undefined>,
  { signal, patienceMs = PATIENCE_MS }: { signal?: AbortSignal; patienceMs?: number | undefined },
): Promise<T> {
  for (const deadline = performance.now() + patienceMs; ; await sleep(PAUSE_MS, undefined, { signal })) {
    const value = await attempt(performance.now() >= deadline);
    if (value !== undefined) return value;
  }
}

/** Throws a CuebusError if they are too many, or if no registry runs that could describe them. */
export async function describeOperations(
  bus: Bus,
  task: TaskKey,
  listed: string[],
  patienceMs?: number,
): Promise<Described> {
  const apis = await listApis(bus, task.tenant, { isLenient: true });
  const excess = excessOfListed(listed, apis);
  if (excess) throw new CuebusError("invalid", "TOO_MANY_OPERATIONS", excess);
  const known = listed.filter((name) => apis.some((api) => api.name === partsOfListed(name).api));
  const unknown = listed.flatMap((name) =>
    known.includes(name) ? [] : { name, cause: `No API named ${partsOfListed(name).api} is registered.` },
  );
  if (known.length === 0) return { operations: [], missing: unknown };
  const request = FunctionsRequest.encode({ task, listed: known });
  const ask = (isLast: boolean): Promise<Described | undefined> =>
    bus.ask(FUNCTIONS_SERVICE, request, Described).catch((error) => {
      if (!isLast && error instanceof CuebusError && error.kind === "unavailable") return undefined;
      if (!isAbsent(error)) throw error;
      throw new CuebusError("unavailable", "NO_REGISTRY", `The agent's API operations cannot be had. ${NOT_RUNNING}`);
    });
  const { operations, missing } = await patiently(ask, { patienceMs });
  return { operations, missing: [...unknown, ...missing] };
}
