// A task's stored files for a unit test, with no bus.
import { hash } from "node:crypto";
import { NOTHING_UNSTORED } from "./entries.ts";
import { DEFAULT_FILE_MODE, DEFAULT_FOLDER_MODE, type TreeNode } from "./nodes.ts";
import { StoredFiles } from "./stored-files.ts";
import { Tree } from "./tree.ts";

/** `null` is an empty folder. `sent` are the paths that a person named. */
export function storedFilesOf(
  files: Record<string, string | Buffer | { link: string } | null>,
  sent = [""],
): StoredFiles {
  const [tree, chunks] = [new Tree(), new Map<string, Buffer>()];
  function nodeOf(content: (typeof files)[string]): TreeNode {
    if (content === null) return { kind: "folder", mode: DEFAULT_FOLDER_MODE };
    if (typeof content === "object" && "link" in content) return { kind: "link", target: content.link };
    const [bytes, digest] = [Buffer.from(content), hash("sha256", content)];
    chunks.set(digest, bytes);
    return { kind: "file", mode: DEFAULT_FILE_MODE, size: bytes.length, digest, chunks: [digest] };
  }
  tree.apply(Object.entries(files).map(([path, content]) => [path, nodeOf(content)]));
  const workspace = { initial: tree, current: tree, unstored: NOTHING_UNSTORED, sent };
  return new StoredFiles(workspace, { getChunk: async (name) => chunks.get(name) ?? Buffer.of() });
}
