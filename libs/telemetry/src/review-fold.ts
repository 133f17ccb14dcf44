import { ReviewEntry } from "@cuebus/memory";
import type { Fold } from "./facts.ts";

/** A review comes after its task has ended, and is paid for all the same. Its start is not journaled. */
export const foldReview: Fold = (value, { at, sequence }) => {
  const entry = ReviewEntry.safeParse(value).data;
  if (entry?.type !== "replied") return [];
  return [{ kind: "review", serial: sequence, model: entry.model, usage: entry.usage, start: at, end: at }];
};
