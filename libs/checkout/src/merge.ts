// The three-way merge of files. It brings a task's changes to a person's folder, and the person's to a follow-up.
import { mergeText } from "./merge-text.ts";
import { findMoves } from "./moves.ts";
import { sameBytes, textOf, type Version } from "./version.ts";

/** What a path held when the two sides parted, and holds on each. `target` takes in the changes of `incoming`. */
export interface Sides<V extends Version = Version> {
  base?: V | undefined;
  target?: V | undefined;
  incoming?: V | undefined;
}

/** A version's content, or merged text, with the mode that it is to have. */
export interface Merged<V extends Version = Version> {
  content: V | Buffer;
  mode: number;
}

export interface Conflict<V extends Version = Version> extends Sides<V> {
  /** Of text that both changed: the merge, with markers around the lines in dispute. */
  marked?: Buffer;
}

export interface Merge<V extends Version> {
  /** For the target. `undefined` deletes. */
  changes: Map<string, Merged<V> | undefined>;
  conflicts: Map<string, Conflict<V>>;
  /** From old path to new, where edits have followed a file that the other side moved. */
  moves: Map<string, string>;
}

export async function merge<V extends Version>(paths: Map<string, Sides<V>>): Promise<Merge<V>> {
  const outcome: Merge<V> = { changes: new Map(), conflicts: new Map(), moves: new Map() };
  const followed = new Map(paths);
  for (const side of ["incoming", "target"] as const) await followMoves(followed, side, outcome.moves);
  for (const [path, sides] of followed) {
    const merged = await mergeOne(sides);
    const present = paths.get(path)?.target;
    if (merged && !("content" in merged)) outcome.conflicts.set(path, merged);
    else if (!(await isAlready(present, merged))) outcome.changes.set(path, merged);
  }
  return outcome;
}

/**
 * Of the versions that a path has had, oldest first, the last that `present` has taken in.
 * The first is known to be one. A later one is, if merging it in would change nothing.
 */
export async function lastTakenIn<V extends Version>(
  [first, ...later]: (V | undefined)[],
  present: V | undefined,
): Promise<V | undefined> {
  let base = first;
  for (const incoming of later) {
    const merged = await mergeOne({ base, target: present, incoming });
    const isConflict = merged && !("content" in merged);
    if (!isConflict && (await isAlready(present, merged))) base = incoming;
  }
  return base;
}

async function isAlready(present: Version | undefined, merged: Merged | undefined): Promise<boolean> {
  if (!present || !merged) return !present && !merged;
  const { content, mode } = merged;
  if (mode !== present.mode) return false;
  if (!Buffer.isBuffer(content)) return sameBytes(content, present);
  return present.kind === "file" && content.length === present.size && content.equals(await present.read());
}

async function mergeOne<V extends Version>(sides: Sides<V>): Promise<Merged<V> | Conflict<V> | undefined> {
  const { base, target, incoming } = sides;
  const mode = mergeModes(sides);
  if (sameBytes(base, incoming) || sameBytes(target, incoming)) return target && { content: target, mode };
  if (sameBytes(base, target)) return incoming && { content: incoming, mode };
  const [old, first, second] = await Promise.all([base, target, incoming].map(textOf));
  if (old === undefined || first === undefined || second === undefined) return sides;
  const { text, isClean } = mergeText(old, first, second);
  const content = Buffer.from(text, "latin1");
  return isClean ? { content, mode } : { ...sides, marked: content };
}

/** Bit by bit, so that a private file stays private when the other side makes it a program. */
function mergeModes({ base, target, incoming }: Sides): number {
  if (target?.kind !== "file" || incoming?.kind !== "file") {
    return (sameBytes(base, incoming) ? target : incoming)?.mode ?? 0;
  }
  // Two that were made apart differ by a umask, at most.
  if (base?.kind !== "file") return (target.mode ^ incoming.mode) & 0o100 ? incoming.mode : target.mode;
  const changed = base.mode ^ incoming.mode;
  return (target.mode & ~changed) | (incoming.mode & changed);
}

/** Where `mover` has moved a file that the other side edited, puts all three versions at the new path. */
async function followMoves<V extends Version>(
  paths: Map<string, Sides<V>>,
  mover: "target" | "incoming",
  moves: Map<string, string>,
): Promise<void> {
  const other = mover === "target" ? "incoming" : "target";
  const all = [...paths];
  const gone = all.flatMap(([path, sides]): [string, V][] => (sides.base && !sides[mover] ? [[path, sides.base]] : []));
  const fresh = all.flatMap(([path, { base, [mover]: made }]): [string, V][] => (made && !base ? [[path, made]] : []));
  const isEdited = ([path, base]: [string, V]): boolean => {
    const kept = paths.get(path)?.[other];
    return !!kept && (!sameBytes(base, kept) || kept.mode !== base.mode);
  };
  const isTaken = ([path, made]: [string, V]): boolean => !sameBytes(paths.get(path)?.[other] ?? made, made);
  if (!gone.some(isEdited) && !fresh.some(isTaken)) return;

  // The edited ones first, in case there are too many to compare.
  for (const [from, to] of await findMoves(
    [...gone.filter(isEdited), ...gone.filter((one) => !isEdited(one))],
    fresh,
  )) {
    const [old, now] = [paths.get(from) ?? {}, paths.get(to) ?? {}];
    const moved = { ...old, [mover]: now[mover] };
    if (!old[other]) {
      // Both made the same move.
      if (now[other]) paths.set(to, { ...now, base: old.base });
    } else if (!now[other] || (await isMergeOf(now[other], moved))) {
      if (old.base && isEdited([from, old.base])) moves.set(from, to);
      paths.set(to, moved).set(from, {});
    }
  }
}

/** A merge that was cut short may have written the new file, and not yet deleted the old. */
async function isMergeOf<V extends Version>(present: V | undefined, sides: Sides<V>): Promise<boolean> {
  const merged = await mergeOne(sides);
  return !!merged && "content" in merged && isAlready(present, merged);
}
