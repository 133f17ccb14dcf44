// A three-way merge by lines. As in git, changes that overlap or touch are a conflict, unless they come to the same.
import { diffArrays } from "diff";
import { splitLines } from "./version.ts";

/** Finding the fewest changes can take their number times the lines. Past these, all between the ends counts as changed. */
const MAX_EDITS = 2_000;
const MAX_EDITS_BY_LINES = 400_000_000;
const MARKERS = ["<<<<<<< yours, from before\n", "=======\n", ">>>>>>> the user's, since\n"] as const;

/** Lines `start` up to `end` of the base become `lines`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
  side: 0 | 1;
}

/** Whether a text still has the markers of `mergeText`, which speak to the agent. */
export const hasConflictMarkers = (text: string): boolean => /^>{7} the user's, since\r?$/m.test(text);

export function mergeText(base: string, target: string, incoming: string): { text: string; isClean: boolean } {
  const old = splitLines(base);
  const hunks = [...hunksOf(old, splitLines(target), 0), ...hunksOf(old, splitLines(incoming), 1)];
  const join = (start: number, end?: number): string => old.slice(start, end).join("");
  let [text, done, isClean] = ["", 0, true];
  for (const { start, end, members } of overlapping(hunks)) {
    const [first, second] = [0, 1].map((side) => {
      const own = members.filter((hunk) => hunk.side === side);
      const changed = own.map((hunk, n) => join(own[n - 1]?.end ?? start, hunk.start) + hunk.lines.join(""));
      return own.length > 0 ? changed.join("") + join(own.at(-1)?.end ?? start, end) : undefined;
    });
    const agrees = first === undefined || second === undefined || first === second;
    text += join(done, start);
    text += agrees ? (first ?? second) : MARKERS[0] + ended(first) + MARKERS[1] + ended(second) + MARKERS[2];
    isClean &&= agrees;
    done = end;
  }
  return { text: text + join(done), isClean };
}

const ended = (text: string): string => (text === "" || text.endsWith("\n") ? text : `${text}\n`);

function overlapping(hunks: Hunk[]): { start: number; end: number; members: Hunk[] }[] {
  const groups: ReturnType<typeof overlapping> = [];
  for (const hunk of hunks.sort((a, b) => a.start - b.start)) {
    const last = groups.at(-1);
    if (last && hunk.start <= last.end) {
      last.members.push(hunk);
      last.end = Math.max(last.end, hunk.end);
    } else {
      groups.push({ start: hunk.start, end: hunk.end, members: [hunk] });
    }
  }
  return groups;
}

function hunksOf(old: string[], now: string[], side: Hunk["side"]): Hunk[] {
  const parts = diffArrays(old, now, { maxEditLength: Math.min(MAX_EDITS, MAX_EDITS_BY_LINES / old.length) });
  if (!parts) return [oneHunk(old, now, side)];
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      const last = hunks.at(-1);
      const hunk = last?.end === at ? last : { start: at, end: at, lines: [], side };
      if (hunk !== last) hunks.push(hunk);
      if (added) hunk.lines = hunk.lines.concat(value);
      else hunk.end += value.length;
    }
    if (!added) at += value.length;
  }
  for (const [n, hunk] of hunks.entries()) {
    hunks[n] = widened(hunk, old, hunks[n - 1]?.end ?? -1, hunks[n + 1]?.start ?? Infinity);
  }
  return hunks;
}

/**
 * Among lines that repeat, an insertion or a deletion fits in several places, and the two sides' diffs may choose
 * differently. A hunk that covers all those places meets its twin, so that a change which both made is made once.
 */
function widened(hunk: Hunk, old: string[], before: number, after: number): Hunk {
  const { start, end, lines, side } = hunk;
  if (start < end && lines.length > 0) return hunk;
  const moved = start < end ? old.slice(start, end) : lines;
  let [up, down] = [0, 0];
  while (start - up - 1 > before && old[start - up - 1] === moved.at(-1 - (up % moved.length))) up++;
  while (end + down + 1 < after && old[end + down] === moved[down % moved.length]) down++;
  return {
    start: start - up,
    end: end + down,
    lines: [...old.slice(start - up, start), ...lines, ...old.slice(end, end + down)],
    side,
  };
}

function oneHunk(old: string[], now: string[], side: Hunk["side"]): Hunk {
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === now[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return { start: head, end: old.length - tail, lines: now.slice(head, now.length - tail), side };
}
