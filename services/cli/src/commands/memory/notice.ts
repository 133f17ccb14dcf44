import { allPages, type CuebusClient } from "@cuebus/client/source";
import { MemoryServiceService, MemoryState } from "@cuebus/protocol/api";
import { plural } from "../../display/figures.ts";
import type { Output } from "../../output.ts";
import { describeCost, describeMemory, HOW_TO_DECIDE } from "./display.ts";

const SHOWN = 3;
const PATIENCE_MS = 1_000;

/**
 * After `run`: the proposals that are pending by now. It waits for no review, so on a stack that ends with the
 * command these are an earlier task's, whose review ran beside this one. It never fails the command.
 */
export async function noticeProposals(client: CuebusClient, out: Output, user = ""): Promise<void> {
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
    // One unfinished review is this task's own.
    const more = [
      pending.length > SHOWN && `${plural(pending.length, "proposal")} in all`,
      unfinished > 1 && `${plural(unfinished, "task")} still to be reviewed`,
    ].filter(Boolean);
    if (more.length > 0) out.note(`${more.join(", and ")}: cuebus memory list --pending`, "dim");
  } catch {
    // The answer is out, and the proposals keep.
  }
}
