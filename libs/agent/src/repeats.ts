// Notices an agent that goes round in circles: its steps, in whatever order, are all ones that it has taken before.
import { hash } from "node:crypto";
import { contextFileOf, contextPathOf } from "@cuebus/context";
import { functionNamed } from "@cuebus/functions";
import type { Call, Returned } from "@cuebus/protocol";
import { headOf } from "@cuebus/system";

/** The longest cycle that is noticed. */
const REMEMBERED_STEPS = 100;
const SHOWN_CHARS = 300;

/** A time of day, a Unix time, or a duration. */
const TIME =
  /\b\d\d?:\d\d(:\d\d)?(\.\d+)?|T\d\d:[\d:.]+|\b[12]\d{9}(\d{3}){0,3}(\.\d+)?\b|\b(\d+m)?\d+(\.\d+)? ?(ms|s|secs?|seconds)\b/g;
/** Any word with a digit, so ids too. What is captured, such as "3/20" or "15%", heads for an end, and so is progress. */
const NUMBER = /\b(\d+(?:\/| of )\d+|\d+(?:\.\d+)?%)|\b[a-z]*\d\w*/gi;
const WAIT = /(?<![a-z])(sleep|wait|watch|poll|setTimeout)(?:[\s(']+(\d*\.?\d+|\$))?/gi;
/** What a wait must take if its length is a variable's, and the most that any must take. */
const [SHORT_WAIT_S, LONG_WAIT_S] = [0.1, 1];

/** How steps with the same calls can be alike. The more their results differ, the likelier it is that they make progress. */
const LIKENESSES = [
  { warnAt: 3, pauseAt: 6, results: "the same results", blur: (text: string) => text },
  {
    warnAt: 6,
    pauseAt: 12,
    results: "the same outcome",
    blur: (text: string, isError: boolean) => (isError ? "" : text.replace(TIME, "#")),
  },
  {
    warnAt: 20,
    pauseAt: 100,
    results: "results that differ only in numbers",
    blur: (text: string, isError: boolean) => (isError ? "" : text.replace(NUMBER, (_, progress = "#") => progress)),
  },
];

interface Tally {
  likeness: (typeof LIKENESSES)[number];
  /** The digests of the current step's calls that have returned. */
  returned: string[];
  /** The digests of recent steps, oldest first. */
  known: Set<string>;
  /** How often each has come again since the last step that was new. */
  again: Map<string, number>;
  isWarned: boolean;
}

export interface Loop {
  action: "warn" | "pause";
  /** In words, such as "the same call 3 times, with the same results". */
  what: string;
  /** The start of the latest step's calls. */
  calls: string;
  hasFailed: boolean;
  /** The one that has noticed it. */
  tally: Tally;
}

export interface Repeats {
  tallies: Tally[];
  /** Multiplies the counts, so that a person who has said to go on is asked ever less often. */
  patience: number;
  step: { calls: Call[]; at: number; hasFailed: boolean; hasWaited: boolean };
  /** What the latest step calls for, until that is done. */
  loop: Loop | undefined;
}

export function noRepeats(patience = 1): Repeats {
  return {
    tallies: LIKENESSES.map((likeness) => ({
      likeness,
      returned: [],
      known: new Set(),
      again: new Map(),
      isWarned: false,
    })),
    patience,
    step: { calls: [], at: 0, hasFailed: false, hasWaited: false },
    loop: undefined,
  };
}

export function beginStep(repeats: Repeats, calls: Call[], at: number): void {
  repeats.step = { calls, at, hasFailed: false, hasWaited: false };
  repeats.loop = undefined;
}

/** Takes in a result. With the last of its step, it decides whether that step is one repeat too many. */
export function countResult(repeats: Repeats, { callId, result, fromPerson }: Returned, at: number): void {
  const { step, tallies, patience } = repeats;
  const call = step.calls.find(({ id }) => id === callId);
  if (!call) return;
  step.hasFailed ||= result.isError;
  step.hasWaited ||= fromPerson === true || hasSlept(call, at - step.at);
  const asked = hash("sha1", JSON.stringify([call.name, call.arguments, result.isError, result.images]));
  // A long output's excerpt names its own file.
  const text = result.offloaded ? result.text.replaceAll(contextPathOf(contextFileOf(callId)), "") : result.text;
  for (const tally of tallies) {
    const { blur, warnAt, pauseAt, results } = tally.likeness;
    if (tally.returned.push(hash("sha1", asked + blur(text, result.isError))) < step.calls.length) continue;
    const times = countStep(tally, step.hasWaited);
    if (times < (tally.isWarned ? pauseAt : warnAt) * patience) continue;
    if (repeats.loop && (repeats.loop.action === "pause" || !tally.isWarned)) continue;
    const isOne = step.calls.length === 1 && tally.again.size === 1;
    repeats.loop = {
      action: tally.isWarned ? "pause" : "warn",
      what: `the same ${isOne ? "call" : "calls"} ${times} times, with ${results}`,
      calls: headOf(
        step.calls.map((each) => `${each.name} ${headOf(each.arguments, SHOWN_CHARS)}`).join("\n"),
        SHOWN_CHARS,
      ),
      hasFailed: step.hasFailed,
      tally,
    };
  }
}

/** Only a warning that the model was given leads to a pause. An earlier version's journal holds repeats with none. */
export function noteWarning(repeats: Repeats): void {
  if (repeats.loop?.action !== "warn") return;
  repeats.loop.tally.isWarned = true;
  repeats.loop = undefined;
}

/** How often the step has been taken with nothing new, and no wait, in between. */
function countStep(tally: Tally, hasWaited: boolean): number {
  const { known, again, returned } = tally;
  const digest = hash("sha1", returned.splice(0).sort().join());
  if (known.delete(digest) && !hasWaited) {
    again.set(digest, (again.get(digest) ?? 0) + 1);
  } else {
    again.clear();
    tally.isWarned = false;
  }
  known.add(digest);
  const [oldest = ""] = known;
  if (known.size > REMEMBERED_STEPS) known.delete(oldest);
  return 1 + (again.get(digest) ?? 0);
}

/** The call speaks of waiting, and took the time to: a slow build does not poll, nor does writing a script that sleeps. */
function hasSlept({ name, arguments: args }: Call, tookMs: number): boolean {
  if (!functionNamed(name)?.canWait) return false;
  // In JSON, a line break before the word ends in a letter.
  const waits = args.replaceAll(/\\[nt"]/g, " ").matchAll(WAIT);
  return waits.some(([, , length = LONG_WAIT_S]) => {
    const seconds = length === "$" ? SHORT_WAIT_S : Math.min(Number(length), LONG_WAIT_S);
    return seconds > 0 && tookMs >= 900 * seconds;
  });
}
