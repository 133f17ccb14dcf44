// A stored `.git` folder, read and merged as plain files: the service runs no git on what a task wrote.
import { setImmediate as letOthersRun } from "node:timers/promises";
import { type GitIndex, pathIn } from "@cuebus/checkout";
import type { ContentReader } from "./content-reader.ts";
import type { ContentWriter } from "./content-writer.ts";
import { type Changes, DEFAULT_FILE_MODE, type TreeNode } from "./nodes.ts";
import type { Tree } from "./tree.ts";

const MAX_FILE_BYTES = 64 * 2 ** 20;
/** A file of one ref holds a commit's id or a branch's name. */
const MAX_REF_BYTES = 4_096;
const REFS_AT_ONCE = 10_000;
const PACKED_REF = /^([0-9a-f]{40,64}) (\S+)/gm;
const COMMIT = /^[0-9a-f]{40}([0-9a-f]{24})?$/;
export const BRANCHES = "refs/heads/";

export interface Refs {
  /** The branch that is checked out, if one is. */
  branch: string | undefined;
  /** Its commit, if it has one. */
  head: string | undefined;
  /** By full name. */
  named: Map<string, string>;
}

/** Of the repository in `folder`. What cannot be a ref is passed over. */
export async function readRefs(tree: Tree, folder: string, reader: ContentReader): Promise<Refs> {
  const git = pathIn(folder, ".git");
  const text = async (node: TreeNode | undefined, maxBytes = MAX_REF_BYTES): Promise<string> =>
    node?.kind === "file" && node.size <= maxBytes ? (await reader.whole(node)).toString().trim() : "";
  const named = new Map<string, string>();
  const note = (name = "", commit = ""): unknown =>
    COMMIT.test(commit) && /^refs\/\S+$/.test(name) && named.set(name, commit);
  let count = 0;
  for (const [, commit, name] of (await text(tree.get(`${git}/packed-refs`), MAX_FILE_BYTES)).matchAll(PACKED_REF)) {
    note(name, commit);
    if (++count % REFS_AT_ONCE === 0) await letOthersRun();
  }
  for (const { path, node } of tree.list(`${git}/refs`)) note(path.slice(git.length + 1), await text(node));
  const head = await text(tree.get(`${git}/HEAD`));
  const branch = /^ref: (\S+)$/.exec(head)?.[1];
  return { branch, head: branch ? named.get(branch) : COMMIT.exec(head)?.[0], named };
}

/** Of the repository in `folder`. */
export async function readIndex(tree: Tree, folder: string, reader: ContentReader): Promise<GitIndex | undefined> {
  const node = tree.get(pathIn(folder, ".git/index"));
  if (node?.kind !== "file" || node.size > MAX_FILE_BYTES) return undefined;
  const { head = "" } = await readRefs(tree, folder, reader);
  return { bytes: await reader.whole(node), idBytes: Math.max(20, head.length / 2) };
}

export interface Histories {
  sent: Tree;
  current: Tree;
  arrived: Tree;
  /** The task that made `current`. */
  task: string;
  reader: ContentReader;
  writer: ContentWriter;
}

export interface MergedHistory {
  changes: Changes;
  /** The person has committed or switched branches, and HEAD now follows theirs. */
  hasMoved: boolean;
  /** The branches that now hold the agent's commits, where the person's took their place. */
  setAside: string[];
}

/** Lays a checkout's newer history over the workspace's, and loses no commit of either. */
export async function mergeHistory(folder: string, histories: Histories): Promise<MergedHistory> {
  const { sent, current, arrived, task, reader, writer } = histories;
  const git = pathIn(folder, ".git");
  const [base, agent, person] = [
    await readRefs(sent, folder, reader),
    await readRefs(current, folder, reader),
    await readRefs(arrived, folder, reader),
  ];
  const named = new Map(agent.named);
  const displaced = new Set<string | undefined>();
  for (const name of new Set([...base.named.keys(), ...person.named.keys()])) {
    const [old, now] = [base.named.get(name), person.named.get(name)];
    if (old === now && current.get(`${git}/HEAD`)) continue;
    if (agent.named.get(name) !== old && name.startsWith(BRANCHES)) displaced.add(agent.named.get(name));
    if (now) named.set(name, now);
    else named.delete(name);
  }
  const hasMoved = person.head !== base.head || person.branch !== base.branch;
  const followsPerson = hasMoved || !agent.head || (agent.head === person.head && agent.branch === person.branch);
  if (followsPerson && !agent.branch && agent.head !== base.head) displaced.add(agent.head);
  if (!followsPerson && agent.branch && agent.head && !named.has(agent.branch)) named.set(agent.branch, agent.head);

  const setAside: string[] = [];
  const branches = Map.groupBy(
    named.keys().filter((name) => name.startsWith(BRANCHES)),
    (name) => named.get(name),
  );
  for (const commit of displaced) {
    if (!commit || commit === person.head) continue;
    const held = branches.get(commit)?.find((name) => named.get(name) === commit);
    const name = held ?? `${BRANCHES}cuebus/${task}${setAside.length > 0 ? `-${setAside.length + 1}` : ""}`;
    named.set(name, commit);
    setAside.push(name.slice(BRANCHES.length));
  }

  const agentsOwn = new Set([...(followsPerson ? [] : ["HEAD", "index"]), ...(agent.head ? ["config"] : [])]);
  const packedRefs = Buffer.from(Array.from(named, ([name, commit]) => `${commit} ${name}\n`).join(""));
  // The new packs build on the earlier ones, which the agent may have removed.
  const files = [...sent.list(`${git}/objects/pack`), ...arrived.list(git)];
  const changes: Changes = [
    [`${git}/refs`, null],
    ...files
      .filter(({ path }) => !agentsOwn.has(path.slice(git.length + 1)))
      .map(({ path, node }): Changes[number] => [path, node]),
    [`${git}/packed-refs`, { kind: "file", mode: DEFAULT_FILE_MODE, ...(await writer.add([packedRefs])) }],
  ];
  return { changes, hasMoved: hasMoved && !!current.get(git), setAside };
}
