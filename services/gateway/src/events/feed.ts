// The events of all a tenant's tasks, read from their journals in the order in which they were written.
import type { Bus, StoredRecord } from "@cuebus/actors";
import { AgentRole } from "@cuebus/protocol";
import type * as api from "@cuebus/protocol/api";
import { expiredThrough, isDeleted } from "@cuebus/retention";
import { AgentStore } from "@cuebus/roster";
import { CuebusError } from "@cuebus/system";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Call } from "../rpc/service.ts";
import { checked, invalid, quote } from "../rpc/validate.ts";
import { maySee, type Tasks } from "../tasks/tasks.ts";
import type { Kind } from "./agent-events.ts";
import { Cursors, lastWhole, type Position, placed, refuseAhead, START } from "./cursors.ts";
import { Replay } from "./replay.ts";

/** A task that drops out is resumed from its own journal. The time limit is how soon a deletion is noticed. */
const REPLAYS = { max: 2_000, ttl: 30_000, ttlAutopurge: true };
/** How often a feed checks that expiry has not overtaken it, and moves its cursor past what was filtered out. */
const LAP_MS = 5_000;
const NO_AGENT = "task";

const KIND_NAMES: Record<Kind["$case"], string> = {
  statusChanged: "status_changed",
  messageAdded: "message_added",
  artifactUpdated: "artifact_updated",
  modelCallStarted: "model_call_started",
  modelCallFinished: "model_call_finished",
  toolCallStarted: "tool_call_started",
  toolCallFinished: "tool_call_finished",
  inputRequested: "input_requested",
  inputResolved: "input_resolved",
  contextReduced: "context_reduced",
  agentStarted: "agent_started",
  agentFinished: "agent_finished",
  planUpdated: "plan_updated",
  limitsChanged: "limits_changed",
  hostsAllowed: "hosts_allowed",
  outsideCall: "outside_call",
  recovered: "recovered",
  workUpdated: "work_updated",
  agentProgressed: "agent_progressed",
};

const oneOf = (names: string[]): z.ZodType<string[]> => z.enum(names, `must be one of ${names.join(", ")}`).array();

export async function watchEvents(
  tasks: Tasks,
  request: api.WatchEventsRequest,
  call: Call,
): Promise<AsyncIterable<api.WatchEventsResponse>> {
  const { bus } = tasks;
  const { tenant } = call;
  const isWanted = await filterOf(bus, call, request);
  const cursors = Cursors.ofFeed(tenant);
  const start = request.afterCursor === "" ? await beginning(bus, tenant, request) : cursors.read(request.afterCursor);
  const { forgone = 0 } = start;
  const eventsOf = createReader(tasks, call);

  async function refuseExpired(position: Position): Promise<void> {
    if ((await expiredThrough(bus, tenant)) <= Math.max(lastWhole(position), forgone)) return;
    throw invalid("CURSOR_EXPIRED", "Events after this cursor have expired. Begin again without it.");
  }

  async function* follow(): AsyncGenerator<api.WatchEventsResponse> {
    let position = start;
    let told = "";
    const respond = (event: api.Event | undefined, at: Position): api.WatchEventsResponse => {
      told = cursors.write({ ...at, forgone });
      return { event, cursor: told };
    };
    while (!call.signal.aborted) {
      const from = position;
      if (cursors.write({ ...from, forgone }) !== told) yield respond(undefined, from);
      const lap = AbortSignal.any([call.signal, AbortSignal.timeout(LAP_MS)]);
      for await (const record of bus.journals.follow({ tenant }, lastWhole(from), lap)) {
        for (const [event, at] of placed(await eventsOf(record), record.sequence, from)) {
          if (isWanted(event)) yield respond(event, at);
        }
        position = { sequence: record.sequence };
        if (lap.aborted) break;
      }
      await refuseExpired(from);
    }
  }

  if (request.afterCursor !== "") refuseAhead(start, await bus.journals.lastSequence());
  await refuseExpired(start);
  return follow();
}

async function beginning(bus: Bus, tenant: string, { fromStart }: api.WatchEventsRequest): Promise<Position> {
  if (fromStart) return { ...START, forgone: await expiredThrough(bus, tenant) };
  return { sequence: await bus.journals.lastSequence() };
}

/** A slip in a name is refused, since the feed would be silent. An agent that has been removed still has its events. */
async function filterOf(bus: Bus, call: Call, request: api.WatchEventsRequest): Promise<(event: api.Event) => boolean> {
  const agents = [...new Set(request.agents)];
  const usual = [...AgentRole.options, NO_AGENT];
  for (const name of agents) {
    if (usual.includes(name) || (await new AgentStore(bus).hasHad(call.tenant, name))) continue;
    throw invalid(
      "INVALID_FIELD",
      `agents has ${quote(name)}, and must be one of ${usual.join(", ")}, or an agent of the tenant's.`,
    );
  }
  const kinds = checked("kinds", oneOf(Object.values(KIND_NAMES)), request.kinds);
  return ({ agent, kind }) =>
    (agents.length === 0 || agents.includes(agent?.role ?? NO_AGENT)) &&
    (kinds.length === 0 || (kind !== undefined && kinds.includes(KIND_NAMES[kind.$case])));
}

/** Give it a tenant's records in order, from any one on. */
function createReader(tasks: Tasks, call: Call): (record: StoredRecord) => Promise<api.Event[]> {
  const replays = new LRUCache<string, Replay | "hidden">(REPLAYS);

  async function resume({ thread, task, sequence }: StoredRecord): Promise<Replay | "hidden" | undefined> {
    const key = { tenant: call.tenant, thread, task };
    if (await isDeleted(tasks.bus, key)) return "hidden";
    const view = await tasks.views.get(key, sequence);
    const { submission } = view.status;
    if (!submission) return undefined;
    return maySee(call, submission) ? Replay.after(tasks, key, view, sequence - 1) : "hidden";
  }

  async function eventsOf(record: StoredRecord): Promise<api.Event[]> {
    if (!record.step?.entries?.length) return [];
    const known = replays.get(record.task);
    const replay = known ?? (await resume(record));
    if (!known) replays.set(record.task, replay);
    return replay instanceof Replay ? replay.eventsOf(record, () => true) : [];
  }

  // Only a failure of the bus ends a feed, whose caller then resumes it. One task's fault would end it every time.
  return (record) =>
    eventsOf(record).catch((err) => {
      if (err instanceof CuebusError && err.reason.startsWith("BUS_")) throw err;
      tasks.log.warn({ err, task: record.task }, "a task's events were left out of a feed");
      replays.delete(record.task);
      return [];
    });
}
