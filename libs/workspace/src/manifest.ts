import type { BlobRef, Blobs } from "@cuebus/actors";
import { z } from "zod";
import { Changes } from "./nodes.ts";

/** See `FileSource` of the API. */
export const Source = z.object({ path: z.string(), place: z.string(), exclude: z.array(z.string()) });
export type Source = z.infer<typeof Source>;

/** See `Repository` of the API. */
export const Repository = z.object({
  path: z.string(),
  subfolder: z.string(),
  commit: z.string(),
  ignoreRules: z.string(),
});
export type Repository = z.infer<typeof Repository>;

/** The files that came with a task. Its lists are those in force, with what earlier uploads left standing. */
export const Manifest = z.object({
  version: z.literal(1),
  /** Laid over the earlier task's files. */
  changes: Changes,
  /** Of a merged follow-up: how the sender's files differ from what they sent before. Otherwise, that is `changes`. */
  sent: Changes.optional(),
  /** Of a merged follow-up: paths whose earlier versions no longer count, as the sender's own has now been merged in. */
  settled: z.array(z.string()).optional(),
  sources: z.array(Source).optional(),
  repositories: z.array(Repository).optional(),
  stayed: z.array(z.string()).optional(),
});
export type Manifest = z.infer<typeof Manifest>;

export const writeManifest = (blobs: Pick<Blobs, "put">, manifest: Manifest): Promise<BlobRef> =>
  blobs.put(Buffer.from(JSON.stringify(manifest)));

export const readManifest = async (blobs: Pick<Blobs, "get">, stored: BlobRef): Promise<Manifest> =>
  Manifest.parse(JSON.parse((await blobs.get(stored)).toString()));
