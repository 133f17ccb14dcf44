// Puts the files that came with an answer from outside in the workspace. No link is followed or made.
import type { Blobs } from "@cuebus/actors";
import { foldersAbove, isGitsOwn } from "@cuebus/checkout";
import type { Landing } from "@cuebus/protocol";
import { messageOf } from "@cuebus/system";
import { type Changes, ContentReader, type FileNode, NOTES_FOLDER, rootOf, type Tree } from "@cuebus/workspace";
import { z } from "zod";
import type { Channel } from "./channel.ts";
import { countEntries, MAX_ENTRIES } from "./snapshot.ts";

/** Says why not, if it did not put the file there. */
type Place = (path: string, node: FileNode) => Promise<string | undefined>;

async function land(files: Changes, place: Place): Promise<Landing> {
  const landing: Landing = { saved: [], refused: [] };
  for (const [path, node] of files) {
    if (node?.kind === "folder") continue;
    let why: string | undefined;
    if (node?.kind !== "file") why = "it is no plain file";
    else if (rootOf(path) !== "" || isGitsOwn(path)) why = "nothing may be put there";
    else why = await place(path, node);
    if (why === undefined) landing.saved.push(path.toWellFormed());
    else landing.refused.push({ path: path.toWellFormed(), why });
  }
  return landing;
}

/** With no sandbox open, the stored tree is all there is. It gets the changes too. */
export async function landInTree(files: Changes, tree: Tree, maxBytes: number): Promise<[Landing, Changes]> {
  const changes: Changes = [];
  const held = [...tree.list(), ...tree.list(NOTES_FOLDER)];
  let bytes = held.reduce((sum, { node }) => sum + (node.kind === "file" ? node.size : 0), 0);
  let entries = await countEntries(held);
  const landing = await land(files, async (path, node) => {
    const old = tree.get(path);
    const above = [...foldersAbove(path)].map((folder) => tree.get(folder)?.kind);
    if (above.some((kind) => kind && kind !== "folder")) return "it lies under a file or a link";
    if (old && old.kind !== "file") return "a folder or a link has that name";
    const [growth, added] = [node.size - (old?.size ?? 0), [...above, old].filter((found) => !found).length];
    if (bytes + growth > maxBytes || entries + added > MAX_ENTRIES) return "the workspace is full";
    [bytes, entries] = [bytes + growth, entries + added];
    changes.push([path, { ...node, mode: old?.mode ?? node.mode, modifiedMs: Date.now() }]);
    tree.apply(changes.slice(-1));
    return undefined;
  });
  return [landing, changes];
}

/** The next snapshot stores them. */
export function landInSandbox(files: Changes, channel: Channel, blobs: Blobs): Promise<Landing> {
  const reader = new ContentReader(blobs);
  return land(files, async (path, node) => {
    let offset = 0;
    for await (const piece of node.size === 0 ? [Buffer.of()] : reader.read(node)) {
      try {
        await channel.ask({ op: "place", path, mode: node.mode, offset }, z.unknown(), { body: piece });
      } catch (error) {
        return messageOf(error);
      }
      offset += piece.length;
    }
    return undefined;
  });
}
