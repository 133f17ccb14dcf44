// An agent with no shell stores its files of `../context` itself. They join the workspace only once a sandbox service has
// heard of them, which may be after the task's end, or never.
import type { Bus, TaskKey } from "@cuebus/actors";
import { OwnFile } from "@cuebus/protocol";
import { z } from "zod";
import { DEFAULT_FILE_MODE, type FileNode } from "./nodes.ts";
import { CONTEXT_FOLDER } from "./paths.ts";
import type { TreeEntry } from "./tree.ts";

const Kept = z.object({ type: z.literal("kept"), files: z.array(OwnFile) });

export function entryOfOwnFile({ name, ...content }: OwnFile): TreeEntry & { node: FileNode } {
  return { path: `${CONTEXT_FOLDER}/${name}`, node: { kind: "file", mode: DEFAULT_FILE_MODE, ...content } };
}

/** For a path that the workspace lacks. It reads all the task's journals. */
export async function findOwnFile(
  bus: Bus,
  { tenant, thread, task }: TaskKey,
  path: string,
): Promise<FileNode | undefined> {
  if (!path.startsWith(`${CONTEXT_FOLDER}/`)) return undefined;
  let found: FileNode | undefined;
  for await (const { step } of bus.journals.read({ tenant, thread, task })) {
    const files = (step?.entries ?? []).flatMap((entry) => Kept.safeParse(entry).data?.files ?? []);
    found = files.map(entryOfOwnFile).find((entry) => entry.path === path)?.node ?? found;
  }
  return found;
}
