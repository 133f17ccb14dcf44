// The fold of an agent's journal into its history.
import {
  type AgentEntry,
  type Compacted,
  isSameModel,
  type Mended,
  type Replied,
  type Returned,
  type Setup,
  type Started,
  type Summarized,
  setupAfter,
} from "@cuebus/protocol";
import { bindsReasoning, compactedEnd, gainOf, olderSteps } from "./compaction.ts";
import { partOf } from "./conversation.ts";
import { type History, isStep, messageCount, type Step, setupOf } from "./history.ts";
import { replaceImages } from "./images.ts";
import { learnFromOverflow, learnFromReply } from "./overflow.ts";
import { showMessage, showOpening, showStep } from "./show.ts";
import { estimateHistory, sum } from "./tokens.ts";
import { applyTrace } from "./trace.ts";
import { noteCount } from "./truncation.ts";

/** Providers look about twenty messages back for the last request's entry. */
const MANY_CALLS = 8;
/** A count below this share of our estimate is not that of the whole prompt: some servers report zero. */
const PLAUSIBLE_SHARE = 1 / 8;

/** Updates the history in place. Entries that do not bear on the prompt change nothing. */
export function applyEntry(history: History, entry: AgentEntry): void {
  switch (entry.type) {
    case "started":
      start(history, entry);
      break;
    case "told": {
      const { source, text } = entry;
      if (source === "brief") history.briefedSkills = history.setup?.surroundings?.skillsDigest;
      history.parts.push({ kind: "message", source, text, afterStep: history.lastStep, ...showMessage(text) });
      break;
    }
    case "brought":
      for (const turn of entry.turns) history.parts.push(partOf(turn, history.lastStep));
      break;
    case "work_returned":
      history.parts.splice(
        history.parts.length - entry.unread,
        0,
        partOf({ role: "agent", text: entry.text }, history.lastStep),
      );
      break;
    case "replied":
      measure(history, entry);
      addStep(history, entry);
      break;
    case "returned":
      addResult(history, entry);
      break;
    case "planned":
      history.plan = entry.steps;
      break;
    case "overflowed":
      learnFromOverflow(history, entry);
      break;
    case "mended":
      applyMend(history, entry);
      break;
    case "fell_back":
      changeSetup(history, setupAfter(history.setup, entry) ?? setupOf(history), true);
      break;
    case "compacted":
      applyCompaction(history, entry);
      break;
    case "summarized":
      applySummary(history, entry);
      break;
  }
}

function start(history: History, { agent, definition, parent, fork, setup, forgotten }: Started): void {
  history.agent = agent;
  // A follow-up may be how a user goes on after raising the server's window.
  if (fork && !parent && (history.refused || history.wasCut)) forgetWindow(history);
  if (fork) {
    history.freshFork = true;
    history.refused = false;
    history.carried = 0;
    history.marks.fork = messageCount(history);
  }
  if (fork && parent) {
    // A child's history ends just before its parent's latest request, which has cached all of it.
    history.lastAskedAt = undefined;
    history.setupChanged = false;
    history.marks.resume = undefined;
    if (definition) history.hasClosedBrief = true;
  }
  if (setup) changeSetup(history, setup);
  if (forgotten) forget(history, forgotten);
  for (const { id, line } of setup?.surroundings?.memories ?? []) history.memories.set(id, line);
}

function forget(history: History, ids: string[]): void {
  const lines = new Set(ids.map((id) => history.memories.get(id)));
  for (const id of ids) history.memories.delete(id);
  const without = <Words extends { source: string; text: string }>(words: Words): Words => {
    const kept = words.text.split("\n").filter((line) => !lines.has(line));
    return words.source === "brief" ? { ...words, text: kept.join("\n") } : words;
  };
  for (const part of history.parts)
    if (!isStep(part) && part.source === "brief") Object.assign(part, without(part), showMessage(without(part).text));
  history.summary &&= { ...history.summary, words: history.summary.words.map(without) };
  history.opening = showOpening(setupOf(history), history.summary);
  breakPrefix(history, false);
}

function changeSetup(history: History, setup: Setup, isFallback = false): void {
  const before = history.setup;
  history.setup = setup;
  history.opening = showOpening(setup, history.summary);
  if (!before) return;
  const newModel = isFallback || !isSameModel(before.model, setup.model);
  if (newModel || before.model.window !== setup.model.window) forgetWindow(history);
  if (newModel || prefixOf(before) !== prefixOf(setup)) breakPrefix(history, newModel);
}

function forgetWindow(history: History): void {
  history.learnedWindow = undefined;
  history.wasCut = undefined;
  history.guess = undefined;
  history.summaryRequestTokens = undefined;
  history.refused = false;
}

