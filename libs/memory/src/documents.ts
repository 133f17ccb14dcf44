// The stored documents. Every index is a projection of these rows and of the blobs that they point at.
import { hash } from "node:crypto";
import type { Bus, Table, TableRows } from "@cuebus/actors";
import { BlobRef } from "@cuebus/actors";
import { CuebusError } from "@cuebus/system";
import { z } from "zod";

export const MAX_DOCUMENT_BYTES = 100 * 2 ** 20;
export const MAX_SOURCE_CHARS = 4_096;

export const DocumentId = z.string().regex(/^[0-9a-f]{16}$/);

export const Passage = z.object({
  /** The headings above it. */
  section: z.string(),
  /** Or the slide. */
  page: z.int().positive().optional(),
  text: z.string(),
});
export type Passage = z.infer<typeof Passage>;

/** Blobs under an owner of their own, so that they can be freed alone. */
const Content = z.object({ owner: z.string(), blob: BlobRef });
export type Content = z.infer<typeof Content>;

export const Document = z.object({
  id: DocumentId,
  source: z.string(),
  title: z.string(),
  mediaType: z.string(),
  /** The version of the reader that made its passages, and the media type that the caller stated. */
  reader: z.string().optional(),
  size: z.int(),
  sha256: z.string(),
  passageCount: z.int(),
  updatedAt: z.number(),
  /** What its reader found amiss. */
  notice: z.string().optional(),
  /** A JSON array of `Passage`. */
  passages: Content,
  /** One for each passage, as 32-bit floats. `space` names the model's version: only its vectors can be compared. */
  vectors: Content.extend({ space: z.string(), model: z.string() }).optional(),
});
export type Document = z.infer<typeof Document>;

/** A removed document leaves an empty row, so that whoever reads only the new rows learns of it. */
export const DocumentRow = z.object({ document: Document.optional() });
export type DocumentRow = z.infer<typeof DocumentRow>;

export function documentTooLarge(source: string): CuebusError {
  return new CuebusError(
    "too_large",
    "DOCUMENT_TOO_LARGE",
    `${source} is larger than ${MAX_DOCUMENT_BYTES / 2 ** 20} MiB.`,
  );
}

export function documentTable(bus: Bus, tenant: string): Table<DocumentRow> {
  return bus.table("documents", tenant, DocumentRow);
}

export const everyDocument = (bus: Bus): TableRows<DocumentRow> => bus.everyTenant("documents", DocumentRow);

/** macOS and Linux compose the same accented name differently. */
export function documentIdOf(source: string): string {
  return hash("sha256", source.normalize("NFC")).slice(0, 16);
}

export async function listDocuments(bus: Bus, tenant: string): Promise<Document[]> {
  const latest = new Map<string, Document | undefined>();
  for await (const { key, value } of documentTable(bus, tenant).rows()) latest.set(key, value.document);
  return [...latest.values()].filter((document) => document !== undefined);
}
