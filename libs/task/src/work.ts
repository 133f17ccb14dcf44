// The task actor's part in the work of an agent in another program: it hands the request to whoever answers it, and
// journals what they report.
import type { Actor, Bus, Outgoing } from "@cuebus/actors";
import type { RemoteMessage, TaskEntry, TaskMessage, Work } from "@cuebus/protocol";
import { headOf } from "@cuebus/system";
import { both, type Decision } from "./decision.ts";
import { resumeAlarm } from "./external.ts";
import { toRemote, workOfQuestion } from "./remote.ts";
import type { OpenExternal, Status } from "./status.ts";
import { workId, workTable } from "./work-queue.ts";

export const MAX_PROGRESS_CHARS = 2_000;
/** Past these, a piece of work gets one report a second. */
const FREE_REPORTS = 100;

export type OpenWork = OpenExternal & { work: Work };

/** Undefined once it is answered, past its deadline, or its task's end is decided. */
export function openWork({ external, isOver }: Status, requestId: string): OpenWork | undefined {
  const open = isOver ? undefined : external.get(requestId);
  return open?.request.kind === "work" ? { ...open, work: open.request.work } : undefined;
}

export const mayReport = ({ reports, at }: OpenExternal, now: number): boolean =>
  reports < FREE_REPORTS + Math.floor(Math.max(0, now - at) / 1_000);

export function noteProgress(status: Status, requestId: string, text: string, now: number): Decision {
  const open = openWork(status, requestId);
  if (!open || !mayReport(open, now)) return {};
  return { entries: [{ type: "work_progressed", requestId, text: headOf(text, MAX_PROGRESS_CHARS) }] };
}

export function noteTaken(status: Status, requestId: string, attempt: number): Decision {
  const isNews = attempt > (openWork(status, requestId)?.attempts ?? Infinity);
  return isNews ? { entries: [{ type: "work_taken", requestId, attempt }] } : {};
}

/** The questions of A2A agents whose work has closed. */
function withdrawQuestions({ open, external }: Status): TaskEntry[] {
  const answer = { decision: "unattended", text: "The agent no longer waits for an answer." } as const;
  return [...open.keys()].flatMap((requestId) => {
    const work = workOfQuestion(requestId);
    return work === undefined || external.has(work) ? [] : { type: "input_resolved", requestId, answer };
  });
}

/** What this process has handed over already. Without it, all is done again, which does no harm. */
const handedOver = new WeakMap<Status, Map<string, RemoteMessage["type"]>>();

/** Brings the queue, and the actors that speak A2A, up to the journal. */
export async function handOverWork(bus: Bus, actor: Actor<Status, TaskEntry, TaskMessage>): Promise<void> {
  const { state, address } = actor;
  const done = handedOver.get(state) ?? new Map<string, RemoteMessage["type"]>();
  const table = workTable(bus, address.tenant);
  const send: Outgoing[] = [];
  const due = [...state.external.keys(), ...state.closedExternal.keys()].flatMap((request) => {
    const open = openWork(state, request);
    const work = open?.work ?? state.closedExternal.get(request)?.work;
    const type: RemoteMessage["type"] = open ? "open" : "close";
    return work && done.get(request) !== type ? [{ request, open, work, type }] : [];
  });
  for (const { request, open, work, type } of due) {
    const key = workId(address.task, request);
    if (work.servedBy === "a2a") {
      send.push(toRemote(type, { type, requestId: request }));
    } else if (open) {
      const { at, deadline, attempts } = open;
      const row = { agent: work.agent, task: address.task, request, at, deadline, attempts, losses: 0 };
      await table.update(key, (known) => (known ? undefined : row));
    } else await table.delete(key);
  }
  const step = both({ entries: withdrawQuestions(state), send }, resumeAlarm(state));
  if (step.send?.length || step.entries?.length) await actor.commit(step);
  for (const { request, type } of due) done.set(request, type);
  handedOver.set(state, done);
}
