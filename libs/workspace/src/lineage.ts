// What a person's folder may hold of a workspace: what they sent, or the result of any task that they have applied since.
import type { Bus, TaskKey } from "@cuebus/actors";
import { isGitsOwn, wayTo } from "@cuebus/checkout";
import { ContentReader } from "./content-reader.ts";
import { deliver, type LeftOut } from "./delivery.ts";
import { readTurns } from "./load.ts";
import type { Manifest, Repository, Source } from "./manifest.ts";
import { type Changes, sameResult, type TreeNode } from "./nodes.ts";
import { rootOf } from "./paths.ts";
import { Tree } from "./tree.ts";

export interface PastVersion {
  node: TreeNode | undefined;
  /** The index of the first task whose applying puts it in a folder. -1 for what was sent. */
  turn: number;
}

export interface Lineage {
  /** Oldest first. */
  tasks: string[];
  current: Tree;
  /** The person's files, each as it last came. */
  sent: Tree;
  sources: Source[];
  repositories: Repository[];
  stayed: Set<string>;
  /** Of each path that has differed from what was sent: that, and all its versions since. The last is the result. */
  versions: Map<string, PastVersion[]>;
  /** What `current` holds and the results do not, by path. */
  leftOut: Map<string, LeftOut>;
}

export async function loadLineage(bus: Bus, key: TaskKey, upToSequence: number): Promise<Lineage> {
  const reader = new ContentReader(bus.blobs(key));
  const lineage: Lineage = {
    tasks: [],
    current: new Tree(),
    sent: new Tree(),
    sources: [],
    repositories: [],
    stayed: new Set(),
    versions: new Map(),
    leftOut: new Map(),
  };
  /** Only these can differ from what was sent, so a turn costs what it changed. */
  const touched = new Set<string>();

  function change(changes: Changes): void {
    for (const [path, node] of changes) {
      if (rootOf(path) === "" && !isGitsOwn(path)) {
        for (const one of wayTo(path)) touched.add(one);
        if (node?.kind !== "folder") for (const inner of lineage.current.list(path)) touched.add(inner.path);
      }
      lineage.current.apply([[path, node]]);
    }
  }

  async function noteVersions(turn: number): Promise<void> {
    const { nodes, leftOut } = await deliver(lineage, touched, reader, [key.tenant, key.thread]);
    lineage.leftOut = leftOut;
    for (const [path, node] of nodes) {
      const versions = versionsAt(lineage, path);
      if (!sameResult(versions.at(-1)?.node, node)) lineage.versions.set(path, [...versions, { node, turn }]);
      else if (versions.length === 1 && !lineage.current.get(path) === !node) touched.delete(path);
    }
  }

  for await (const { task, manifest, entries } of readTurns(bus, key, upToSequence)) {
    const turn = lineage.tasks.push(task) - 1;
    if (manifest) {
      if (turn === 0) lineage.current.apply(manifest.changes);
      else change(manifest.changes);
      takeIn(lineage, manifest);
      // Whoever applies the earlier task after this upload gets what the merge made of the two.
      await noteVersions(turn - 1);
    }
    for await (const entry of entries) if (entry.type === "changed") change(entry.changes);
    await noteVersions(turn);
  }
  return lineage;
}

function takeIn(
  lineage: Lineage,
  { changes, sent = changes, settled = [], sources, repositories, stayed }: Manifest,
): void {
  lineage.sent.apply(sent);
  for (const path of [...settled, ...sent.map(([path]) => path)]) lineage.versions.delete(path);
  lineage.sources = sources ?? lineage.sources;
  lineage.repositories = repositories ?? lineage.repositories;
  lineage.stayed = stayed ? new Set(stayed) : lineage.stayed;
}

/** Of any path. One that no task has changed has only what was sent. */
export const versionsAt = ({ versions, sent }: Lineage, path: string): PastVersion[] =>
  versions.get(path) ?? [{ node: sent.get(path), turn: -1 }];

/** Which of a path's versions a folder has got, if the task of this index was the last to be applied there. */
export const appliedIndex = (versions: PastVersion[], lastApplied: number): number =>
  Math.max(
    0,
    versions.findLastIndex(({ turn }) => turn <= lastApplied),
  );
