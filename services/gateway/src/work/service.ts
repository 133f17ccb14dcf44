import { AgentName } from "@cuebus/protocol";
import * as api from "@cuebus/protocol/api";
import type { AgentStore } from "@cuebus/roster";
import { CuebusError, headOf } from "@cuebus/system";
import { MAX_PROGRESS_CHARS, mayReport, openWork, taskAddress, taskKeyOf, tellTask, workId } from "@cuebus/task";
import { storeAnswer } from "@cuebus/workspace";
import { splitFiles } from "../files/incoming.ts";
import { TURN_ROLES } from "../present/enums.ts";
import { msOf, textPart } from "../present/values.ts";
import { type Call, defineService, type Service } from "../rpc/service.ts";
import { checked, ShortText } from "../rpc/validate.ts";
import {
  type Attempt,
  endOf,
  findAttempt,
  leaseEnded,
  mintLeaseId,
  readLease,
  requireServer,
  resultLetterId,
  writeLease,
} from "./attempts.ts";
import { downloadGiven, type FileParts, gatherReturned, listGiven, storeReturned } from "./files.ts";
import { offerAgent } from "./offer.ts";
import type { WorkQueue } from "./queue.ts";
import { readResult } from "./result.ts";

/** Shorter than a lease, so that a frozen copy is no longer waiting for work when its own comes free. */
const USUAL_WAIT_MS = 5_000;
const LONGEST_WAIT_MS = 60_000;

/** A busy tenant's rate must not cost its copies their leases. These calls wait, or need a lease. */
const OF_COPIES = { scope: "user", unmetered: true } as const;

