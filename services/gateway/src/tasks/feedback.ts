import type { Bus, Table, TaskKey } from "@cuebus/actors";
import type * as api from "@cuebus/protocol/api";
import { CuebusError } from "@cuebus/system";
import type { TaskView } from "@cuebus/task";
import { z } from "zod";
import { MAX_COMMENT_CHARS } from "../rpc/limits.ts";
import { checked } from "../rpc/validate.ts";

const StoredFeedback = z.object({ rating: z.int(), comment: z.string(), at: z.number() });
export type StoredFeedback = z.infer<typeof StoredFeedback>;

const Rating = z.int().min(1, "must be from 1 to 5").max(5, "must be from 1 to 5");
const Comment = z.string().max(MAX_COMMENT_CHARS, `must be at most ${MAX_COMMENT_CHARS} characters`);

/** By task id. */
export function feedbackTable(bus: Bus, tenant: string): Table<StoredFeedback> {
  return bus.table("feedback", tenant, StoredFeedback);
}

export function feedbackOf({ rating, comment, at }: StoredFeedback): api.Feedback {
  return { rating, comment, updateTime: new Date(at) };
}

export async function readFeedback(bus: Bus, key: TaskKey): Promise<api.Feedback | undefined> {
  const stored = await feedbackTable(bus, key.tenant).get(key.task);
  return stored && feedbackOf(stored);
}

export async function writeFeedback(
  bus: Bus,
  key: TaskKey,
  view: TaskView,
  request: api.SetFeedbackRequest,
): Promise<void> {
  const rating = checked("rating", Rating, request.rating);
  const comment = checked("comment", Comment, request.comment);
  if (!view.status.outcome) {
    throw new CuebusError("conflict", "TASK_NOT_FINISHED", "A task can be rated only once it has ended.");
  }
  await feedbackTable(bus, key.tenant).update(key.task, () => ({ rating, comment, at: Date.now() }));
}
