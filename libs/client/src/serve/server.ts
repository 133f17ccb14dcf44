// Serves a named agent: takes its work, keeps each lease for as long as the handler runs, and hands in what came of it.

import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { type FinishWorkRequest, type Work as Leased, LeaseEnd, type WorkServiceService } from "../api.ts";
import { durationOf } from "../duration.ts";
import { ApiError, ClientError } from "../errors.ts";
import { stringifyWithBigInts } from "../long-integers.ts";
import { type ResultSchema, schemaFields } from "../schema.ts";
import type { Service } from "../service.ts";
import { WithFiles } from "../tool.ts";
import { WorkEndedError } from "./ended.ts";
import { persist } from "./persist.ts";
import { openWork, type Work } from "./work.ts";

/** Within the 30 seconds that Kubernetes gives a pod. */
const DEFAULT_GRACE_MS = 20_000;
/** Each is longer than the gateway holds such a call. */
const TAKE_TIMEOUT_MS = 30_000;
const RENEW_TIMEOUT_MS = 5_000;
const RELEASE_TIMEOUT_MS = 3_000;
const ERROR_CHARS = 16_000;

export interface ServeOptions {
  name: string;
  /** For whoever picks an agent. Needed unless the tenant has the agent already. */
  description?: string | undefined;
  /** What its results must fit, where the task or the parent asks for nothing else. */
  schema?: ResultSchema<unknown> | undefined;
  /** How long a piece of work may take, with its wait. An hour, unless the agent's file says otherwise. */
  maxTimeMs?: number | undefined;
  /** How many pieces of work this copy does at once. By default 1. */
  concurrency?: number | undefined;
  /** Told what a handler threw, why a result was refused, and of work that was lost. By default they go to stderr. */
  onError?: ((error: unknown, work?: Work) => void) | undefined;
}

/** Returns text, or a value for JSON. What it throws is the agent's failure. */
export type WorkHandler = (work: Work) => unknown;

export interface AgentServer {
  /** Settles once it has stopped. It rejects if the gateway turns it away for good, as when its key is revoked. */
  closed: Promise<void>;
  /** Takes no more work. What is not done within `graceMs`, by default 20 seconds, is aborted and handed back. */
  stop(options?: { graceMs?: number | undefined }): Promise<void>;
}

type Rpc = Service<WorkServiceService>;
type Result = FinishWorkRequest["result"];

export async function serve(rpc: Rpc, options: ServeOptions, handler: WorkHandler): Promise<AgentServer> {
  const { name, description, schema, maxTimeMs, concurrency = 1 } = options;
  const { onError = (error, work) => console.error(`${name}${work ? `, work ${work.id}` : ""}:`, error) } = options;
  if (!Number.isInteger(concurrency) || concurrency < 1) throw new ClientError("concurrency must be 1 or more.");
  const fields = schema && schemaFields(schema);
  const { warnings } = await rpc.offerAgent({
    name,
    description,
    outputSchemaJson: fields && (fields.outputSchemaJson ?? JSON.stringify(fields.outputSchema)),
    maxTime: durationOf(maxTimeMs),
  });
  for (const warning of warnings) onError(warning);

  const copyId = randomUUID();
  const [stopped, givenUp] = [new AbortController(), new AbortController()];
  setMaxListeners(0, givenUp.signal);
  const running = new Set<Promise<void>>();
  const giveUp = (): void => givenUp.abort(new WorkEndedError("stopping", "This copy is stopping."));

  async function takeAll(): Promise<void> {
    const { signal } = stopped;
    while (!signal.aborted) {
      if (running.size >= concurrency) {
        await Promise.race(running);
        continue;
      }
      const request = { agent: name, copyId, requestId: randomUUID() };
      const { work } = await persist(signal, (signal) => rpc.takeWork(request, { signal }), TAKE_TIMEOUT_MS);
      if (!work) continue;
      const run = attempt(rpc, work, handler, onError, givenUp.signal).finally(() => running.delete(run));
      running.add(run);
    }
  }

  // A channel between two tries holds no process open.
  const keepAlive = setInterval(() => {}, 2 ** 30);
  const closed = takeAll()
    .catch((error) => {
      if (stopped.signal.aborted) return;
      giveUp();
      throw error;
    })
    .finally(() => Promise.allSettled(running).then(() => clearInterval(keepAlive)));
  return {
    closed,
    async stop({ graceMs = DEFAULT_GRACE_MS } = {}) {
      stopped.abort();
      const timer = setTimeout(giveUp, Math.min(graceMs, 2 ** 31 - 1));
      await closed.finally(() => clearTimeout(timer));
    },
  };
}

