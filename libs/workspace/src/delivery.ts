// Which of a task's files are its results. In a checkout, what git would ignore is none.
import { setImmediate as letOthersRun } from "node:timers/promises";
import { runInNewContext } from "node:vm";
import { linkStaysInside, parentOf, pathIn, patternsOf, wayTo, withIgnoreFile } from "@cuebus/checkout";
import { CuebusError } from "@cuebus/system";
import type { ContentReader } from "./content-reader.ts";
import { readIndex } from "./git-folder.ts";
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
const PATHS_AT_ONCE = 200;
const MATCH_WITHIN_MS = 2_000;

/** What each path is to hold in the person's folder. One that is left out stays as it was sent. */
export async function deliver(
  files: Files,
  paths: Set<string>,
  reader: ContentReader,
): Promise<{ nodes: Map<string, TreeNode | undefined>; leftOut: Map<string, LeftOut> }> {
  const { current, sent } = files;
  const all = [...paths];
  const digestOf = (node: TreeNode | undefined): string => (node?.kind === "file" ? node.digest : "");
  // A file that was sent and has only moved must not vanish.
  const moved = new Set(all.filter((path) => !current.get(path)).map((path) => digestOf(sent.get(path))));
  moved.delete("");
  const added = all.filter((path) => current.get(path) && !sent.get(path) && !moved.has(digestOf(current.get(path))));
  const leftOut = new Map<string, LeftOut>((await findIgnored(files, added, reader)).map((path) => [path, "ignored"]));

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

async function findIgnored(
  { current, sent, repositories }: Files,
  paths: string[],
  reader: ContentReader,
): Promise<string[]> {
  type Rules = ReturnType<typeof patternsOf>;
  const known = new Map<string, Promise<Rules | undefined>>();
  const checkouts: string[] = [];

  async function readRules(folder: string): Promise<Rules | undefined> {
    const sentRules = repositories.find(({ path }) => path === folder)?.ignoreRules;
    const isCheckout = sentRules !== undefined || sent.get(pathIn(folder, ".git"));
    if (isCheckout) checkouts.push(folder);
    const above = isCheckout
      ? withIgnoreFile(patternsOf([]), folder, sentRules ?? "")
      : folder && (await rulesIn(parentOf(folder)));
    if (!above) return undefined;
    const file = current.get(pathIn(folder, ".gitignore"));
    if (file?.kind !== "file" || file.size > MAX_IGNORE_FILE_BYTES) return above;
    return withIgnoreFile(above, folder, (await reader.whole(file)).toString());
  }

  function rulesIn(folder: string): Promise<Rules | undefined> {
    const rules = known.get(folder) ?? readRules(folder);
    known.set(folder, rules);
    return rules;
  }

  const ignored: string[] = [];
  for (let start = 0; start < paths.length; start += PATHS_AT_ONCE) {
    const batch = paths.slice(start, start + PATHS_AT_ONCE);
    const rules = await Promise.all(batch.map((path) => rulesIn(parentOf(path))));
    const isIgnored = (path: string, n: number): boolean | undefined =>
      rules[n]?.ignores(current.get(path)?.kind === "folder" ? `${path}/` : path);
    if (rules.some(Boolean)) ignored.push(...inTime(() => batch.filter(isIgnored)));
    await letOthersRun();
  }
  // Git ignores nothing that it has been told to add.
  const added = await Array.fromAsync(ignored.length > 0 ? checkouts : [], (folder) =>
    readIndex(current, folder, reader),
  );
  const tracked = new Set(added.flat().flatMap(wayTo));
  return ignored.filter((path) => !tracked.has(path));
}

/** A model writes these patterns, and one with many stars takes a regular expression for ever. */
function inTime<Result>(work: () => Result): Result {
  try {
    return runInNewContext("work()", { work }, { timeout: MATCH_WITHIN_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    const text =
      "A .gitignore of the task has a pattern that takes too long to match, so its changes cannot be told. Its files can still be listed and read.";
    throw new CuebusError("too_large", "IGNORE_RULES_TOO_SLOW", text);
  }
}
