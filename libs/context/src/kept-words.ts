// The user's words and the brief, which code carries past every summary so that no model can reword them.
import { functionNamed } from "@cuebus/functions";
import type { ContextFile, KeptWords } from "@cuebus/protocol";
import { headOf } from "@cuebus/system";
import { parseArguments } from "./arguments.ts";
import { briefsOf, standsAlone } from "./briefs.ts";
import { contextFile, contextPathOf } from "./context-files.ts";
import { endsWithin } from "./excerpt.ts";
import type { History, Part } from "./history.ts";
import { showMessage } from "./show.ts";
import { estimateText, shareOfLimit } from "./tokens.ts";

/** The share of the context limit that the user's words may take together. The brief is not counted. */
const WORDS_SHARE = 0.35;
const LEAST_WORDS_TOKENS = 600;
/** An excerpt smaller than this says nothing. */
const LEAST_EXCERPT_TOKENS = 100;
/** Of a call that a person commented on, such as one they denied. */
const CALL_CHARS = 300;

export interface Kept {
  words: KeptWords[];
  /** How many messages, over all summaries, are only in `../context`. */
  leftOut: number;
  files: ContextFile[];
}

/** `name` is for the file that takes what does not fit. */
export function keepWords(history: History, covers: number, name: string): Kept {
  const all = [...(history.summary?.words ?? []), ...history.parts.slice(0, covers).flatMap(wordsIn)];
  const [briefs, covered] = [briefsOf(history), all.filter(({ source }) => source === "brief")];
  const inForce = [covered[briefs.length - 1], covered[briefs.findLastIndex(standsAlone)]];
  const said = all.filter(({ source }) => source !== "brief");
  const fitted = fit(said, Math.max(LEAST_WORDS_TOKENS, shareOfLimit(history, WORDS_SHARE)), name);
  const notWhole = said.filter((words) => fitted.get(words) !== words);
  return {
    words: all.flatMap((words) => (inForce.includes(words) ? words : (fitted.get(words) ?? []))),
    leftOut: (history.summary?.wordsLeftOut ?? 0) + said.length - fitted.size,
    files: notWhole.length > 0 ? [contextFile(name, notWhole.map(({ text }) => `${text}\n`).join("\n"))] : [],
  };
}

/** Words that came between steps say when, since they will stand apart from those steps. */
function wordsIn(part: Part): KeptWords[] {
  if (part.kind === "message") {
    const { source, text, afterStep } = part;
    if (source === "notice" || source === "reply") return [];
    return [{ source, text: afterStep === 0 || source === "brief" ? text : `[After step ${afterStep}]\n${text}` }];
  }
  return part.calls.flatMap(({ name, fromPerson, result, arguments: raw }) => {
    if (!fromPerson || !result) return [];
    const key = functionNamed(name)?.question;
    const question = key && parseArguments(raw)?.[key];
    const asked = typeof question === "string" ? question : `${name} ${headOf(raw, CALL_CHARS)}`;
    return [
      { source: "answer", text: `[At step ${part.step} you asked]\n${asked}\n[The user answered]\n${result.text}` },
    ];
  });
}

/** The current task has the first claim on the room, then the first task, then the rest from the newest back. */
function fit(said: KeptWords[], tokens: number, name: string): Map<KeptWords, KeptWords> {
  const tasks = said.filter(({ source }) => source === "task");
  const byClaim = new Set([...tasks.slice(-1), ...tasks.slice(0, 1), ...said.toReversed()]);
  const fitted = new Map<KeptWords, KeptWords>();
  let room = tokens;
  for (const words of byClaim) {
    const isWhole = estimateText(words.text) <= room;
    // An excerpt takes half of the room at most, so that one long message does not push out many short ones.
    if (!isWhole && room / 2 < LEAST_EXCERPT_TOKENS) continue;
    const gap = `[… middle left out; all of it is in ${contextPathOf(name)} …]`;
    const kept = isWhole ? words : { ...words, text: endsWithin(words.text, room / 2, gap) };
    fitted.set(words, kept);
    room -= showMessage(kept.text).estimate;
  }
  return fitted;
}
