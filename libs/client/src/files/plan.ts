// Decides what applying a task does to a folder. It reads, and writes nothing.
import type { Conflict } from "../errors.ts";
import {
  hasConflictMarkers,
  lastTakenIn,
  type Merged,
  merge,
  nearestOf,
  type Sides,
  sameBytes,
  textOf,
} from "./checkout.ts";
import type { Destination } from "./destination.ts";
import { asBytes, asText, type Folder, type OnDisk } from "./folder.ts";
import type { Change, Received } from "./receive.ts";

export interface Plan {
  writes: Map<string, Merged<OnDisk>>;
  deletions: Set<string>;
  /** What the task never saw, and is in the way. It gets another name. */
  setAside: Set<string>;
  newFolders: string[];
  /** Removed if they end up empty. */
  oldFolders: string[];
  /** Left alone, since the person's own stayed behind. */
  stayed: string[];
  /** From old path to new, where edits have followed a file that the other side moved. */
  moves: Map<string, string>;
  conflicts: Conflict[];
}

export interface PlanOptions {
  /** The changes hold every file, and those that the folder lacks are wanted. */
  isWhole: boolean;
  /** The files in a source's folder that the task has never had. */
  findUnknown(source: Destination["sources"][number]): Promise<string[]>;
}

export async function planApply(
  { folder, sources }: Destination,
  received: Received,
  options: PlanOptions,
): Promise<Plan> {
  const plan: Plan = {
    writes: new Map(),
    deletions: new Set(),
    setAside: new Set(),
    newFolders: [],
    oldFolders: [],
    stayed: [],
    moves: new Map(),
    conflicts: [],
  };
  const sourceOf = nearestOf(sources);
  const isInCopy = (path: string): boolean => !!sourceOf(path)?.isCopy;
  // An output folder that has been emptied since starts anew.
  const isEmptied = !received.changes.some(
    ({ path, earlier, applied }) => applied > 0 && earlier[applied] && folder.stat(path),
  );

  const sides = new Map<string, Sides<OnDisk>>();
  for (const change of received.changes) {
    const { path, result, earlier } = change;
    const isCopy = isInCopy(path);
    const inTheWay =
      folder.blocker(path) !== undefined ||
      (folder.stat(path) && !(change.isFolder && folder.stat(path)?.isDirectory()));
    const target = folder.version(path);
    const since = earlier.slice(isCopy || !isEmptied ? change.applied : 0);
    if (change.stayed && isCopy && inTheWay) {
      if (!change.isFolder && !sameBytes(target, result) && !sameBytes(since[0], result)) plan.stayed.push(path);
      continue;
    }
    const isRelated = isCopy || since.length < earlier.length;
    let base = isRelated
      ? await lastTakenIn(since, target)
      : earlier.find((version) => version && sameBytes(version, target));
    // In a stranger's folder, only what a task has made may go.
    if (!isRelated && !result && base === earlier[0]) base = undefined;
    // Where it is not the person's deletion that a file is missing, it is written.
    if (!target && (options.isWhole || (!isCopy && !sameBytes(base, result)))) base = undefined;
    sides.set(path, { base, target, incoming: result });
    const isNew = !change.hasFolder || !isCopy || options.isWhole;
    if (change.isFolder && isNew && !folder.stat(path)?.isDirectory()) plan.newFolders.push(path);
    if (change.wasFolder && !change.isFolder && folder.stat(path)?.isDirectory()) plan.oldFolders.push(path);
  }

  // The person may have moved a file that the task changed.
  const missed = [...sides].filter(
    ([, { base, target, incoming }]) => base && !target && incoming && !sameBytes(base, incoming),
  );
  for (const source of new Set(missed.flatMap(([path]) => sourceOf(path) ?? []))) {
    if (source.path && !folder.stat(source.path)?.isDirectory()) continue;
    for (const path of (await options.findUnknown(source)).map(asBytes)) {
      if (!sides.has(path)) sides.set(path, { target: folder.version(path) });
    }
  }

  const { changes, conflicts, moves } = await merge(sides);
  plan.moves = moves;
  const refuse = (path: string, why: string): unknown => plan.conflicts.push({ path: asText(path), why });
  for (const [path, merged] of changes) merged ? plan.writes.set(path, merged) : plan.deletions.add(path);
  for (const [path, { base, target, incoming, marked }] of conflicts) {
    if (!base && incoming) {
      // This very task made the file, and the person has edited it since.
      if (received.summary.applied && isInCopy(path)) continue;
      plan.writes.set(path, { content: incoming, mode: incoming.mode });
      plan.setAside.add(path);
    } else if (!target) refuse(path, "you deleted it, and the task changed it");
    else if (!incoming) refuse(path, "you changed it, and the task deleted it");
    else
      refuse(
        path,
        marked
          ? "you and the task changed the same lines"
          : "you and the task changed it, and it cannot be merged by lines",
      );
  }
  for (const [path, { content }] of plan.writes) {
    if (!isInCopy(path) || (options.isWhole && !folder.stat(path))) continue;
    const text = Buffer.isBuffer(content) ? content.toString("latin1") : await textOf(content);
    if (hasConflictMarkers(text ?? "") && !hasConflictMarkers((await textOf(folder.version(path))) ?? "")) {
      refuse(path, "the task left the markers of a conflict in it");
    }
  }
  // In a folder that was sent under its name, "NAME/a" and "a" of the workspace are one file.
  const byFile = new Map<string, string>();
  for (const path of [...plan.writes.keys(), ...plan.deletions]) {
    const file = folder.at(path).toString("latin1");
    const twin = byFile.get(file);
    if (twin) refuse(path, `the task changed both it and ${asText(twin)}, which are one file here`);
    byFile.set(file, path);
  }
  const byPath = new Map(received.changes.map((change) => [change.path, change]));
  const obstacles = clearTheWay(
    plan,
    folder,
    (path) => byPath.get(path),
    (path) => !!sides.get(path)?.base,
  );
  for (const [path, why] of obstacles) if (!conflicts.get(path)?.base) refuse(path, why);
  // Such a file could be written only after its old self was deleted, and an interruption then would lose the edits.
  for (const [from, to] of moves) {
    if (plan.writes.has(to) && isBlocked(folder, to))
      refuse(from, `you changed it, and the task moved it to ${asText(to)}`);
  }
  return plan;
}