function applyMend(history: History, { model, dropsImages, dropsReasoning, movesPrefix }: Mended): void {
  if (model) changeSetup(history, { ...setupOf(history), model });
  if (!movesPrefix) return;
  const steps = history.parts.filter(isStep);
  const [first] = dropsImages ? replaceImages(history, dropsImages) : [];
  for (const step of steps.slice(first ? steps.indexOf(first) : 0)) {
    // A result comes after its step's reasoning, which so keeps its prefix.
    const stale = step.stale || (step !== first && (dropsReasoning || bindsReasoning(history)));
    revise(step, { stale, ...(dropsReasoning && step.native !== undefined && { reasoningRefused: true }) });
  }
  forgetHighestCount(history);
}

function forgetHighestCount({ counted }: History): void {
  if (counted) counted.highest = undefined;
}

function breakPrefix(history: History, newModel: boolean): void {
  history.setupChanged = true;
  history.marks = {};
  forgetHighestCount(history);
  if (newModel) Object.assign(history, { measured: undefined, counted: undefined });
  for (const step of history.parts.filter(isStep)) {
    if (!setupOf(history).model.takesImages) dropImages(step);
    revise(step, { stale: true, ...(newModel && { native: undefined }) });
  }
}

const prefixOf = (setup: Setup): string =>
  JSON.stringify([setup.functions, setup.system, setup.instructions, setup.cacheKey]);

/** Takes note of the request that a reply answers, which is the history as it stands. */
function measure(history: History, { usage, askedAt, trace }: Replied): void {
  const estimate = estimateHistory(history);
  const tokens = usage.inputTokens ?? 0;
  if (tokens > 0) noteCount(history, tokens);
  if (tokens > estimate * PLAUSIBLE_SHARE) history.measured = { tokens, estimate };
  if (setupOf(history).compaction === "economy") history.carried += sum(olderSteps(history), gainOf);
  learnFromReply(history);
  history.lastAskedAt = askedAt;
  history.setupChanged = false;
  history.freshFork = false;
  applyTrace(history, trace);
}

function addStep(history: History, { step, text, calls, native, usage }: Replied): void {
  history.marks.resume = calls.length > MANY_CALLS ? messageCount(history) : undefined;
  // The first compaction leaves the first request's messages as they are.
  if (history.lastStep === 0) history.marks.compacted ??= messageCount(history);
  history.lastStep = step;
  const originals = {
    kind: "step" as const,
    step,
    agent: history.agent,
    text,
    calls: calls.map((call) => ({ ...call })),
    native,
    reasoningTokens: usage.reasoningTokens ?? 0,
    stale: false,
  };
  history.parts.push({ ...originals, ...showStep(originals) });
}

function addResult(history: History, { callId, result, fromPerson }: Returned): void {
  const step = history.parts.findLast(isStep);
  const call = step?.calls.find(({ id }) => id === callId);
  if (!step || !call || call.result) return;
  call.result = result;
  call.fromPerson = fromPerson;
  revise(step, {});
}

function applyCompaction(history: History, { forms, fromStep, toStep }: Compacted): void {
  const formOf = new Map(forms.map((form) => [form.step, form]));
  for (const step of history.parts.filter(isStep)) {
    if (step.step < fromStep || step.step > toStep) continue;
    dropImages(step);
    revise(step, { form: formOf.get(step.step) ?? { step: step.step, calls: [] }, stale: true });
  }
  const end = messageCount(history, compactedEnd(history));
  // After several compactions in a row, the provider has seen only the mark from before the first.
  const { compacted, resume } = history.marks;
  history.marks = { compacted: end, resume: resume !== undefined && resume <= (compacted ?? 0) ? resume : compacted };
  afterReduction(history);
}

function applySummary(history: History, summary: Summarized): void {
  history.summary = summary;
  history.summaries++;
  history.opening = showOpening(setupOf(history), summary);
  history.parts = history.parts.slice(summary.covers);
  history.marks = { compacted: messageCount(history, compactedEnd(history)) };
  afterReduction(history);
}

function afterReduction(history: History): void {
  if (bindsReasoning(history))
    for (const step of history.parts.filter(isStep)) if (!step.stale) revise(step, { stale: true });
  history.carried = 0;
  history.refused = false;
  forgetHighestCount(history);
}

function dropImages(step: Step): void {
  for (const call of step.calls) if (call.result?.images) call.result = { ...call.result, images: undefined };
}

function revise(step: Step, changes: Partial<Step>): void {
  Object.assign(step, changes);
  Object.assign(step, showStep(step));
}
