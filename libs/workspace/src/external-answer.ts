// How an answer from outside cuebus is stored before the task's actor hears of it: what is large goes by reference.
import type { Blobs } from "@cuebus/actors";
import { isGitsOwn } from "@cuebus/checkout";
import type { ExternalAnswer } from "@cuebus/protocol";
import { CuebusError, headOf } from "@cuebus/system";
import type { Bytes } from "./content-writer.ts";
import { writeManifest } from "./manifest.ts";
import { createUpload, plainPath, type UploadEntry, type UploadLimits } from "./upload.ts";

const INLINE_CHARS = 8_000;

export interface GivenAnswer {
  text: string;
  isError?: boolean | undefined;
  files?: AsyncIterable<GivenFile> | Iterable<GivenFile> | undefined;
}

export interface GivenFile {
  entry: UploadEntry;
  content: Bytes;
}

/** `blobs` are the thread's. Throws if a file could be put in no workspace. */
export async function storeAnswer(
  blobs: Blobs,
  { text, isError, files = [] }: GivenAnswer,
  limits?: Partial<UploadLimits>,
): Promise<ExternalAnswer> {
  const upload = createUpload(blobs, limits);
  for await (const { entry, content } of files) {
    const fault = entry.kind === "link" ? "is a link" : isGitsOwn(plainPath(entry.path)) && "lies in .git";
    if (fault) {
      const path = JSON.stringify(headOf(entry.path, 200));
      throw new CuebusError("invalid", "BAD_UPLOAD_PATH", `The returned path ${path} ${fault}, which is not taken.`);
    }
    await upload.add(entry, content);
  }
  const { changes } = await upload.finish();
  return {
    outcome: isError ? "error" : "value",
    text: headOf(text, INLINE_CHARS).toWellFormed(),
    ...(text.length > INLINE_CHARS && { whole: await blobs.put(Buffer.from(text)) }),
    ...(changes.length > 0 && { files: await writeManifest(blobs, { version: 1, changes }) }),
  };
}
