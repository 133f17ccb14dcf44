import {
  type Changes,
  CONTEXT,
  type ContentWriter,
  FolderNode,
  LinkNode,
  Mode,
  rootOf,
  StoredPath,
  sameNode,
  type Tree,
  type TreeNode,
} from "@cuebus/workspace";
import { z } from "zod";
import type { Channel } from "./channel.ts";

export const MAX_ENTRIES = 500_000;

const path = StoredPath.refine((text) => rootOf(text) !== CONTEXT);
const piece = { more: z.boolean(), body: z.instanceof(Buffer) };
const paths = z.array(z.string().transform((text) => text.slice(0, 500).toWellFormed())).max(500);

export const Limit = z.enum(["time", "output", "memory", "processes", "disk"]);
export type Limit = z.infer<typeof Limit>;

const Report = z.object({
  type: z.literal("done"),
  processes: z.boolean(),
  temporary: z.boolean(),
  home: z.boolean(),
  /** Folders that are not stored, and what is no file, folder or link. */
  unstored: paths,
  /** What is past a limit. */
  refused: paths,
  /** The limits that have ended background processes. */
  ended: z.array(Limit).max(Limit.options.length),
});
export type Report = z.infer<typeof Report>;

const Piece = z.object({ type: z.literal("piece"), ...piece });
const Found = z.discriminatedUnion("type", [
  z.object({ type: z.literal("removed"), path }),
  z.object({ type: z.literal("folder"), path, mode: FolderNode.shape.mode }),
  z.object({ type: z.literal("link"), path, target: LinkNode.shape.target }),
  z.object({ type: z.literal("file"), path, mode: Mode, modifiedMs: z.int(), ...piece }),
  Report,
]);

export interface SnapshotOptions {
  /** As last stored. */
  tree: Tree;
  writer: ContentWriter;
  maxBytes: number;
}

/** Gives the changed files' bytes to `writer`, and applies the changes to `tree`. */
export async function takeSnapshot(
  channel: Channel,
  options: SnapshotOptions,
): Promise<{ changes: Changes; report: Report }> {
  const { tree, writer, maxBytes } = options;
  const frames = channel.stream({ op: "snapshot" });
  const changes: Changes = [];
  let [bytes, count] = [0, 0];

  // The supervisor may look twice, and keeps within the limits each time.
  async function next<T>(schema: z.ZodType<T>): Promise<T> {
    const { value } = await frames.next();
    bytes += value?.body.length ?? 0;
    if (bytes > 2 * maxBytes || ++count > 4 * MAX_ENTRIES) throw channel.distrust();
    return channel.check(schema, value);
  }

  async function* contentFrom(first: { more: boolean; body: Buffer }): AsyncGenerator<Buffer> {
    for (let frame = first; ; frame = await next(Piece)) {
      yield frame.body;
      if (!frame.more) return;
    }
  }

  async function nodeOf(found: Exclude<z.infer<typeof Found>, Report>, old?: TreeNode): Promise<TreeNode | null> {
    if (found.type === "removed") return null;
    if (found.type === "folder") return { kind: "folder", mode: found.mode };
    if (found.type === "link") return { kind: "link", target: found.target };
    const content = await writer.add(contentFrom(found), old?.kind === "file" ? old : undefined);
    return { kind: "file", mode: found.mode, modifiedMs: found.modifiedMs, ...content };
  }

  try {
    for (;;) {
      const found = await next(Found);
      if (found.type === "done") return { changes, report: found };
      const old = tree.get(found.path);
      const node = await nodeOf(found, old);
      if (old && node && sameNode(old, node) && timeOf(old) === timeOf(node)) continue;
      changes.push([found.path, node]);
      tree.apply([[found.path, node]]);
    }
  } finally {
    await frames.return(undefined);
  }
}

const timeOf = (node: TreeNode): number | undefined => (node.kind === "file" ? node.modifiedMs : undefined);
