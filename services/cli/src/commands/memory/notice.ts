import { allPages, type CuebusClient } from "@cuebus/client/source";
import { type Memory, MemoryServiceService, MemoryState, type Task, TaskState } from "@cuebus/protocol/api";
import type { Cli } from "../../cli.ts";
import { plural } from "../../display/figures.ts";
import { describeCost, describeMemory, HOW_TO_DECIDE, HOW_TO_REVIEW, type MemoryClient } from "./display.ts";

const SHOWN = 3;
const PATIENCE_MS = 1_000;

export async function pendingProposals(
  memories: MemoryClient,
  user = "",
  signal = AbortSignal.timeout(PATIENCE_MS),
): Promise<{ pending: Memory[]; unfinished: number }> {
  let unfinished = 0;
  const pages = allPages(
    (pageToken) => memories.listMemories({ state: MemoryState.MEMORY_STATE_PENDING, user, pageToken }, { signal }),
    (page) => {
      unfinished = page.unfinishedReviews;
      return page.memories;
    },
  );
  return { pending: await Array.fromAsync(pages), unfinished };
}

/**
 * After `run`: the proposals that are pending by now or, after a task that has no review, those of its own agents. It waits
 * for no review. A stack that ends with the command leaves those that are due, and this says so. It never fails the command.
 */
export async function noticeProposals({ out, isServed }: Cli, client: CuebusClient, task: Task): Promise<void> {
  const memories = client.service(MemoryServiceService);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const isReviewed = task.config?.review !== false && task.status?.state === TaskState.TASK_STATE_COMPLETED;
  try {
    const { pending, unfinished } = await pendingProposals(memories, task.config?.user, signal);
    const shown = pending.filter(
      ({ taskId }, index) => taskId === task.id || (isReviewed && index >= pending.length - SHOWN),
    );
    if (shown.length > 0) out.note("Proposed for the agents to remember:", "bold");
    for (const [taskId, proposals] of Map.groupBy(shown, (memory) => memory.taskId)) {
      for (const memory of proposals) out.note(describeMemory(memory));
      if (proposals.every(({ byAgent }) => byAgent)) continue;
      const { review } = await memories.getReview({ taskId }, { signal }).catch(() => ({ review: undefined }));
      if (review?.usage) out.note(`    from the review of task ${taskId}: ${describeCost(review)}`, "dim");
    }
    if (shown.length > 0) out.note(HOW_TO_DECIDE, "dim");
    if (!isReviewed) return;
    if (pending.length > shown.length)
      out.note(`${plural(pending.length, "proposal")} in all: cuebus memory list --pending`, "dim");
    if (unfinished > 0 && !isServed) {
      out.note(`The memory review of ${plural(unfinished, "task")} is due. ${HOW_TO_REVIEW}`, "dim");
    }
  } catch {
    // The answer is out, and the proposals keep.
  }
}