/** Returns once the handler has, since it holds a place until then, or once the work is handed back. */
async function attempt(
  rpc: Rpc,
  leased: Leased,
  handler: WorkHandler,
  onError: NonNullable<ServeOptions["onError"]>,
  givenUp: AbortSignal,
): Promise<void> {
  const { lease } = leased;
  const [ended, done] = [new AbortController(), new AbortController()];
  const signal = AbortSignal.any([ended.signal, givenUp]);
  const { work, settle } = openWork(rpc, leased, signal);

  async function keep(): Promise<WorkEndedError | undefined> {
    const renew = (signal: AbortSignal) => rpc.renewWork({ lease }, { signal });
    // Only a copy that is cut off goes by its own clock.
    const isLate = (): boolean => Date.now() > work.deadline.getTime();
    for (;;) {
      const { end, text } = await persist(done.signal, renew, RENEW_TIMEOUT_MS, isLate);
      if (end === LeaseEnd.LEASE_END_FINISHED) return undefined;
      if (end === LeaseEnd.LEASE_END_CANCELED) return new WorkEndedError("canceled", text);
      if (end === LeaseEnd.LEASE_END_DEADLINE) return new WorkEndedError("deadline", text);
      if (end !== LeaseEnd.LEASE_END_UNSPECIFIED) return new WorkEndedError("lost", text);
    }
  }

  function end(why: WorkEndedError | undefined): void {
    if (!why || done.signal.aborted) return;
    ended.abort(why);
    if (why.why === "lost") onError(why, work);
  }

  const finish = (result: Result, uploads: string[] = []) =>
    persist(signal, (signal) => rpc.finishWork({ lease, result, uploads }, { signal }));

  async function run(): Promise<void> {
    try {
      const value = await handler(work);
      const { result, files } = value instanceof WithFiles ? value : { result: value, files: {} };
      for (const [path, content] of Object.entries(files)) await work.write(path, content);
      await finish(resultOf(result), await settle());
    } catch (error) {
      if (signal.aborted) return;
      onError(error, work);
      if (error instanceof ApiError && error.reason === "LEASE_ENDED") return;
      await settle();
      const text = (error instanceof Error && error.message) || String(error);
      await finish({ $case: "error", value: text.slice(0, ERROR_CHARS) }).catch(
        (error) => signal.aborted || onError(error, work),
      );
    }
  }

  keep().then(end, (error) => end(new WorkEndedError("lost", `The lease cannot be renewed. ${error.message}`)));
  const isGivenUp = new Promise<boolean>((resolve) => {
    if (givenUp.aborted) resolve(true);
    givenUp.addEventListener("abort", () => resolve(true), { signal: done.signal });
  });
  try {
    if (!givenUp.aborted) await Promise.race([run(), isGivenUp]);
  } finally {
    done.abort();
  }
  // If this fails, the lease runs out by itself.
  if (givenUp.aborted)
    await rpc.releaseWork({ lease }, { signal: AbortSignal.timeout(RELEASE_TIMEOUT_MS) }).catch(() => {});
}

function resultOf(value: unknown): Result {
  if (value === undefined || typeof value === "string") return { $case: "text", value: value ?? "" };
  return { $case: "valueJson", value: stringifyWithBigInts(value) };
}
