import { nameOf } from "./paths.ts";
import { sameBytes, splitLines, textOf, type Version } from "./version.ts";

/** Each comparison reads two files, so a huge rearrangement is matched only where the bytes are the same. */
const MAX_COMPARISONS = 20_000;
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

  let comparisons = 0;
  for (const [from, old] of gone.filter(([, { size }]) => size > 0)) {
    for (const [to, now] of byDigest.get(old.digest) ?? fresh) {
      if (Math.min(old.size, now.size) < LEAST_SHARED * Math.max(old.size, now.size)) continue;
      const isSame = sameBytes(old, now);
      if (!isSame && ++comparisons > MAX_COMPARISONS) break;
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