/** Whether something must go before a file can be written. */
export const isBlocked = (folder: Folder, path: string): boolean =>
  folder.blocker(path) !== undefined || !!folder.stat(path)?.isDirectory();

/** Plans for what stands where a file or a folder is to be, and gives what cannot be moved, with the reason. */
function clearTheWay(
  plan: Plan,
  folder: Folder,
  changeAt: (path: string) => Change | undefined,
  wasSeen: (path: string) => boolean,
): Map<string, string> {
  const obstacles = new Map<string, string>();
  for (const path of [...plan.writes.keys(), ...plan.newFolders]) {
    const isFile = plan.writes.has(path);
    const stats = folder.stat(path);
    const blocker = folder.blocker(path) ?? (stats && !isFile ? path : undefined);
    if (blocker !== undefined) {
      if (plan.deletions.has(blocker)) continue;
      const isLink = folder.stat(blocker)?.isSymbolicLink();
      if (!isLink && !wasSeen(blocker) && changeAt(blocker)?.wasFolder === false) plan.setAside.add(blocker);
      else obstacles.set(blocker, `it is a ${isLink ? "link" : "file"} here, and the task has a folder`);
    } else if (stats?.isDirectory()) {
      const inside = [...folder.below(path)];
      const left = inside.find((inner) => !plan.deletions.has(inner) && !folder.stat(inner)?.isDirectory());
      if (!left) plan.oldFolders.push(...inside.filter((inner) => !plan.deletions.has(inner)), path);
      else if (!changeAt(path)?.wasFolder && !wasSeen(path)) plan.setAside.add(path);
      else obstacles.set(path, `the task has a file here, and your folder holds ${asText(left)}`);
    } else if (stats && !stats.isFile() && !stats.isSymbolicLink()) {
      obstacles.set(path, "it is a socket, a pipe or a device here");
    }
  }
  return obstacles;
}
