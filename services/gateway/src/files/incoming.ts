// Takes the stream of CreateTaskWithFiles apart.
import * as api from "@cuebus/protocol/api";
import type { Bytes, UploadEntry } from "@cuebus/workspace";
import { fromEnum, invalid, quote } from "../rpc/validate.ts";
import { FILE_KINDS } from "./file-info.ts";

export interface IncomingFile {
  entry: UploadEntry;
  /** Read it to its end before asking for the next file. */
  content: Bytes;
}

const outOfOrder = (): Error =>
  invalid(
    "UPLOAD_OUT_OF_ORDER",
    "Send `task` first and once; then, for each entry, `file` and its `data`; last `done`.",
  );

export async function splitUpload(
  stream: AsyncIterable<api.CreateTaskWithFilesRequest>,
): Promise<{ request: api.CreateTaskRequest; files: AsyncIterable<IncomingFile> }> {
  const items = stream[Symbol.asyncIterator]();
  let next = await items.next();
  const current = (): api.CreateTaskWithFilesRequest["item"] => (next.done ? undefined : next.value.item);
  const first = current();
  if (first?.$case !== "task") throw outOfOrder();

  async function* contentOf({ path, sizeBytes, kind }: api.FileInfo): AsyncGenerator<Uint8Array> {
    let received = 0;
    for (;;) {
      next = await items.next();
      const item = current();
      if (item?.$case !== "data") break;
      received += item.value.length;
      yield item.value;
    }
    const isFile = kind !== api.FileKind.FILE_KIND_FOLDER && kind !== api.FileKind.FILE_KIND_LINK;
    if (isFile && sizeBytes > 0 && received !== sizeBytes) {
      throw invalid("UPLOAD_INCOMPLETE", `${quote(path)} was said to have ${sizeBytes} bytes, and ${received} came.`);
    }
  }

  async function* files(): AsyncGenerator<IncomingFile> {
    next = await items.next();
    while (!next.done) {
      const item = current();
      if (item?.$case === "done" && item.value) return;
      if (item?.$case !== "file") throw outOfOrder();
      const { path, kind, mode, linkTarget } = item.value;
      const entry = { path, kind: fromEnum("file.kind", FILE_KINDS, kind) ?? "file", mode, linkTarget };
      yield { entry, content: contentOf(item.value) };
    }
    throw invalid("UPLOAD_INCOMPLETE", "The upload ended without `done`, so it may not be whole.");
  }
  return { request: first.value, files: files() };
}
