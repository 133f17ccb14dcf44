// What a task's events add up to. A pure fold: the same events give the same activity, however they were batched.
import { agentLabel } from "@cuebus/protocol/agent-label";
import type { Delta, InputRequest, Plan, TaskEvent, TaskState, ToolCall, ToolResult, WatchItem } from "../api/json.ts";
import { viewCall } from "./calls.ts";
import { headOf, textOf } from "./format.ts";
import { type Note, noteOf } from "./notes.ts";
import { isFinal } from "./status.ts";

export const ROOT = "root";

export interface AgentNode {
  id: string;
  role: string;
  /** Of a tenant's own agent. */
  version: number | undefined;
  parentId: string;
  name: string;
  /** The start of its instruction. */
  job: string;
  state: TaskState;
  sharedContext: boolean;
  /** The parent's step that started it. */
  startedAtStep: number;
  /** Its latest step with a reply. */
  step: number;
  /** Grows whenever its chart may have changed. */
  revision: number;
  plan?: Plan;
}

export type Row = { agentId: string; time: string } & (
  | { type: "message"; fromUser: boolean; text: string; wholeId?: string; step: number }
  | { type: "call"; step: number; call: ToolCall; result?: ToolResult; endTime?: string }
  | ({ type: "note"; isOfRequest?: boolean } & Note)
);

/** A reply that the model is still writing. */
export interface Draft {
  messageId: string;
  text: string;
  reasoning: string;
  /** The number of the last piece that came. */
  piece: number;
}

export interface Activity {
  rows: Row[];
  agents: Map<string, AgentNode>;
  drafts: Map<string, Draft>;
  /** The index in `rows` of each call that has no result yet. */
  openCalls: Map<string, number>;
  /** The open requests by id, since an answer does not say what it is to. */
  requests: Map<string, InputRequest>;
  events: number;
  /** Grows whenever the files may have changed. */
  finishedCalls: number;
  /** Grows whenever a person may have said something. */
  said: number;
  /** It is of the latest events alone, and the earlier ones are on their way. */
  isPartial?: boolean;
}

export const NO_ACTIVITY: Activity = {
  rows: [],
  agents: new Map(),
  drafts: new Map(),
  openCalls: new Map(),
  requests: new Map(),
  events: 0,
  finishedCalls: 0,
  said: 0,
};

/** Copies once for the batch. Rows and agents that did not change stay the same objects, so they are not drawn again. */
export function foldItems(before: Activity, items: WatchItem[]): Activity {
  const next = { ...before, drafts: new Map(before.drafts), requests: new Map(before.requests) };
  if (items.some((item) => item.event)) {
    Object.assign(next, { rows: [...next.rows], agents: new Map(next.agents), openCalls: new Map(next.openCalls) });
  }
  for (const { event, delta } of items) {
    if (delta) applyDelta(next, delta);
    if (!event) continue;
    next.events++;
    if (event.inputResolved || (event.messageAdded && !event.agent)) next.said++;
    applyToAgents(next, event);
    applyToDrafts(next, event);
    applyToRows(next, event);
  }
  return next;
}

function applyDelta({ drafts }: Activity, delta: Delta): void {
  const { agentId = "", messageId, text = "", reasoning = "", number: piece = 0 } = delta;
  const draft = drafts.get(agentId);
  if (!draft || draft.messageId !== messageId) return;
  // Pieces are not stored, so a page that was opened or came back meanwhile has missed some.
  const gap = text && piece > draft.piece + 1 ? "…" : "";
  drafts.set(agentId, { ...draft, piece, text: draft.text + gap + text, reasoning: draft.reasoning + reasoning });
}

function applyToDrafts({ drafts }: Activity, event: TaskEvent): void {
  const id = event.agent?.id ?? "";
  if (event.modelCallStarted) {
    drafts.set(id, { messageId: event.modelCallStarted.messageId ?? "", text: "", reasoning: "", piece: 0 });
  }
  if (event.modelCallFinished || event.agentFinished) drafts.delete(id);
  if (isFinal(event.statusChanged?.status?.state)) drafts.clear();
}

