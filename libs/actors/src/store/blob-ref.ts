// Apart from the store, so that pure code can name it.
import { z } from "zod";

/** Bytes in a blob store: the hashes of their chunks, in order. */
export const BlobRef = z.object({ size: z.int().nonnegative(), chunks: z.array(z.string()) });
export type BlobRef = z.infer<typeof BlobRef>;
