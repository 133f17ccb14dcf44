// Merges the files that come with a follow-up into those that the earlier task left.
import { setImmediate as letOthersRun } from "node:timers/promises";
import type { Blobs } from "@cuebus/actors";
import { foldersAbove, isGitsOwn, nearestOf, pathIn, upFrom } from "@cuebus/checkout";
import type { LaterEdits } from "@cuebus/protocol";
import { asJob, CuebusError } from "@cuebus/system";
import { ContentReader } from "./content-reader.ts";
import { ContentWriter } from "./content-writer.ts";
import { mergeHistory } from "./git-folder.ts";
import { appliedIndex, type Lineage, versionsAt } from "./lineage.ts";
import type { Manifest, Repository, Source } from "./manifest.ts";
import type { MergedNodes, mergeNodes, PathToMerge, Result } from "./merge-nodes.ts";
import { type Changes, sameResult, type TreeNode } from "./nodes.ts";
import { NOTES_FOLDER, pathFault } from "./paths.ts";
import { Tree } from "./tree.ts";

/** An upload as it came. */
export interface Arrival {
  changes: Changes;
  sources: Source[];
  repositories: Repository[];
  stayed: string[];
}

const NAMES_KEPT = 30;

const runMerge = asJob<typeof mergeNodes>(new URL("merge-nodes.ts", import.meta.url), "mergeNodes");

/** `lastApplied` gives the index of the last of the lineage's tasks that was applied at a place, or -1. */
export async function mergeUpload(
  lineage: Lineage,
  arrival: Arrival,
  lastApplied: (place: string) => number,
  blobs: Pick<Blobs, "getChunk" | "putChunk">,
  caller: string[],
): Promise<{ manifest: Manifest; edits: LaterEdits }> {
  const { current, sent, versions } = lineage;
  const [reader, writer, arrived] = [new ContentReader(blobs), new ContentWriter(blobs), new Tree()];
  arrived.apply(arrival.changes);
  const { sources, speaksFor } = coverageOf(lineage, arrival, arrived);
  const known = new Set([...[...sent.list(), ...arrived.list()].map(({ path }) => path), ...versions.keys()]);
  const covered = [...known].filter((path) => !isGitsOwn(path) && speaksFor(path));
  const differs = (path: string): boolean => !sameResult(sent.get(path), arrived.get(path));

  const sourceOf = nearestOf(arrival.sources);
  const sides = new Map<string, PathToMerge>();
  const folders: Changes = [];
  for (const path of covered.filter((one) => differs(one) || versions.has(one))) {
    const source = sourceOf(path);
    const past = versionsAt(lineage, path);
    const since = past.slice(appliedIndex(past, source ? lastApplied(source.place) : -1)).map(({ node }) => node);
    const [target, incoming] = [current.get(path), arrived.get(path)];
    sides.set(path, { bases: source ? since : [target], target, incoming });
    const wasFolder = since[0]?.kind === "folder";
    if (incoming?.kind === "folder" && !wasFolder && !target) folders.push([path, incoming]);
    if (wasFolder && !incoming) folders.push([path, null]);
    await letOthersRun();
  }
  const merged = await mergeSides(sides, reader, caller);

  async function nodeOf(result: Result): Promise<TreeNode | null> {
    return result?.kind === "text"
      ? { kind: "file", mode: result.mode, ...(await writer.add([result.bytes])) }
      : result;
  }
  const laid: Changes = [];
  for (const { path, result } of [...merged.changes, ...merged.conflicts]) laid.push([path, await nodeOf(result)]);
  const [marked, displaced]: [string[], Changes] = [[], []];
  for (const { path, result, target } of merged.conflicts) {
    if (result?.kind === "text") marked.push(path);
    else displaced.push([path, target ?? null]);
  }
  const { changes, buried } = layOver(current, laid, folders);
  for (const change of buried) displaced.push(change);
  const keptIn = `${NOTES_FOLDER}/replaced/${lineage.tasks.at(-1)}`;
  for (const [path, node] of displaced)
    if (node && !pathFault(`${keptIn}/${path}`)) changes.push([`${keptIn}/${path}`, node]);

  const histories = { sent, current, arrived, task: lineage.tasks.at(-1) ?? "", reader, writer };
  const checkouts = arrival.repositories.filter(({ path }) => arrived.get(pathIn(path, ".git")));
  const mergedHistories = await Array.fromAsync(checkouts, ({ path }) => mergeHistory(path, histories));
  await writer.flush();
  const gitFiles = arrival.changes.filter(([path]) => isGitsOwn(path));
  const gitFolderOf = nearestOf(checkouts.map(({ path }) => ({ path: pathIn(path, ".git") })));
  const undeclared = gitFiles.filter(([path]) => !gitFolderOf(path));

  const named = (paths: string[]): LaterEdits["changed"] => ({
    count: paths.length,
    names: paths.slice(0, NAMES_KEPT).map((path) => path.toWellFormed()),
  });
  const edited = (keep: (change: MergedNodes["changes"][number]) => unknown): LaterEdits["changed"] =>
    named(merged.changes.filter(keep).map(({ path }) => path));
  const isRenewed = ({ path }: Repository): boolean =>
    arrival.repositories.some(
      (one) => one.path === path && (checkouts.includes(one) || !sent.get(pathIn(path, ".git"))),
    );
  const repositories = lineage.repositories.filter((one) => !isRenewed(one));
  return {
    manifest: {
      version: 1,
      changes: [...changes, ...undeclared, ...mergedHistories.flatMap((history) => history.changes)],
      sent: [
        ...covered
          .filter(differs)
          .sort()
          .map((path): Changes[number] => [path, arrived.get(path) ?? null]),
        ...gitFiles,
      ],
      settled: covered.filter((path) => versions.has(path)),
      sources,
      repositories: [
        ...repositories,
        ...arrival.repositories.filter((one) => !repositories.some(({ path }) => path === one.path)),
      ],
      stayed: [...new Set([...[...lineage.stayed].filter((path) => !speaksFor(path)), ...arrival.stayed])],
    },
    edits: {
      changed: edited(({ result, isNew }) => result && !isNew),
      added: edited(({ result, isNew }) => result && isNew),
      deleted: edited(({ result }) => !result),
      marked: named(marked),
      replaced: named(displaced.map(([path]) => path)),
      keptIn,
      hasCommitted: mergedHistories.some(({ hasMoved }) => hasMoved),
      setAside: mergedHistories.flatMap(({ setAside }) => setAside).slice(0, NAMES_KEPT),
    },
  };
}

