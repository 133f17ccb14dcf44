// What of a workspace may go to an agent in another program.
import { posix } from "node:path";
import { isGitsOwn } from "@cuebus/checkout";
import type { FileNode } from "./nodes.ts";
import type { Tree } from "./tree.ts";

/** Where commands see it. */
const WORKSPACE = "/task/workspace";

/** A path as a model writes it, in the form in which it is stored. */
export const storedPath = (given: string): string => posix.relative(WORKSPACE, posix.resolve(WORKSPACE, given));

/** The files at and under stored paths, each once. No link is followed or given, and nothing in `.git`. */
export function namedFiles(tree: Tree, paths: string[]): { path: string; node: FileNode }[] {
  const files = new Map<string, FileNode>();
  for (const named of new Set(paths)) {
    for (const { path, node } of tree.list(named)) if (node.kind === "file" && !isGitsOwn(path)) files.set(path, node);
  }
  return [...files].map(([path, node]) => ({ path, node }));
}
