// A task as the fold of all its actors' journals, in stream order. It stops changing when the task ends.
import { entriesOf, type MayPass, type StoredRecord, type UnreadableError } from "@cuebus/actors";
import {
  type AgentDefinition,
  AgentEntry,
  type AgentRef,
  type ApprovalPolicy,
  type Outcome,
  type PlanStep,
  ROOT_AGENT,
  SANDBOX_ACTOR,
  type Started,
  type Submission,
  TASK_ACTOR,
  TaskEntry,
} from "@cuebus/protocol";
import { type AgentQueue, applyToQueue, emptyQueue } from "./agent-queue.ts";
import { type Allowance, addWork } from "./allowances.ts";
import { REVIEW_ACTOR } from "./keys.ts";
import { isRemoteActor } from "./remote.ts";
import { applySandboxRecord, emptySandboxView, type SandboxView } from "./sandbox-view.ts";
import { addLostCall, addUsage, noSpending, type Spending } from "./spending.ts";
import { applyTaskEntry, emptyStatus, type Status, timedExternal } from "./status.ts";
import { advance, noteExternal, stoppedClock, type WorkClock } from "./work-clock.ts";

const RECENT_RECORDS = 200;

export interface AgentView extends AgentRef {
  /** Of a tenant's own agent. */
  definition: Pick<AgentDefinition, "name" | "version"> | undefined;
  parent: AgentRef | undefined;
  /** The least that it asks approval for, whatever the task says. */
  floor: ApprovalPolicy | undefined;
  /** Its ancestors', and then its own. */
  allowances: Allowance[];
  finished: boolean;
  /** Set while it waits to call the model again. */
  retrying: { text: string; at: number } | undefined;
  plan: PlanStep[] | undefined;
  /** The task's end has closed steps of its plan. */
  isPlanCut: boolean;
}

/** What became of a letter to the task's actor. */
export interface Verdict {
  /** Of the record that took it. */
  sequence: number;
  refusal: Extract<TaskEntry, { type: "refused" }> | undefined;
}

export interface TaskView {
  status: Status;
  /** By the letter's id. */
  verdicts: Map<string, Verdict>;
  spending: Spending;
  clock: WorkClock;
  agents: Map<string, AgentView>;
  /** Those with a time limit, of the agents that have not finished. */
  timed: Set<Allowance>;
  queue: AgentQueue;
  /** The model in use, once the root agent has started. */
  model: string | undefined;
  /** The root agent's. */
  plan: PlanStep[] | undefined;
  /** An entry that was left out: the first of a known kind, or else the first. */
  unreadable: UnreadableError | undefined;
  /** Of the last record folded. */
  sequence: number;
  updatedAt: number;
  records: number;
  /** The sequences of the last two records whose count was a multiple of RECENT_RECORDS, or 0. */
  landmarks: [earlier: number, later: number];
  /** Of the sandbox's last record, or 0. */
  sandboxSequence: number;
  sandbox: SandboxView;
  /** Of the root agent's last record whose history refers to no file that is still on its way to the sandbox, or 0. */
  rootSequence: number;
  rootFilesInTransit: number;
}

export function emptyView(): TaskView {
  return {
    status: emptyStatus(),
    verdicts: new Map(),
    spending: noSpending(),
    clock: stoppedClock(),
    agents: new Map(),
    timed: new Set(),
    queue: emptyQueue(),
    model: undefined,
    plan: undefined,
    unreadable: undefined,
    sequence: 0,
    updatedAt: 0,
    records: 0,
    landmarks: [0, 0],
    sandboxSequence: 0,
    sandbox: emptySandboxView(),
    rootSequence: 0,
    rootFilesInTransit: 0,
  };
}

export function applyToView(view: TaskView, record: StoredRecord): void {
  if (view.status.outcome || record.actor === REVIEW_ACTOR || isRemoteActor(record.actor)) return;
  const entries = record.step?.entries ?? [];
  const note: MayPass = (unreadable) => {
    if (!view.unreadable || (view.unreadable.isNewKind && !unreadable.isNewKind)) view.unreadable = unreadable;
    return true;
  };
  if (record.actor !== TASK_ACTOR && !view.status.isOver) countTime(view, record);
  if (record.actor === SANDBOX_ACTOR) {
    view.sandboxSequence = record.sequence;
    applySandboxRecord(view.sandbox, record, note);
  } else if (record.actor === TASK_ACTOR) {
    for (const entry of entriesOf(record, TaskEntry, note)) applyTaskEntry(view.status, entry, record);
    noteExternal(view.clock, timedExternal(view.status), record.at);
    for (const id of record.step?.took ?? []) view.verdicts.set(id, verdictOf(record));
    if (view.status.outcome) closePlans(view, view.status.outcome);
  } else if (!view.status.isOver) {
    for (const entry of entriesOf(record, AgentEntry, note)) applyAgentEntry(view, record.actor, entry);
    if (record.actor === ROOT_AGENT && entries.length > 0 && view.rootFilesInTransit === 0)
      view.rootSequence = record.sequence;
  }
  view.sequence = record.sequence;
  view.updatedAt = record.at;
  if (++view.records % RECENT_RECORDS === 0) view.landmarks = [view.landmarks[1], record.sequence];
}