function applyToAgents(activity: Activity, event: TaskEvent): void {
  const { agents } = activity;
  const ending = event.statusChanged?.status?.state;
  if (ending && isFinal(ending)) {
    // Agents that were still at work stop with the task, and need not say so.
    for (const agent of agents.values()) {
      const state = agent.id === ROOT ? ending : "TASK_STATE_CANCELED";
      if (!isFinal(agent.state)) agents.set(agent.id, { ...agent, state });
    }
  }
  if (!event.agent?.id) return;
  const known = agents.get(event.agent.id);
  const { agentStarted, agentFinished, planUpdated, modelCallFinished, contextReduced } = event;
  if (known && !(agentStarted || agentFinished || planUpdated || modelCallFinished || contextReduced)) return;
  const agent = known ?? newAgent(activity, event.agent);
  const hasReplied = modelCallFinished && modelCallFinished.finishReason !== "error";
  agents.set(agent.id, {
    ...agent,
    revision: agent.revision + 1,
    sharedContext: agentStarted?.sharedContext ?? agent.sharedContext,
    state: agentFinished?.state ?? agent.state,
    plan: planUpdated?.plan ?? agent.plan,
    step: (hasReplied && modelCallFinished.step) || agent.step,
  });
}

function newAgent({ rows, openCalls }: Activity, agent: NonNullable<TaskEvent["agent"]>): AgentNode {
  const { id = "", role = "agent", parentId = "", version } = agent;
  const row = rows[openCalls.get(id) ?? -1];
  const origin = row?.type === "call" ? row : undefined;
  return {
    id,
    role,
    version,
    parentId,
    name: agentLabel({ id, role, parentId }),
    job: origin ? headOf(viewCall(origin.call).headline, 200, 1) : "",
    state: "TASK_STATE_WORKING",
    sharedContext: false,
    startedAtStep: origin?.step ?? 0,
    step: 0,
    revision: 0,
  };
}

function applyToRows(activity: Activity, event: TaskEvent): void {
  const { rows, openCalls, agents, requests } = activity;
  const place = { agentId: event.agent?.id ?? "", time: event.createTime ?? "" };
  const note = noteOf(event, requests);
  const asked = event.inputRequested?.request;
  if (asked) requests.set(asked.id ?? "", asked);
  if (event.inputResolved) requests.delete(event.inputResolved.inputRequestId ?? "");
  if (note) rows.push({ ...place, type: "note", ...note, isOfRequest: Boolean(asked ?? event.inputResolved) });
  if (event.agentFinished && event.agent?.parentId) {
    const { state, text = "", truncated } = event.agentFinished;
    const wholeId = truncated ? `outcome:${place.agentId}` : undefined;
    if (state === "TASK_STATE_FAILED") rows.push({ ...place, type: "note", tone: "bad", text: `Failed: ${text}` });
    // An agent in another program takes no steps here, so only this tells its result.
    else if (text && agents.get(place.agentId)?.step === 0)
      rows.push({ ...place, type: "message", fromUser: false, text, wholeId, step: 0 });
  }
  if (event.messageAdded) {
    const { message, truncated } = event.messageAdded;
    const fromUser = message?.role === "ROLE_USER";
    const wholeId = truncated ? `message:${message?.messageId}` : undefined;
    const step = fromUser ? 0 : (agents.get(place.agentId)?.step ?? 0);
    rows.push({ ...place, type: "message", fromUser, text: textOf(message), wholeId, step });
  }
  if (event.toolCallStarted) {
    const { toolCall: call = {}, step = 0 } = event.toolCallStarted;
    openCalls.set(call.id ?? "", rows.push({ ...place, type: "call", step, call }) - 1);
  }
  if (event.toolCallFinished) {
    const id = event.toolCallFinished.toolCallId ?? "";
    const index = openCalls.get(id) ?? -1;
    const row = rows[index];
    if (row?.type === "call") rows[index] = { ...row, result: event.toolCallFinished, endTime: place.time };
    openCalls.delete(id);
    activity.finishedCalls++;
  }
}

/** Each agent with its depth, parents before their children. */
export function agentTree(agents: Activity["agents"]): { agent: AgentNode; depth: number }[] {
  const children = Map.groupBy(agents.values(), ({ parentId }) => (agents.has(parentId) ? parentId : ""));
  const below = (id: string, depth: number): { agent: AgentNode; depth: number }[] =>
    (children.get(id) ?? []).flatMap((agent) => [{ agent, depth }, ...below(agent.id, depth + 1)]);
  return below("", 0);
}
