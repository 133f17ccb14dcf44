import {
  appliesTo,
  isAccepted,
  lineOf,
  type Memories,
  type Memory,
  memoriesOf,
  readReview,
  rivalsOf,
  withoutReplaced,
} from "@cuebus/memory";
import * as api from "@cuebus/protocol/api";
import { CuebusError } from "@cuebus/system";
import { REVIEW_ROLE, totalUsage } from "@cuebus/task";
import { z } from "zod";
import { encodedBytes, pageSizeOf, readPageToken, takePage, writePageToken } from "../rpc/paging.ts";
import { boundToUser, type Call, defineService, type Service } from "../rpc/service.ts";
import { checked, fromEnum, Name, quote } from "../rpc/validate.ts";
import type { Tasks } from "../tasks/tasks.ts";

const STATES = { pending: api.MemoryState.MEMORY_STATE_PENDING, accepted: api.MemoryState.MEMORY_STATE_ACCEPTED };
const REVIEW_STATES = {
  none: api.ReviewState.REVIEW_STATE_NONE,
  pending: api.ReviewState.REVIEW_STATE_PENDING,
  completed: api.ReviewState.REVIEW_STATE_COMPLETED,
  failed: api.ReviewState.REVIEW_STATE_FAILED,
};

const Position = z.tuple([z.number(), z.string()]);
type Position = z.infer<typeof Position>;

export function memoryService(tasks: Tasks): Service {
  const { bus } = tasks;
  const memoriesFor = (call: Call): Memories => memoriesOf(bus, call.tenant);

  /** A key that is bound to a user changes that user's memories alone. */
  async function changing(call: Call, id: string): Promise<Memories> {
    const memories = memoriesFor(call);
    const memory = call.user === undefined ? undefined : await memories.find(id);
    if (!memory || memory.user === call.user) return memories;
    if (maySee(call, memory)) throw boundToUser("change a memory of the whole tenant");
    throw new CuebusError("not_found", "MEMORY_NOT_FOUND", `There is no memory ${quote(id)}.`);
  }

  return defineService(api.MemoryServiceService, {
    listMemories: {
      scope: "read_only",
      async handle(request, call) {
        const state = fromEnum("state", STATES, request.state);
        const after = readPageToken(request.pageToken, Position);
        const user = request.user === undefined ? undefined : userOf(request.user, call);
        // Counted first, so that a review that ends meanwhile is either counted or listed.
        const unfinishedReviews = await bus.mail.count(REVIEW_ROLE, call.tenant);
        const all = withoutReplaced(await memoriesFor(call).list());
        const wanted = all
          .filter((memory) => maySee(call, memory) && (request.user === undefined || appliesTo(memory, user)))
          .filter((memory) => !state || isAccepted(memory) === (state === "accepted"))
          .sort((one, other) => compare(positionOf(one), positionOf(other)));
        const rest = wanted.filter((memory) => !after || compare(positionOf(memory), after) > 0);
        const show = (memory: Memory): api.Memory => memoryOf(memory, call, isAccepted(memory) ? [] : all);
        const bytesOf = (memory: Memory): number => encodedBytes(api.Memory, show(memory));
        const { items, last } = await takePage(rest, pageSizeOf(request.pageSize), bytesOf);
        const nextPageToken = last ? writePageToken(positionOf(last)) : "";
        return { memories: items.map(show), nextPageToken, totalSize: wanted.length, unfinishedReviews };
      },
    },
    addMemory: {
      scope: "user",
      async handle({ text, appliesWhen, user, requestId }, call) {
        const memory = await memoriesFor(call).add({ text, appliesWhen }, { user: userOf(user, call), requestId });
        return { memory: memoryOf(memory, call) };
      },
    },
    acceptMemory: {
      scope: "user",
      async handle({ memoryId, text, appliesWhen }, call) {
        const memories = await changing(call, memoryId);
        const before = (await memories.list()).filter((memory) => maySee(call, memory));
        return { memory: memoryOf(await memories.accept(memoryId, { text, appliesWhen }), call, before) };
      },
    },
    editMemory: {
      scope: "user",
      async handle({ memoryId, text, appliesWhen }, call) {
        const memories = await changing(call, memoryId);
        return { memory: memoryOf(await memories.edit(memoryId, { text, appliesWhen }, call.user), call) };
      },
    },
    rejectMemory: {
      scope: "user",
      async handle({ memoryId }, call) {
        await (await changing(call, memoryId)).reject(memoryId);
        return {};
      },
    },
    forgetMemory: {
      scope: "user",
      async handle({ memoryId }, call) {
        await (await changing(call, memoryId)).forget(memoryId);
        return {};
      },
    },
    getReview: {
      scope: "read_only",
      async handle({ taskId }, call) {
        const { key, view, submission } = await tasks.open(call, taskId);
        const isDue = submission.review && (view.status.outcome?.state ?? "completed") === "completed";
        const { state, error = "", model = "", replies, spending } = await readReview(bus, key);
        const all = await memoriesFor(call).list();
        const proposed = all.filter((one) => one.basis?.task === key.task && !one.basis.byAgent && maySee(call, one));
        const memories = proposed.map((memory) => memoryOf(memory, call, all));
        const usage = replies > 0 ? totalUsage(spending) : undefined;
        return { review: { taskId, state: REVIEW_STATES[isDue ? state : "none"], error, model, usage, memories } };
      },
    },
  });
}

function maySee(call: Call, memory: Memory): boolean {
  if (call.user !== undefined && memory.user === call.user) return true;
  return call.rights.includes("read") && (call.user === undefined || (memory.user === undefined && isAccepted(memory)));
}

function userOf(named: string, call: Call): string | undefined {
  if (call.user !== undefined && named && named !== call.user) throw boundToUser("name another");
  return call.user ?? (checked("user", Name, named) || undefined);
}

function memoryOf(memory: Memory, call: Call, all: Memory[] = []): api.Memory {
  // The words behind a memory of the whole tenant come from a task that a bound key may not see.
  const basis = call.user === undefined || call.user === memory.user ? memory.basis : undefined;
  return {
    id: memory.id,
    state: isAccepted(memory) ? STATES.accepted : STATES.pending,
    text: memory.text,
    appliesWhen: memory.appliesWhen,
    user: memory.user ?? "",
    quote: basis?.quote ?? "",
    quoteNotFound: basis?.quoteFound === false,
    taskId: basis?.task ?? "",
    byAgent: basis?.byAgent ?? false,
    replaces: rivalsOf(memory, all).map((other) => ({ id: other.id, text: lineOf(other) })),
    createTime: new Date(memory.createdAt),
    acceptTime: memory.acceptedAt === undefined ? undefined : new Date(memory.acceptedAt),
  };
}

const positionOf = ({ createdAt, id }: Memory): Position => [createdAt, id];

function compare([time, id]: Position, [otherTime, otherId]: Position): number {
  return time - otherTime || Number(id > otherId) - Number(id < otherId);
}
