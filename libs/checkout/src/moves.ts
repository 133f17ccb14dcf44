import { nameOf } from "./paths.ts";
import { MAX_MERGED_BYTES, sameBytes, splitLines, textOf, type Version } from "./version.ts";

/** The work that comparing may take, counted in bytes and at least so many a pair. Past it, only equal files are matched. */
const MAX_WORK = 64 * 2 ** 20;
const LEAST_WORK = 64;
/** Among more equal files than this, one is as good a guess as another. */
const MAX_TWINS = 100;
/** As in git. */
const LEAST_SHARED = 0.5;

type Entry = [path: string, version: Version];

/** Which of the files that are gone became which of the new ones: by equal bytes, or else by the lines that they share. */
export async function findMoves(gone: Entry[], fresh: Entry[]): Promise<Map<string, string>> {
  const pairs: { from: string; to: string; score: number }[] = [];
  const byDigest = new Map<string, Entry[]>();
  for (const entry of fresh) {
    if (!byDigest.get(entry[1].digest)?.push(entry)) byDigest.set(entry[1].digest, [entry]);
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
    for (const [to, now] of byDigest.get(old.digest)?.slice(0, MAX_TWINS) ?? fresh) {
      const isSame = sameBytes(old, now);
      const isNear = Math.min(old.size, now.size) >= LEAST_SHARED * Math.max(old.size, now.size);
      if (!isSame) work += LEAST_WORK + (isNear ? Math.min(old.size, MAX_MERGED_BYTES) : 0);
      if (!isSame && work > MAX_WORK) break;
      if (!isNear) continue;
      const share = isSame ? 2 : sharedPart(await linesOf(old), await linesOf(now));
      if (share >= LEAST_SHARED) pairs.push({ from, to, score: share + (nameOf(from) === nameOf(to) ? 0.25 : 0) });
    }
  }

  const [moves, taken] = [new Map<string, string>(), new Set<string>()];
  for (const { from, to } of pairs.sort((a, b) => b.score - a.score)) {
    if (moves.has(from) || taken.has(to)) continue;
    moves.set(from, to);
    taken.add(to);
  }
  return moves;
}

const sharedPart = (a: Set<string>, b: Set<string>): number =>
  [...a].filter((line) => b.has(line)).length / Math.max(1, a.size, b.size);
