// The one way from a copy to a piece of work: by its key, and then by its lease.
import { hash, randomUUID } from "node:crypto";
import type { TaskKey } from "@cuebus/actors";
import * as api from "@cuebus/protocol/api";
import { CuebusError } from "@cuebus/system";
import { type OpenWork, openWork, type TaskView, taskKeyOf } from "@cuebus/task";
import { boundToUser, type Call, pinnedToAgent } from "../rpc/service.ts";
import { invalid } from "../rpc/validate.ts";
import type { Tasks } from "../tasks/tasks.ts";
import type { WorkKey, WorkQueue } from "./queue.ts";

const LEASE = /^([\w-]{1,64})\.([\w-]{1,128})\.([0-9a-f]{32})$/;

export interface Lease extends TaskKey, WorkKey {
  id: string;
}

export interface Attempt {
  lease: Lease;
  open: OpenWork;
  view: TaskView;
}

/** Work holds the words and files of every user of the tenant. */
export function requireServer(call: Call, agent: string | undefined): void {
  if (call.user !== undefined) throw boundToUser("serve an agent");
  if (agent !== undefined && (call.agent ?? agent) !== agent) throw pinnedToAgent(call, "serve another");
}

/** The same request gets the same lease, which is what makes a repeated one harmless. */
export const mintLeaseId = ({ keyId }: Call, requestId: string): string =>
  hash("sha256", JSON.stringify([keyId, requestId || randomUUID()])).slice(0, 32);

export const writeLease = ({ task, request, id }: Lease): string => `${task}.${request}.${id}`;

export function readLease(call: Call, text: string): Lease {
  requireServer(call, undefined);
  const [, task = "", request = "", id = ""] = LEASE.exec(text) ?? [];
  const key = taskKeyOf(call.tenant, task);
  if (!key) throw invalid("INVALID_FIELD", "lease must be the lease of a piece of work, as TakeWork gave it.");
  return { ...key, request, id };
}

/** Of the letter with its result, so that a second one counts as the first. */
export const resultLetterId = ({ id }: Lease): string => `result:${id}`;

/** Counts as word from the copy. */
export async function findAttempt(
  { views }: Tasks,
  queue: WorkQueue,
  call: Call,
  lease: Lease,
): Promise<Attempt | api.RenewWorkResponse> {
  const row = await queue.hold(lease, lease.id);
  const view = await views.getSound(lease);
  const open = openWork(view.status, lease.request);
  requireServer(call, (open ?? view.status.closedExternal.get(lease.request))?.work?.agent);
  return row && open ? { lease, open, view } : endOf(lease, view);
}

export function endOf(lease: Lease, { status, verdicts }: TaskView): api.RenewWorkResponse {
  const verdict = verdicts.get(resultLetterId(lease));
  const how = status.closedExternal.get(lease.request)?.how;
  if (verdict && !verdict.refusal) return { end: api.LeaseEnd.LEASE_END_FINISHED, text: "The work is finished." };
  if (how === "expired") return { end: api.LeaseEnd.LEASE_END_DEADLINE, text: "The work has passed its deadline." };
  if (how !== "answered" && !openWork(status, lease.request))
    return { end: api.LeaseEnd.LEASE_END_CANCELED, text: "The task was canceled, or has ended." };
  const text = "This copy no longer has the work: it was handed back, or its lease was not renewed in time.";
  return { end: api.LeaseEnd.LEASE_END_LOST, text };
}

export const leaseEnded = ({ text }: api.RenewWorkResponse): CuebusError =>
  new CuebusError("conflict", "LEASE_ENDED", text);
