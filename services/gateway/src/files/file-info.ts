import * as api from "@cuebus/protocol/api";
import { bytesOfName, type Difference, type TreeNode } from "@cuebus/workspace";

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
    rawPath: rawPathOf(path),
    kind: FILE_KINDS[node.kind],
    sizeBytes: node.kind === "file" ? node.size : 0,
    mode: node.kind === "link" ? undefined : node.mode,
    linkTarget: node.kind === "link" ? node.target : "",
    change: CHANGES[change],
  };
}

export const rawPathOf = (path: string): Buffer => (path.isWellFormed() ? Buffer.alloc(0) : bytesOfName(path));
