// Which of a task's files are its results. In a checkout, what git would ignore is none.
import { linkStaysInside, parentOf, pathIn, wayTo } from "@cuebus/checkout";
import { asJob, CuebusError } from "@cuebus/system";
import type { ContentReader } from "./content-reader.ts";
import { readIndex } from "./git-folder.ts";
import type { IgnoreFiles, ignoredAmong } from "./ignored.ts";
import type { Repository } from "./manifest.ts";
import { sameNode, type TreeNode } from "./nodes.ts";
import type { Tree } from "./tree.ts";

export type LeftOut = "ignored" | "link";

interface Files {
  current: Tree;
  sent: Tree;
  repositories: Repository[];
}

export const MAX_IGNORE_FILE_BYTES = 2 ** 20;
/** Of all that bear on a task's new files. */
const MAX_IGNORE_FILES_BYTES = 16 * 2 ** 20;

const runIgnored = asJob<typeof ignoredAmong>(new URL("ignored.ts", import.meta.url), "ignoredAmong");

/** What each path is to hold in the person's folder. One that is left out stays as it was sent. */
export async function deliver(
  files: Files,
  paths: Set<string>,
  reader: ContentReader,
  caller: string[],
): Promise<{ nodes: Map<string, TreeNode | undefined>; leftOut: Map<string, LeftOut> }> {
  const { current, sent } = files;
  const all = [...paths];
  const digestOf = (node: TreeNode | undefined): string => (node?.kind === "file" ? node.digest : "");
  // A file that was sent and has only moved must not vanish.
  const moved = new Set(all.filter((path) => !current.get(path)).map((path) => digestOf(sent.get(path))));
  moved.delete("");
  const added = all.filter((path) => current.get(path) && !sent.get(path) && !moved.has(digestOf(current.get(path))));
  const ignored = await findIgnored(files, added, reader, caller);
  const leftOut = new Map<string, LeftOut>(ignored.map((path) => [path, "ignored"]));

  const nodes = new Map<string, TreeNode | undefined>();
  for (const path of all) {
    const [node, old] = [current.get(path), sent.get(path)];
    const leadsOut = node?.kind === "link" && !(old && sameNode(old, node)) && !linkStaysInside(path, node.target);
    if (leadsOut && !leftOut.has(path)) leftOut.set(path, "link");
    nodes.set(path, leftOut.has(path) ? old : node);
  }
  // A new folder that holds nothing but what is left out is no result either.
  const isLeaf = (path: string): boolean => !!nodes.get(path) && current.names(path).length === 0;
  const needed = new Set(all.filter(isLeaf).flatMap(wayTo));
  for (const [path, node] of nodes) {
    if (node?.kind !== "folder" || sent.get(path)?.kind === "folder" || needed.has(path)) continue;
    nodes.set(path, undefined);
    if (!sent.get(path) && current.names(path).every((name) => leftOut.get(pathIn(path, name)) !== "link")) {
      leftOut.set(path, "ignored");
    }
  }
  return { nodes, leftOut };
}

export async function findIgnored(
  { current, sent, repositories }: Files,
  paths: string[],
  reader: ContentReader,
  caller: string[],
): Promise<string[]> {
  const rules: IgnoreFiles = { checkouts: new Map(), files: new Map() };
  const sentRules = new Map(repositories.map(({ path, ignoreRules }) => [path, ignoreRules]));
  const inCheckout = new Map<string, boolean>();
  let bytes = 0;

  async function readRules(folder: string): Promise<boolean> {
    const outer = sentRules.get(folder) ?? (sent.get(pathIn(folder, ".git")) && "");
    if (outer !== undefined) rules.checkouts.set(folder, outer);
    else if (!folder || !(await isInCheckout(parentOf(folder)))) return false;
    const file = current.get(pathIn(folder, ".gitignore"));
    const isRead = file?.kind === "file" && file.size <= MAX_IGNORE_FILE_BYTES;
    bytes += (outer?.length ?? 0) + (isRead ? file.size : 0);
    if (bytes > MAX_IGNORE_FILES_BYTES) throw tooCostly(`reads more than ${MAX_IGNORE_FILES_BYTES / 2 ** 20} MB`);
    if (isRead) rules.files.set(folder, (await reader.whole(file)).toString());
    return true;
  }

  async function isInCheckout(folder: string): Promise<boolean> {
    if (!inCheckout.has(folder)) inCheckout.set(folder, await readRules(folder));
    return inCheckout.get(folder) === true;
  }

  const entries = [];
  for (const path of paths) {
    if (await isInCheckout(parentOf(path))) entries.push({ path, isFolder: current.get(path)?.kind === "folder" });
  }
  if (bytes === 0) return [];
  const kb = bytes / 1_024;
  // Every path meets every pattern.
  const limit = { cpuMs: Math.min(1_500 + 20 * kb + entries.length * (0.2 + kb / 50), 120_000), memoryMb: 512 };
  return runIgnored({ caller, limit, refuse: tooCostly }, entries, rules, (folder) =>
    readIndex(current, folder, reader),
  );
}

function tooCostly(excess: string): CuebusError {
  const text = `Matching the task's .gitignore files ${excess}, so its changes cannot be told. Its files can still be listed and read.`;
  return new CuebusError("too_large", "IGNORE_RULES_TOO_SLOW", text);
}
