// The stored form of files, folders and links, and of changes to them.
import { z } from "zod";
import { linkFault, pathFault } from "./paths.ts";

export const StoredPath = z.string().refine((path) => !pathFault(path), "Not a path within the task's folders");
export const Mode = z.int().min(0).max(0o777);

/** `size` bytes of the chunks, from `offset` in the first. Small files share a chunk. */
export const Content = z.object({
  size: z.int().nonnegative(),
  /** Equal for equal bytes, however they are packed. */
  digest: z.string(),
  chunks: z.array(z.string()),
  offset: z.int().nonnegative().optional(),
});
export type Content = z.infer<typeof Content>;

export const FileNode = Content.extend({ kind: z.literal("file"), mode: Mode, modifiedMs: z.int().optional() });
export type FileNode = z.infer<typeof FileNode>;

export const FolderNode = z.object({ kind: z.literal("folder"), mode: Mode });
export const LinkNode = z.object({ kind: z.literal("link"), target: z.string().refine((text) => !linkFault(text)) });

export const TreeNode = z.discriminatedUnion("kind", [FileNode, FolderNode, LinkNode]);
export type TreeNode = z.infer<typeof TreeNode>;

/** Applied in order. `null` removes a path with all that lies under it. */
export const Changes = z.array(z.tuple([StoredPath, TreeNode.nullable()]));
export type Changes = z.infer<typeof Changes>;

export const DEFAULT_FILE_MODE = 0o644;
export const DEFAULT_FOLDER_MODE = 0o755;

export const sameContent = (a: Content, b: Content): boolean => a.size === b.size && a.digest === b.digest;

/** By kind, content, mode and link target. Times do not count. */
export function sameNode(a: TreeNode, b: TreeNode): boolean {
  if (a.kind === "link") return b.kind === "link" && a.target === b.target;
  if (a.kind === "folder") return b.kind === "folder" && a.mode === b.mode;
  return b.kind === "file" && a.mode === b.mode && sameContent(a, b);
}

/** Whether two paths hold the same, as far as a person's folder goes: a folder's mode does not travel back. */
export const sameResult = (a: TreeNode | undefined, b: TreeNode | undefined): boolean =>
  a && b ? sameNode(a, b) || (a.kind === "folder" && b.kind === "folder") : a === b;
