// The journal of a task's review, and its fold. It goes when the task is deleted.
import { type Bus, entriesOf, type TaskKey } from "@cuebus/actors";
import { Usage } from "@cuebus/protocol";
import { addUsage, noSpending, REVIEW_ACTOR, type Spending, taskOf } from "@cuebus/task";
import { z } from "zod";
import { Proposal } from "./memory.ts";

export const ReviewEntry = z.discriminatedUnion("type", [
  /** The model has answered, and has to be paid. With no `proposals`, its answer could not be used. */
  z.object({ type: z.literal("replied"), model: z.string(), usage: Usage, proposals: z.array(Proposal).optional() }),
  /** With no `retryAt`, the review is over. */
  z.object({ type: z.literal("failed"), text: z.string(), retryAt: z.number().optional() }),
  /** The proposals are among the tenant's memories. */
  z.object({ type: z.literal("stored") }),
]);
export type ReviewEntry = z.infer<typeof ReviewEntry>;

export interface Review {
  state: "pending" | "completed" | "failed";
  model: string | undefined;
  spending: Spending;
  replies: number;
  failures: number;
  /** Of the last attempt, if it failed. */
  error: string | undefined;
  proposals: Proposal[] | undefined;
}

export function emptyReview(): Review {
  return {
    state: "pending",
    model: undefined,
    spending: noSpending(),
    replies: 0,
    failures: 0,
    error: undefined,
    proposals: undefined,
  };
}

export function applyReviewEntry(review: Review, entry: ReviewEntry): void {
  switch (entry.type) {
    case "replied":
      Object.assign(review, { model: entry.model, proposals: entry.proposals, error: undefined });
      review.replies++;
      addUsage(review.spending, entry.usage);
      break;
    case "failed":
      review.failures++;
      review.error = entry.text;
      if (entry.retryAt === undefined) review.state = "failed";
      break;
    case "stored":
      review.state = "completed";
      break;
  }
}

export async function readReview(bus: Bus, key: TaskKey): Promise<Review> {
  const review = emptyReview();
  for await (const record of bus.journals.read({ ...taskOf(key), actor: REVIEW_ACTOR })) {
    for (const entry of entriesOf(record, ReviewEntry)) applyReviewEntry(review, entry);
  }
  return review;
}
