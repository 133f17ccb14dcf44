import type { Bus, TaskKey } from "@cuebus/actors";
import { SANDBOX_ACTOR } from "@cuebus/protocol";
import { readSubmission } from "@cuebus/task";
import { NOTHING_UNSTORED, SandboxEntry, type Unstored } from "./entries.ts";
import { Manifest } from "./nodes.ts";
import { Tree } from "./tree.ts";

export interface Workspace {
  /** What the task started from: the earlier task's files, with the upload laid over them. */
  initial: Tree;
  current: Tree;
  /** What the sandbox that last wrote held besides. */
  unstored: Unstored;
}

/** `upToSequence` is that of one of the sandbox's own records, or 0. Without it, all that is written so far counts. */
export async function loadWorkspace(bus: Bus, task: TaskKey, upToSequence?: number): Promise<Workspace> {
  const { tree: initial, unstored } = await loadOrigin(bus, task);
  const folders = { tree: initial.clone(), unstored };
  await foldJournal(bus, task, upToSequence, folders);
  return { initial, current: folders.tree, unstored: folders.unstored };
}

interface Folders {
  tree: Tree;
  unstored: Unstored;
}

async function loadOrigin(bus: Bus, task: TaskKey): Promise<Folders> {
  const { earlier, upload } = (await readSubmission(bus, task)).workspace;
  let folders = { tree: new Tree(), unstored: NOTHING_UNSTORED };
  if (earlier) {
    const earlierTask = { ...task, task: earlier.task };
    folders = await loadOrigin(bus, earlierTask);
    await foldJournal(bus, earlierTask, earlier.sequence, folders);
  }
  if (upload) folders.tree.apply(Manifest.parse(JSON.parse((await bus.blobs(task).get(upload)).toString())).changes);
  return folders;
}

async function foldJournal(bus: Bus, task: TaskKey, upTo: number | undefined, folders: Folders): Promise<void> {
  const key = { ...task, actor: SANDBOX_ACTOR };
  for await (const { step } of upTo === undefined ? bus.journals.read(key) : bus.journals.readThrough(key, upTo)) {
    for (const stored of step?.entries ?? []) {
      const entry = SandboxEntry.parse(stored);
      if (entry.type === "changed") folders.tree.apply(entry.changes);
      if (entry.type === "unstored") folders.unstored = entry.unstored;
    }
  }
}
