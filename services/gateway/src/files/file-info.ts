import * as api from "@cuebus/protocol/api";
import type { Difference, TreeNode } from "@cuebus/workspace";

export const FILE_KINDS: Record<TreeNode["kind"], api.FileKind> = {
  file: api.FileKind.FILE_KIND_FILE,
  folder: api.FileKind.FILE_KIND_FOLDER,
  link: api.FileKind.FILE_KIND_LINK,
};

const CHANGES: Record<Difference["change"], api.FileChange> = {
  unchanged: api.FileChange.FILE_CHANGE_UNCHANGED,
  added: api.FileChange.FILE_CHANGE_ADDED,
  modified: api.FileChange.FILE_CHANGE_MODIFIED,
  deleted: api.FileChange.FILE_CHANGE_DELETED,
};

export function fileInfoOf({ path, node, change }: Difference): api.FileInfo {
  return {
    path,
    rawPath: path.isWellFormed() ? Buffer.alloc(0) : bytesOfName(path),
    kind: FILE_KINDS[node.kind],
    sizeBytes: node.kind === "file" ? node.size : 0,
    mode: node.kind === "link" ? undefined : node.mode,
    linkTarget: node.kind === "link" ? node.target : "",
    change: CHANGES[change],
  };
}

/** A stored name as the file system has it: a lone surrogate stands for a byte that is not UTF-8. */
export function bytesOfName(name: string): Buffer {
  const pieces = name.split(/([\uDC80-\uDCFF])/u);
  return Buffer.concat(
    pieces.map((piece, index) => (index % 2 ? Buffer.of(piece.charCodeAt(0) - 0xdc00) : Buffer.from(piece))),
  );
}

/** Git's own files are no result of a task, and `git apply` refuses a patch that names them. */
export const isGitsOwn = (path: string): boolean => /(^|\/)\.git(\/|$)/i.test(path);
