// A file's bytes as passages.
import { Refusal, readDocument } from "@cuebus/documents";
import type { Passage } from "@cuebus/memory";
import { passagesOf, shorten } from "./passages.ts";

const MAX_PASSAGES = 50_000;
const REASONS = { empty: "DOCUMENT_EMPTY", unreadable: "DOCUMENT_UNREADABLE", too_long: "DOCUMENT_TOO_LONG" };

export interface Extract {
  mediaType: string;
  title: string;
  passages: Passage[];
  notice?: string;
}

/** `problem` completes a sentence that begins with the file's name. */
export type Extraction = Extract | { reason: string; problem: string };

export async function extract(bytes: Uint8Array, source: string, statedType?: string): Promise<Extraction> {
  try {
    const { mediaType, title, parts, notice } = await readDocument(bytes, source, statedType);
    const passages: Passage[] = [];
    for (const passage of passagesOf(parts)) {
      if (passages.push(passage) <= MAX_PASSAGES) continue;
      throw new Refusal(`has more than ${MAX_PASSAGES} passages. Split it.`, "too_long");
    }
    if (passages.length === 0) throw new Refusal("is empty of text.", "empty");
    return { mediaType, title: shorten(title), passages, notice };
  } catch (error) {
    if (error instanceof Refusal) return { reason: REASONS[error.kind], problem: error.message };
    throw error;
  }
}