export function workService(parts: FileParts & { agents: AgentStore }, queue: WorkQueue): Service {
  const { tasks, agents } = parts;
  const { bus, views } = tasks;

  async function attemptOf(call: Call, lease: string): Promise<Attempt> {
    const found = await findAttempt(tasks, queue, call, readLease(call, lease));
    if ("end" in found) throw leaseEnded(found);
    return found;
  }

  async function take(
    { agent, copyId, wait, requestId }: api.TakeWorkRequest,
    call: Call,
  ): Promise<api.Work | undefined> {
    requireServer(call, checked("agent", AgentName, agent));
    const id = mintLeaseId(call, requestId);
    const taker = { id, copy: checked("copy_id", ShortText, copyId) || id };
    const waitMs = wait ? Math.min(Math.max(msOf(wait), 0), LONGEST_WAIT_MS) : USUAL_WAIT_MS;
    const until = performance.now() + waitMs;
    for (;;) {
      const row = await queue.take(call.tenant, agent, taker, { until, signal: call.signal });
      const key = row && taskKeyOf(call.tenant, row.task);
      if (!row || !key) return undefined;
      const lease = { ...key, request: row.request, id };
      const view = await views.getSound(key);
      const open = openWork(view.status, row.request);
      if (!open) {
        await queue.drop(lease);
        continue;
      }
      const work = await workOf({ lease, open, view }, row.attempts);
      // Nobody is there to get it.
      if (call.signal.aborted) return void (await queue.release(lease, id, { wasSeen: false }));
      const body = { type: "work_taken", requestId: row.request, attempt: row.attempts };
      await bus.mail.send(taskAddress(key), { id: `taken:${row.request}:${row.attempts}`, body });
      return work;
    }
  }

  async function workOf(attempt: Attempt, number: number): Promise<api.Work> {
    const { lease, open, view } = attempt;
    const { agent, instruction, history = [], instructions = "", outputSchema } = open.work;
    const { user, metadata, instructions: standing = [] } = view.status.submission ?? {};
    return api.Work.fromPartial({
      ...{ agent, instruction, user, metadata, taskId: lease.task, contextId: lease.thread },
      id: workId(lease.task, lease.request),
      lease: writeLease(lease),
      attempt: number,
      history: history.map(({ role, text }) => ({ role: TURN_ROLES[role], parts: [textPart(text)] })),
      standingInstructions: [...standing, instructions].filter((text) => text.trim() !== ""),
      outputSchemaJson: outputSchema && JSON.stringify(outputSchema),
      files: await listGiven(tasks, attempt),
      deadline: new Date(open.deadline),
    });
  }

  async function finish(request: api.FinishWorkRequest, call: Call): Promise<void> {
    const lease = readLease(call, request.lease);
    const attempt = await findAttempt(tasks, queue, call, lease);
    if ("end" in attempt) return acceptIfFinished(attempt);
    const asker = { caller: [lease.tenant, lease.thread], signal: call.signal };
    const { outcome, text } = await readResult(request, attempt.open.work.outputSchema, asker);
    const inline = request.files.map(({ path, content }) => ({
      entry: { path, kind: "file" as const },
      content: [content],
    }));
    const uploads = [...request.uploads, ...(inline.length > 0 ? [await storeReturned(parts, attempt, inline)] : [])];
    const files = await gatherReturned(parts, attempt, uploads);
    const answer = { ...(await storeAnswer(bus.blobs(lease), { text, isError: outcome === "error" })), files };
    // All that may have taken a while.
    const still = await findAttempt(tasks, queue, call, lease);
    if ("end" in still) return acceptIfFinished(still);
    const body = { type: "external_answer", requestId: lease.request, answer } as const;
    await tellTask(tasks, lease, { id: resultLetterId(lease), body }, call.signal).catch(async (error) => {
      if (!(error instanceof CuebusError) || error.kind !== "conflict") throw error;
      throw leaseEnded(endOf(lease, await views.get(lease)));
    });
  }

  return defineService(api.WorkServiceService, {
    offerAgent: {
      scope: "user",
      handle(request, call) {
        requireServer(call, request.name);
        return offerAgent(agents, request, call);
      },
    },
    takeWork: { ...OF_COPIES, endless: true, handle: async (request, call) => ({ work: await take(request, call) }) },
    renewWork: {
      ...OF_COPIES,
      endless: true,
      async handle(request, call) {
        const lease = readLease(call, request.lease);
        let found = await findAttempt(tasks, queue, call, lease);
        if (!("end" in found) && (await queue.watchLease(lease, lease.id, call.signal)))
          found = await findAttempt(tasks, queue, call, lease);
        return "end" in found ? found : api.RenewWorkResponse.create();
      },
    },
    reportWork: {
      ...OF_COPIES,
      async handle({ text, requestId, ...request }, call) {
        const { lease, open } = await attemptOf(call, request.lease);
        if (!mayReport(open, Date.now())) return { dropped: true };
        const body = { type: "progress", requestId: lease.request, text: headOf(text, MAX_PROGRESS_CHARS) } as const;
        await tellTask(tasks, lease, { id: `progress:${mintLeaseId(call, requestId)}:${lease.id}`, body }, call.signal);
        return { dropped: false };
      },
    },
    downloadWorkFiles: {
      ...OF_COPIES,
      handle: async ({ lease, path }, call) => downloadGiven(tasks, await attemptOf(call, lease), path),
    },
    uploadWorkFiles: {
      ...OF_COPIES,
      async handle(requests, call) {
        const { first, files } = await splitFiles(requests, "lease");
        return { upload: await storeReturned(parts, await attemptOf(call, first), files) };
      },
    },
    finishWork: { ...OF_COPIES, handle: (request, call) => finish(request, call).then(() => ({})) },
    releaseWork: {
      ...OF_COPIES,
      async handle(request, call) {
        const lease = readLease(call, request.lease);
        if (!("end" in (await findAttempt(tasks, queue, call, lease)))) await queue.release(lease, lease.id);
        return {};
      },
    },
  });
}

/** The first try got through, and its answer was lost. */
function acceptIfFinished(end: api.RenewWorkResponse): void {
  if (end.end !== api.LeaseEnd.LEASE_END_FINISHED) throw leaseEnded(end);
}
