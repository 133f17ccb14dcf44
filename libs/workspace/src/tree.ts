import { pathIn } from "@cuebus/checkout";
import { type Changes, DEFAULT_FOLDER_MODE, sameNode, type TreeNode } from "./nodes.ts";
import { namesOf, type Root, rootOf } from "./paths.ts";

interface Slot {
  node: TreeNode;
  children?: Map<string, Slot>;
}

export interface TreeEntry {
  path: string;
  node: TreeNode;
}

export interface Difference extends TreeEntry {
  change: "unchanged" | "added" | "modified" | "deleted";
  /** What stood at the path before. `node` is what stands there now or, if it was deleted, the same as this. */
  before: TreeNode | undefined;
}

const PLAIN_FOLDER: TreeNode = { kind: "folder", mode: DEFAULT_FOLDER_MODE };

/** A task's three folders. Whatever changes it is given, all that lies above an entry is a folder. */
export class Tree {
  readonly #roots: Record<Root, Slot> = {
    "": { node: PLAIN_FOLDER },
    "../notes": { node: PLAIN_FOLDER },
    "../context": { node: PLAIN_FOLDER },
  };

  /** Links are never followed. "", "../notes" and "../context" are always folders. */
  get(path: string): TreeNode | undefined {
    return this.#find(path)?.node;
  }

  /** What a folder holds. */
  names(path: string): string[] {
    return [...(this.#find(path)?.children?.keys() ?? [])];
  }

  apply(changes: Changes): void {
    for (const [path, node] of changes) {
      if (node) this.#set(path, node);
      else this.#delete(path);
    }
  }

  /**
   * The entry at a path and all under it, by name, each folder before what it holds.
   * The three folders are not entries themselves, and the default lists the workspace alone.
   */
  *list(path = ""): Generator<TreeEntry> {
    for (const entry of this.compare(new Tree(), path)) yield { path: entry.path, node: entry.node };
  }

  /** Like `list`, with what `before` had and this has not, and how each entry differs. */
  compare(before: Tree, path = ""): Generator<Difference> {
    return compareSlots(path, before.#find(path), this.#find(path));
  }

  clone(): Tree {
    const copy = new Tree();
    for (const [root, slot] of Object.entries(this.#roots)) copy.#roots[rootOf(root)] = cloneSlot(slot);
    return copy;
  }

  #find(path: string, names = namesOf(path)): Slot | undefined {
    return names.reduce<Slot | undefined>((slot, name) => slot?.children?.get(name), this.#roots[rootOf(path)]);
  }

  #set(path: string, node: TreeNode): void {
    let slot = this.#roots[rootOf(path)];
    for (const name of namesOf(path)) {
      if (slot.node.kind !== "folder") slot.node = PLAIN_FOLDER;
      slot.children ??= new Map();
      const child = slot.children.get(name) ?? { node: PLAIN_FOLDER };
      slot.children.set(name, child);
      slot = child;
    }
    slot.node = node;
    if (node.kind !== "folder") slot.children?.clear();
  }

  #delete(path: string): void {
    const names = namesOf(path);
    this.#find(path, names.slice(0, -1))?.children?.delete(names.at(-1) ?? "");
  }
}

function cloneSlot({ node, children }: Slot): Slot {
  if (!children) return { node };
  return { node, children: new Map(children.entries().map(([name, child]) => [name, cloneSlot(child)])) };
}

function* compareSlots(path: string, old: Slot | undefined, now: Slot | undefined): Generator<Difference> {
  const node = (now ?? old)?.node;
  if (!node) return;
  if (path !== rootOf(path)) {
    const change = !old ? "added" : !now ? "deleted" : sameNode(old.node, node) ? "unchanged" : "modified";
    yield { path, node, change, before: old?.node };
  }
  if (!old?.children && !now?.children) return;
  const names = new Set([...(old?.children?.keys() ?? []), ...(now?.children?.keys() ?? [])]);
  for (const name of [...names].sort()) {
    yield* compareSlots(pathIn(path, name), old?.children?.get(name), now?.children?.get(name));
  }
}
