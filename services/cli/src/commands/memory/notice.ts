import { allPages, type CuebusClient } from "@cuebus/client/source";
import { MemoryServiceService, MemoryState } from "@cuebus/protocol/api";
import type { Cli } from "../../cli.ts";
import { plural } from "../../display/figures.ts";
import { describeCost, describeMemory, HOW_TO_DECIDE, HOW_TO_REVIEW } from "./display.ts";

const SHOWN = 3;
const PATIENCE_MS = 1_000;

/**
 * After `run`: the proposals that are pending by now. It waits for no review. A stack that ends with the command leaves
 * those that are due, and this says so. It never fails the command.
 */
export async function noticeProposals({ out, isServed }: Cli, client: CuebusClient, user = ""): Promise<void> {
  const memories = client.service(MemoryServiceService);
  const options = { signal: AbortSignal.timeout(PATIENCE_MS) };
  let unfinished = 0;
  try {
    const pages = allPages(
      (pageToken) => memories.listMemories({ state: MemoryState.MEMORY_STATE_PENDING, user, pageToken }, options),
      (page) => {
        unfinished = page.unfinishedReviews;
        return page.memories;
      },
    );
    const pending = await Array.fromAsync(pages);
    const shown = pending.slice(-SHOWN);
    if (shown.length > 0) out.note("Proposed for the agents to remember:", "bold");
    for (const [taskId, proposals] of Map.groupBy(shown, (memory) => memory.taskId)) {
      for (const memory of proposals) out.note(describeMemory(memory));
      const { review } = await memories.getReview({ taskId }, options).catch(() => ({ review: undefined }));
      if (review?.usage) out.note(`    from the review of task ${taskId}: ${describeCost(review)}`, "dim");
    }
    if (shown.length > 0) out.note(HOW_TO_DECIDE, "dim");
    if (pending.length > SHOWN)
      out.note(`${plural(pending.length, "proposal")} in all: cuebus memory list --pending`, "dim");
    if (unfinished > 0 && !isServed) {
      out.note(`The memory review of ${plural(unfinished, "task")} is due. ${HOW_TO_REVIEW}`, "dim");
    }
  } catch {
    // The answer is out, and the proposals keep.
  }
}
