import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import { createContext } from "preact";
import { readContent } from "../api/http.ts";
import { MAX_SHOWN_BYTES } from "../ui/long-text.tsx";
import { formatOf } from "./text.ts";

const MAX_BYTES: Partial<Record<string, number>> = { picture: 20_000_000, table: 10_000_000, svg: 2_000_000 };

/** As much of a file as its kind is shown. */
export interface TaskFile {
  blob: Blob;
  /** Of all but pictures made of pixels. */
  text: string | undefined;
  isWhole: boolean;
}

/** Changes whenever the task's files may have. */
export const FilesRevision = createContext("");

/** As UTF-8, unless a byte order mark says otherwise. */
export const decode = async (blob: Blob): Promise<string> => legacyHookDecode(new Uint8Array(await blob.arrayBuffer()));

/** If the text is that of `last`, so is the result, and nothing is drawn again. */
export async function readFile(taskId: string, path: string, signal: AbortSignal, last?: TaskFile): Promise<TaskFile> {
  const format = formatOf(path);
  const maxBytes = MAX_BYTES[format] ?? MAX_SHOWN_BYTES;
  const { blob, isWhole } = await readContent(taskId, { file: path }, { signal, maxBytes });
  const text = format === "picture" ? undefined : await decode(blob);
  return text !== undefined && text === last?.text && isWhole === last.isWhole ? last : { blob, text, isWhole };
}
