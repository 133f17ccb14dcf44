// Carries out a summary's plan: the transcript goes to `../context`, and a model reads it in as many passes as it takes.
import type { ContextFile, KeptWords, Prompt, Summarized } from "@cuebus/protocol";
import { bindsReasoning } from "./compaction.ts";
import { contextFile, contextPathOf, imageFilesOf } from "./context-files.ts";
import { endsWithin, headWithin } from "./excerpt.ts";
import { type History, isStep, type Part, setupOf } from "./history.ts";
import { showOpening, showStep } from "./show.ts";
import { capNotes, incompleteNotes, notesPrompt, type PassReply, readNotes } from "./summary-notes.ts";
import { describePlan, type SummaryPlan, summaryRequestRoom } from "./summary-plan.ts";
import { estimateText, scaleOf, sizeOf, sum } from "./tokens.ts";
import { transcriptOf } from "./transcript.ts";

/** The instructions and the schema of a summary request. */
const FRAME_TOKENS = 300;
const WORDS_SHARE_OF_REQUEST = 0.15;
/** With less room than this for the transcript, no model is asked. */
const LEAST_PASS_TOKENS = 300;

type Ask = (prompt: Prompt) => Promise<PassReply | undefined>;

/** Leaves the history as it is. It gives up, with nothing, when `ask` has no reply. */
export async function summarize(
  history: History,
  plan: SummaryPlan,
  ask: Ask,
): Promise<{ entry: Summarized; files: ContextFile[] } | undefined> {
  const { covers, fromStep, toStep, kept, touched } = plan;
  // Whoever sees the task can download its transcripts.
  const isOpen = (part: Part | KeptWords): boolean =>
    !(history.hasClosedBrief && "source" in part && part.source === "brief");
  const transcript = transcriptOf(history.parts.slice(0, covers).filter(isOpen));
  const sections = await writeNotes(history, plan, transcript, ask);
  if (!sections) return undefined;
  const notes = capNotes(sections, plan.notesTokens);
  const text = `${plan.before}${notes}${plan.after}`.toWellFormed();

  const opening = showOpening(setupOf(history), { words: kept.words, text });
  const rest = sum(
    history.parts.slice(covers),
    (part) => (isStep(part) && bindsReasoning(history) ? showStep({ ...part, stale: true }) : part).estimate,
  );
  const entry: Summarized = {
    type: "summarized",
    covers,
    words: kept.words,
    text,
    notes,
    touched,
    wordsLeftOut: kept.leftOut,
    fromStep,
    toStep,
    location: contextPathOf(plan.name),
    tokensBefore: sizeOf(history),
    tokensAfter: sizeOf(history, opening.estimate + rest),
  };
  const oldBriefs = history.summary?.words.filter((words) => words.source === "brief" && !kept.words.includes(words));
  const record = [
    "This is a record. It shows each file as it was at that step, not as it is now.\n",
    history.summary && `## earlier summary\n${history.summary.text}\n`,
    ...(oldBriefs ?? []).filter(isOpen).map(({ text }) => `## earlier brief\n${text}\n`),
    transcript,
    history.plan.length > 0 && `## plan\n${describePlan(history.plan)}\n`,
    notes !== sections.join("\n") && `## notes in full\n${sections.join("\n")}\n`,
  ];
  const images = history.parts
    .slice(0, covers)
    .flatMap((part) => (isStep(part) ? part.calls.flatMap(imageFilesOf) : []));
  return { entry, files: [contextFile(plan.name, record.filter(Boolean).join("")), ...kept.files, ...images] };
}

async function writeNotes(
  history: History,
  plan: SummaryPlan,
  transcript: string,
  ask: Ask,
): Promise<string[] | undefined> {
  const earlier = history.summary?.notes ?? "";
  let sections = earlier ? [earlier] : [];
  if (!plan.hasReplies) return sections;

  const room = summaryRequestRoom(history) / Math.max(1, scaleOf(history));
  const words = endsWithin(wordsOf(history, plan), room * WORDS_SHARE_OF_REQUEST, "[…]");
  const passTokens = Math.floor(room - FRAME_TOKENS - estimateText(words) - plan.notesTokens);
  if (passTokens < LEAST_PASS_TOKENS) return incompleteNotes(earlier);

  const { cacheKey } = setupOf(history);
  for (const piece of piecesOf(transcript, passTokens)) {
    const notes = capNotes(sections, plan.notesTokens);
    const reply = await ask(notesPrompt({ words, notes, transcript: piece, tokens: plan.notesTokens, cacheKey }));
    if (!reply) return undefined;
    sections = readNotes(reply, notes);
  }
  return sections;
}

/** Includes the words that come after the covered steps: in a fork, they say what the notes are for. */
function wordsOf(history: History, { kept, covers }: SummaryPlan): string {
  const later = history.parts.slice(covers).flatMap((part) => (isStep(part) ? [] : part));
  const said = [...kept.words, ...later].filter(({ source }) => !["brief", "notice", "reply"].includes(source));
  return said.map(({ text }) => text).join("\n\n");
}

/** Cuts between steps where that wastes little, else between lines, else anywhere. */
function* piecesOf(transcript: string, tokens: number): Generator<string> {
  for (let rest = transcript; rest; ) {
    const most = headWithin(rest, tokens);
    const ends = [most.lastIndexOf("\n## step ") + 1, most.lastIndexOf("\n") + 1];
    const end = most.length === rest.length ? undefined : ends.find((index) => index > most.length * 0.7);
    yield most.slice(0, end);
    rest = rest.slice(end ?? most.length);
  }
}
