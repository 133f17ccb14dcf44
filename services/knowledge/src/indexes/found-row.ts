import type { Match } from "./search-index.ts";

/** A passage as either database returns it. */
export interface FoundRow {
  document: string;
  ordinal: number;
  section: string;
  page: number | null;
  text: string;
  score: number;
}

export function matchOf({ document, ordinal, section, page, text, score }: FoundRow): Match {
  return { documentId: document, ordinal, section, ...(page !== null && { page }), text, score };
}
