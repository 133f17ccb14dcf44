import { MAX_MERGED_BYTES, sameBytes, splitLines, textOf, type Version } from "./version.ts";

/** The work that comparing may take, counted in bytes and at least so many a pair. Past it, only equal files are matched. */
const MAX_WORK = 64 * 2 ** 20;
const LEAST_WORK = 64;
/** Of equal files, so many are looked at for each length of the path's ending that they share. */
const MAX_TWINS = 30;
const ENDINGS = [0, 1, 2, 3];
/** As in git. */
const LEAST_SHARED = 0.5;

type Entry = [path: string, version: Version];

/** Which of the files that are gone became which of the new ones: by equal bytes, or else by the lines that they share. */
export async function findMoves(gone: Entry[], fresh: Entry[]): Promise<Map<string, string>> {
  const pairs: { from: string; to: string; score: number; ending: number }[] = [];
  const twins = new Map<string, Entry[]>();
  for (const entry of fresh) {
    for (const key of keysOf(entry)) if (!twins.get(key)?.push(entry)) twins.set(key, [entry]);
  }
  const lines = new Map<Version, Set<string>>();
  async function linesOf(version: Version): Promise<Set<string>> {
    const known =
      lines.get(version) ?? new Set(splitLines((await textOf(version)) ?? "").filter((line) => line.trim()));
    lines.set(version, known);
    return known;
  }

  let work = 0;
  for (const [from, old] of gone.filter(([, { size }]) => size > 0)) {
    const equal = new Set(keysOf([from, old]).flatMap((key) => twins.get(key)?.slice(0, MAX_TWINS) ?? []));
    for (const [to, now] of equal.size > 0 ? equal : fresh) {
      const isSame = sameBytes(old, now);
      const isNear = Math.min(old.size, now.size) >= LEAST_SHARED * Math.max(old.size, now.size);
      if (!isSame) work += LEAST_WORK + (isNear ? Math.min(old.size, MAX_MERGED_BYTES) : 0);
      if (!isSame && work > MAX_WORK) break;
      if (!isNear) continue;
      const share = isSame ? 2 : sharedPart(await linesOf(old), await linesOf(now));
      const ending = sharedEnding(from, to);
      if (share >= LEAST_SHARED) pairs.push({ from, to, score: share + (ending > 0 ? 0.25 : 0), ending });
    }
  }

  const [moves, taken] = [new Map<string, string>(), new Set<string>()];
  for (const { from, to } of pairs.sort((a, b) => b.score - a.score || b.ending - a.ending)) {
    if (moves.has(from) || taken.has(to)) continue;
    moves.set(from, to);
    taken.add(to);
  }
  return moves;
}

const keysOf = ([path, { digest }]: Entry): string[] =>
  ENDINGS.map((length) => [digest, ...path.split("/").reverse().slice(0, length)].join("\0"));

/** In names. When a folder moves, this tells the equal files in it apart. */
function sharedEnding(a: string, b: string): number {
  const [first, second] = [a.split("/").reverse(), b.split("/").reverse()];
  const differs = first.findIndex((name, n) => name !== second[n]);
  return differs < 0 ? first.length : differs;
}

const sharedPart = (a: Set<string>, b: Set<string>): number =>
  [...a].filter((line) => b.has(line)).length / Math.max(1, a.size, b.size);
