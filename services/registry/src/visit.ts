// One request from a sandbox, while it is being served.
import type { TaskKey } from "@cuebus/actors";
import type { Need, OutsideCall } from "@cuebus/protocol";
import type { HeaderMap } from "@cuebus/registry";
import { CuebusError, type JobOptions } from "@cuebus/system";
import type { Bound, Status } from "@cuebus/task";
import type { SeenApi } from "./catalog/catalogs.ts";
import { type Caller, callerOf } from "./headers.ts";
import type { Runtime } from "./runtime.ts";
import { type Access, accessTo } from "./secrets/access.ts";
import type { KnownSecrets } from "./secrets/known-secrets.ts";

export interface Visit {
  runtime: Runtime;
  task: TaskKey;
  policy: Bound;
  /** All of the tenant's. */
  registered: SeenApi[];
  /** Those of which the policy allows anything. */
  apis: SeenApi[];
  body: AsyncIterable<Uint8Array>;
  signal: AbortSignal;
  // The rest is filled in as it is learned, so that a failure at any point is reported with all that was known by then.
  secrets: KnownSecrets;
  call?: Omit<OutsideCall, "outcome">;
  /** Of the MCP server that is called, with its keys. */
  serverUrl?: string;
  need?: Need;
  notice?: string;
  /** Set once the request may have left. `write` names it if it writes, and `retry` says how to repeat it safely. */
  sent?: { write?: string; retry?: string };
}

export interface Answer {
  status: number;
  headers: HeaderMap;
  body: string | AsyncIterable<Uint8Array>;
}

export const PLAIN_TEXT = { "content-type": "text/plain; charset=utf-8" };

/** The task as it stands now, so that a grant counts at once on every replica. */
export async function readTask({ runtime, task }: Visit): Promise<{ caller: Caller; status: Status }> {
  const { status } = await runtime.views.get(task);
  if (!status.submission || status.isOver)
    throw new CuebusError("forbidden", "TASK_NOT_RUNNING", "The task is not running.");
  return { caller: callerOf(task, status.submission), status };
}

/** From here on, the API's own secrets are masked too. */
export function openAccess(visit: Visit, api: SeenApi): Access {
  const access = accessTo(visit.runtime, visit.task.tenant, api);
  visit.secrets = visit.secrets.including(access.secrets);
  return access;
}

/** For a job that reads so many bytes. `what` begins the sentence that refuses it. */
export function jobOf({ task, signal }: Pick<Visit, "task" | "signal">, what: string, bytes: number): JobOptions {
  const mb = bytes / 2 ** 20;
  return {
    caller: [task.tenant, task.thread],
    limit: { cpuMs: 1_000 + 1_000 * mb, memoryMb: 128 + 32 * mb },
    refuse: (excess) => new CuebusError("too_large", "TOO_LARGE", `${what} ${excess}.`),
    signal,
  };
}