async function mergeSides(
  sides: Map<string, PathToMerge>,
  reader: ContentReader,
  caller: string[],
): Promise<MergedNodes> {
  if (sides.size === 0) return { changes: [], conflicts: [] };
  const limit = { cpuMs: 60_000, memoryMb: 1_024 };
  const refuse = (excess: string) =>
    new CuebusError(
      "too_large",
      "MERGE_TOO_COSTLY",
      `Merging these files with the task's ${excess}. Send fewer, or begin a new task.`,
    );
  return runMerge({ caller, limit, refuse }, sides, (node) => reader.whole(node));
}

/** `speaksFor`: whether the upload tells what the person has at a path, be it by the path's absence. */
function coverageOf(
  { sent, sources: earlier }: Lineage,
  arrival: Arrival,
  arrived: Tree,
): { sources: Source[]; speaksFor(path: string): boolean } {
  const keysOf = ({ path, place }: Source): string[] => upFrom(path).map((above) => `${place}/${above}`);
  const ownKeys = (all: Source[]): Set<string> => new Set(all.map(({ path, place }) => `${place}/${path}`));
  const [oldKeys, oldAndAbove, newKeys] = [
    ownKeys(earlier),
    new Set(earlier.flatMap(keysOf)),
    ownKeys(arrival.sources),
  ];

  /** What another folder of the same name lacks has not been deleted. */
  function isSameFolder(source: Source): boolean {
    const { path, place } = source;
    if (place && (oldAndAbove.has(`${place}/${path}`) || keysOf(source).some((key) => oldKeys.has(key)))) return true;
    const files = [...sent.list(path)].filter((entry) => !isGitsOwn(entry.path));
    return files.length === 0 || 2 * files.filter((entry) => arrived.get(entry.path)).length > files.length;
  }
  // Of several at one path, only the last is ever asked about.
  const newPaths = new Map(arrival.sources.map((source) => [source.path, source]));
  const whole = new Set(newPaths.values().filter(isSameFolder));
  const isSuperseded = (old: Source): boolean => newPaths.has(old.path) || keysOf(old).some((key) => newKeys.has(key));
  const sources = [...earlier.filter((old) => !isSuperseded(old)), ...arrival.sources];
  const [sourceOf, stayed] = [nearestOf(sources), new Set(arrival.stayed)];
  return {
    sources,
    speaksFor(path) {
      if (arrived.get(path)) return true;
      const source = sourceOf(path);
      return !!source && whole.has(source) && !upFrom(path).some((one) => stayed.has(one));
    },
  };
}

/** Orders the changes so that each applies, and finds the files that lie where the person now has a file or a folder. */
function layOver(current: Tree, files: Changes, folders: Changes): { changes: Changes; buried: Changes } {
  const [tree, changes, buried]: [Tree, Changes, Changes] = [current.clone(), [], []];
  function lay(path: string, node: TreeNode | null): void {
    changes.push([path, node]);
    tree.apply([[path, node]]);
  }
  for (const [path, node] of files) if (!node && tree.get(path)?.kind !== "folder") lay(path, null);
  for (const [path, node] of [...folders, ...files]) {
    if (!node) continue;
    const above = foldersAbove(path).map((folder) => ({ path: folder, node: tree.get(folder) }));
    const below = node.kind === "folder" ? [] : [...tree.list(path)].slice(1);
    for (const entry of [...above, ...below]) {
      if (entry.node && entry.node.kind !== "folder") buried.push([entry.path, entry.node]);
    }
    lay(path, node);
  }
  for (const [path, node] of folders.toSorted(([a], [b]) => b.length - a.length)) {
    if (!node && tree.get(path)?.kind === "folder" && tree.names(path).length === 0) lay(path, null);
  }
  return { changes, buried };
}
