// The top of a workspace in one line, such as `src/{a.ts, lib/}, README.md`.
import { pathIn } from "@cuebus/checkout";
import { asName, listSome } from "@cuebus/system";
import type { Tree } from "@cuebus/workspace";

/** For the top level, and for that of the project within it: two dozen of the long names that documents have. */
const TOP_CHARS = 1_100;
/** For all the folders that are opened besides, as far as the top leaves room. */
const DEEP_CHARS = 240;
const MAX_LONE_FOLDERS = 8;
/** A folder with so few entries, such as `src`, says little by itself, so its own folders may be opened too. */
const FEW_ENTRIES = 3;

const isHidden = (name: string): boolean => name.startsWith(".");

/** Folders first and hidden names last, which is the order in which they are missed if the list is cut. */
function entriesIn(tree: Tree, folder: string): { path: string; label: string; opens: boolean }[] {
  const names = tree.names(folder).sort();
  const isFolder = (name: string): boolean => tree.get(pathIn(folder, name))?.kind === "folder";
  const ranks = Object.groupBy(names, (name) => (isHidden(name) ? "hidden" : isFolder(name) ? "folder" : "file"));
  const { folder: folders = [], file: files = [], hidden = [] } = ranks;
  return [...folders, ...files, ...hidden].slice(0, TOP_CHARS).map((name) => ({
    path: pathIn(folder, name),
    label: asName(isFolder(name) ? `${name}/` : name),
    opens: isFolder(name) && !isHidden(name),
  }));
}

/** `root`, and then each folder that is all that the one before holds. */
export function loneFolders(tree: Tree, root: string): string[] {
  const folders = [root];
  for (let at = root; folders.length <= MAX_LONE_FOLDERS; folders.push(at)) {
    const [name, ...others] = tree.names(at);
    if (name === undefined || others.length > 0 || name === ".git") break;
    at = pathIn(at, name);
    if (tree.get(at)?.kind !== "folder") break;
  }
  return folders;
}

/** `root` is the project's folder. One that is shown without braces was not looked into. */
export function drawTop(tree: Tree, root: string): string {
  const above = root.split("/").map((_, depth, names) => names.slice(0, depth).join("/"));
  const open = new Map([...above, ...loneFolders(tree, root)].map((folder) => [folder, entriesIn(tree, folder)]));
  function draw(folder: string): string {
    const entries = open.get(folder) ?? [];
    const items = entries.map(({ path, label }) => (open.has(path) ? `${label}{${draw(path)}}` : label));
    const within = items.join("").length - entries.map(({ label }) => label).join("").length;
    return listSome(items, TOP_CHARS + within, tree.names(folder).length);
  }
  let room = Math.min(DEEP_CHARS, TOP_CHARS - draw("").length);
  for (let level = [...open.values()].flat(); level.length > 0; ) {
    const closed = level.filter(({ path, opens }) => opens && !open.has(path) && tree.names(path).length <= room / 3);
    level = [];
    for (const path of fullestFirst(tree, closed)) {
      const inner = entriesIn(tree, path);
      const cost = inner.map(({ label }) => label).join(", ").length + 2;
      if (cost > room) continue;
      room -= cost;
      open.set(path, inner);
      if (inner.length <= FEW_ENTRIES) level.push(...inner);
    }
  }
  return draw("");
}

/** By what lies up to two levels below, since the work is likely to be where most of the files are. */
function fullestFirst(tree: Tree, folders: { path: string }[]): string[] {
  const weigh = (path: string): number =>
    tree.names(path).reduce((sum, name) => sum + 1 + tree.names(pathIn(path, name)).length, 0);
  const weighed = folders.map(({ path }) => ({ path, weight: weigh(path) }));
  return weighed.sort((a, b) => b.weight - a.weight).map(({ path }) => path);
}