function countTime({ clock, spending, timed, status }: TaskView, record: StoredRecord): void {
  const running = timed.size > 0 && new Set(clock.held);
  const worked = advance(clock, record);
  spending.workedMs += worked;
  if (!running) return;
  const asking = status.open.values().flatMap(({ waiting }) => waiting.map(({ id }) => id));
  addWork(timed, worked, running, new Set(asking));
}

export function verdictOf(record: StoredRecord): Verdict {
  const entries = entriesOf(record, TaskEntry, () => true);
  return { sequence: record.sequence, refusal: entries.find((entry) => entry.type === "refused") };
}

/** Nothing runs after an end. What a completed task never started, it chose to leave. */
function closePlans(view: TaskView, { state }: Outcome): void {
  const isOpen = ({ status }: PlanStep): boolean =>
    status === "running" || (status === "pending" && state !== "completed");
  for (const agent of view.agents.values()) {
    if (!agent.plan?.some(isOpen)) continue;
    agent.plan = agent.plan.map((step) => (isOpen(step) ? { ...step, status: "canceled" } : step));
    agent.isPlanCut = true;
    if (agent.id === ROOT_AGENT) view.plan = agent.plan;
  }
}

function addAgent(view: TaskView, id: string, { role, parent, definition, policy }: Started): void {
  const allowances = [...(view.agents.get(parent?.id ?? "")?.allowances ?? [])];
  if (definition?.limits)
    allowances.push({ agent: definition.name, limits: definition.limits, spending: noSpending(), members: new Set() });
  const agent = {
    ...{ id, role, parent, allowances, finished: false, retrying: undefined, plan: undefined, isPlanCut: false },
    definition: definition && { name: definition.name, version: definition.version },
    floor: policy?.approve,
  };
  view.agents.set(id, agent);
  setFinished(view, agent, false);
}

function setFinished({ timed }: TaskView, agent: AgentView, finished: boolean): void {
  agent.finished = finished;
  for (const allowance of agent.allowances) {
    allowance.members[finished ? "delete" : "add"](agent.id);
    if (allowance.limits.timeMs) timed[allowance.members.size > 0 ? "add" : "delete"](allowance);
  }
}

function applyAgentEntry(view: TaskView, id: string, entry: AgentEntry): void {
  applyToQueue(view.queue, id, entry);
  if (entry.type === "started") addAgent(view, id, entry);
  const agent = view.agents.get(id);
  if (!agent) return;
  const isRoot = id === ROOT_AGENT;
  const payers = [view, ...agent.allowances].map(({ spending }) => spending);
  switch (entry.type) {
    case "told":
      if (entry.source === "steer") setFinished(view, agent, false);
      break;
    case "asking":
      agent.retrying = undefined;
      if (isRoot) view.model = entry.model;
      break;
    case "replied":
    case "consulted":
      for (const spending of payers) {
        if (entry.type === "replied") spending.steps++;
        addUsage(spending, entry.usage, entry.assumedUsd);
      }
      break;
    case "model_failed":
      if (entry.lost) for (const spending of payers) addLostCall(spending, entry.lost);
      agent.retrying = entry.retryAt === undefined ? undefined : { text: entry.text, at: entry.retryAt };
      break;
    case "planned":
      agent.plan = entry.steps;
      if (isRoot) view.plan = entry.steps;
      break;
    case "keeping":
      if (isRoot) view.rootFilesInTransit++;
      break;
    case "kept":
      if (isRoot) view.rootFilesInTransit--;
      break;
    case "finished":
      setFinished(view, agent, true);
      break;
  }
}

/** What a follow-up of this task starts from. If the task never got going, that is what it was to start from itself. */
export function followUpPoints(task: string, view: TaskView): Pick<Submission, "continues" | "workspace"> {
  const root = { task, actor: ROOT_AGENT, sequence: view.rootSequence };
  const gotGoing = view.rootSequence > 0 && view.agents.has(ROOT_AGENT);
  const { submission } = view.status;
  const isWhole = gotGoing ? view.sandbox.calls === 0 && !view.sandbox.hasLostCall : submission?.workspace.isWhole;
  return {
    continues: gotGoing ? root : submission?.continues,
    workspace: { earlier: { task, actor: SANDBOX_ACTOR, sequence: view.sandboxSequence }, isWhole },
  };
}
