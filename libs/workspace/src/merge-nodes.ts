// The job that merges a follow-up's files. It knows them as nodes, and asks for their bytes.
import { lastTakenIn, type Merged, merge, type Sides, type Version } from "@cuebus/checkout";
import type { FileNode, TreeNode } from "./nodes.ts";
import { bytesOfName } from "./paths.ts";

type Node = TreeNode | undefined;
type Stored = Version & { node: TreeNode };

export interface PathToMerge {
  /** The versions that the person's folder may have taken in, oldest first. */
  bases: Node[];
  target: Node;
  incoming: Node;
}

/** What a path is to hold: a node that is stored, or new text. */
export type Result = TreeNode | { kind: "text"; bytes: Buffer; mode: number } | null;

export interface MergedNodes {
  changes: { path: string; result: Result; isNew: boolean }[];
  /** The person's version wins, or else the text has both, with markers. */
  conflicts: { path: string; result: Result; target: Node }[];
}

export async function mergeNodes(
  paths: Map<string, PathToMerge>,
  read: (node: FileNode) => Promise<Buffer>,
): Promise<MergedNodes> {
  function versionOf(node: Node): Stored | undefined {
    if (node?.kind === "file") return { ...node, node, read: () => read(node) };
    if (node?.kind !== "link") return undefined;
    const target = bytesOfName(node.target);
    return { kind: "link", mode: 0, size: target.length, digest: node.target, node, read: async () => target };
  }

  const sides = new Map<string, Sides<Stored>>();
  for (const [path, nodes] of paths) {
    const [target, incoming] = [nodes.target, nodes.incoming].map(versionOf);
    sides.set(path, { base: await lastTakenIn(nodes.bases.map(versionOf), incoming), target, incoming });
  }
  const { changes, conflicts } = await merge(sides);
  return {
    changes: Array.from(changes, ([path, merged]) => ({
      path,
      result: resultOf(merged),
      isNew: !sides.get(path)?.target,
    })),
    conflicts: Array.from(conflicts, ([path, { target, incoming, marked }]) => ({
      path,
      result: resultOf(incoming && { content: marked ?? incoming, mode: incoming.mode }),
      target: target?.node,
    })),
  };
}

function resultOf(merged: Merged<Stored> | undefined): Result {
  if (!merged) return null;
  const { content, mode } = merged;
  if (Buffer.isBuffer(content)) return { kind: "text", bytes: content, mode };
  return content.node.kind === "file" ? { ...content.node, mode } : content.node;
}
