// The actor that takes one piece of work to a remote agent. It journals what its errand reports, and is parked between.
// Now and then it wakes to see that some replica still runs that errand.
import { entriesOf, type Outgoing, type Step } from "@cuebus/actors";
import { FUNCTIONS } from "@cuebus/functions";
import { AgentEntry, type Answer } from "@cuebus/protocol";
import {
  allowsFunction,
  type OpenWork,
  openWork,
  remoteQuestionId,
  requestOfRemoteActor,
  type Status,
  taskOf,
  toTask,
} from "@cuebus/task";
import type { Runtime } from "../runtime.ts";
import { cancelRemote } from "./errand.ts";
import { Errands } from "./errands.ts";
import type { Entry, RemoteActor, Report } from "./letters.ts";

/** Each wake is journaled, so they thin out as the work grows old. */
const SOONEST_WAKE_MS = 2_000;
const LATEST_WAKE_MS = 60_000;
const MAX_CANCELS = 10;
/** An agent that cannot go on without an answer would otherwise ask until its deadline. */
const MAX_UNANSWERED = 3;
const MAX_QUESTIONS = 100;

export interface Remote {
  run(actor: RemoteActor): Promise<void>;
  close(graceMs: number): Promise<void>;
}

export async function startRemote(runtime: Runtime, replica: string): Promise<Remote> {
  const errands = await Errands.open(runtime, replica);
  return { run: (actor) => runActor(runtime, errands, actor), close: (graceMs) => errands.close(graceMs) };
}

async function runActor(runtime: Runtime, errands: Errands, actor: RemoteActor): Promise<void> {
  const { address, state } = actor;
  const requestId = requestOfRemoteActor(address.actor);
  // First, so that the view is no older than any of these.
  const letters = actor.inbox;
  const { status } = await runtime.views.get(taskOf(address));
  const open = openWork(status, requestId);
  for (const letter of letters) {
    const { body } = letter;
    const isNews = "turn" in body && body.turn === state.turn && !state.hasEnded;
    const woken = body.type === "wake" && body.at === state.wakeAt && { entries: [{ type: "waking" as const }] };
    await actor.commit({ take: [letter], ...woken, ...(isNews && hear(body, requestId, open, status.answers)) });
  }
  if (open && status.submission && !state.hasEnded) {
    const answer = state.question && (await answerTo(runtime, actor, open, status));
    const turn = state.question && !answer ? undefined : state.turn;
    const isRun = state.replica !== undefined && (await errands.runs(state.replica, address, turn));
    // A report may have come meanwhile, and this is then run again.
    if (turn === undefined || actor.inbox.length > 0) return;
    await wakeIn(actor, (Date.now() - open.at) / 4);
    if (isRun || actor.draining.aborted) return;
    await actor.commit({ entries: [{ type: "following", replica: errands.replica }] });
    return errands.start({ ...state, address, open, submission: status.submission, answer });
  }
  if (state.replica) await errands.runs(state.replica, address);
  const agent = open?.work.agent ?? agentOf(status, requestId);
  if (!agent || !state.remote || state.isReleased) return;
  const isDone = (await cancelRemote(runtime, address, agent, state.remote)) || state.cancels >= MAX_CANCELS;
  await actor.commit({ entries: [{ type: "canceling", isDone }] });
  if (!isDone) await wakeIn(actor, 1_000 * 2 ** state.cancels);
}

function hear(report: Report, requestId: string, open: OpenWork | undefined, answers: Status["answers"]): Step<Entry> {
  if (report.type === "sent" || !open) return { entries: [report] };
  if (report.type === "ended") {
    const { answer } = report;
    return { entries: [report], send: [toTask(`answer:${requestId}`, { type: "external_answer", requestId, answer })] };
  }
  const { turn, text } = report;
  const earlier = Array.from({ length: turn }, (_, at) => answers.get(remoteQuestionId(requestId, at + 1)));
  const unanswered = earlier.filter((answer) => answer?.decision !== "answered").length;
  if (unanswered < MAX_UNANSWERED && turn < MAX_QUESTIONS) return { entries: [report] };
  const why = unanswered < MAX_UNANSWERED ? `It has asked ${turn} questions` : "It cannot go on without an answer";
  const answer = { outcome: "error", text: `${why}, and asks: ${text}` } as const;
  return hear({ type: "ended", turn, answer, isOpen: true }, requestId, open, answers);
}

/** Undefined while a person is being asked. */
async function answerTo(
  runtime: Runtime,
  actor: RemoteActor,
  open: OpenWork,
  status: Status,
): Promise<Answer | undefined> {
  const { turn, question } = actor.state;
  const id = remoteQuestionId(open.request.id, turn);
  if (status.answers.has(id) || status.open.has(id)) return status.answers.get(id);
  if (!(await mayAsk(runtime, actor, open))) return { decision: "unattended" };
  const request = { id, kind: "question", text: question?.text ?? "" } as const;
  await actor.commit({ send: [toTask(`request:${id}`, { type: "request", from: open.from, request })] });
  return undefined;
}

/** An agent that may not ask people does not get to do so by way of a remote one. */
async function mayAsk({ bus }: Runtime, { address }: RemoteActor, { from }: OpenWork): Promise<boolean> {
  for await (const record of bus.journals.read({ ...taskOf(address), actor: from.id })) {
    const started = entriesOf(record, AgentEntry).find((entry) => entry.type === "started");
    if (started) return FUNCTIONS.some(({ name, question }) => question && allowsFunction(started.policy, name));
  }
  return false;
}

function agentOf({ external, closedExternal }: Status, requestId: string): string | undefined {
  const request = external.get(requestId)?.request;
  return request?.kind === "work" ? request.work.agent : closedExternal.get(requestId)?.work?.agent;
}

/** Unless a wake is on its way. */
async function wakeIn(actor: RemoteActor, ms: number): Promise<void> {
  if (actor.state.wakeAt !== undefined) return;
  const at = Math.ceil(Date.now() + Math.min(Math.max(ms, SOONEST_WAKE_MS), LATEST_WAKE_MS));
  const { role, actor: id } = actor.address;
  const wake: Outgoing = { to: { role, actor: id }, id: `wake:${at}`, body: { type: "wake", at }, at };
  await actor.commit({ entries: [{ type: "waking", at }], send: [wake] });
}
