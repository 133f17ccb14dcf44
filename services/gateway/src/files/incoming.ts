// Takes the stream of CreateTaskWithFiles or UploadWorkFiles apart.
import * as api from "@cuebus/protocol/api";
import {
  type Bytes,
  MAX_IGNORE_FILE_BYTES,
  plainPath,
  type Repository,
  type Source,
  type UploadEntry,
} from "@cuebus/workspace";
import { z } from "zod";
import { checked, fromEnum, invalid, limitBytes, quote } from "../rpc/validate.ts";
import { FILE_KINDS } from "./file-info.ts";

export type Incoming =
  /** Read `content` to its end before asking for the next. */
  { entry: UploadEntry; content: Bytes } | { stayed: string } | { repository: Repository };

export const Place = z.string().max(128, "must be at most 128 characters");
const Commit = z.string().regex(/^([0-9a-f]{40}([0-9a-f]{24})?)?$/, "must be the id of a commit");

/** Empty stands for the workspace. */
const folderPath = (given: string): string => given && plainPath(given);

export function readSources(sources: api.FileSource[]): Source[] {
  return sources.map(({ path, place, exclude }) => ({
    path: folderPath(path),
    place: checked("sources.place", Place, place),
    exclude,
  }));
}

function readRepository({ path, subfolder, commit, ignoreRules }: api.Repository): Repository {
  limitBytes("repository.ignore_rules", Buffer.byteLength(ignoreRules), MAX_IGNORE_FILE_BYTES);
  return {
    ignoreRules,
    path: folderPath(path),
    subfolder: folderPath(subfolder),
    commit: checked("repository.commit", Commit, commit),
  };
}

async function* unbatched(
  stream: AsyncIterable<api.CreateTaskWithFilesRequest>,
): AsyncGenerator<api.CreateTaskWithFilesRequest> {
  for await (const request of stream) {
    if (request.item?.$case === "batch") yield* request.item.value.pieces;
    else yield request;
  }
}

export async function splitUpload(
  stream: AsyncIterable<api.CreateTaskWithFilesRequest>,
): Promise<{ request: api.CreateTaskRequest; files: AsyncIterable<Incoming> }> {
  const { first, files } = await splitFiles(unbatched(stream), "task");
  return { request: first, files };
}

interface Openings {
  task: api.CreateTaskRequest;
  lease: string;
}

type Piece = api.CreateTaskWithFilesRequest | api.UploadWorkFilesRequest;

export async function splitFiles<Opening extends keyof Openings>(
  stream: AsyncIterable<Piece>,
  opening: Opening,
): Promise<{ first: Openings[Opening]; files: AsyncIterable<Incoming> }> {
  const outOfOrder = (): Error =>
    invalid(
      "UPLOAD_OUT_OF_ORDER",
      `Send \`${opening}\` first and once; then, for each entry, \`file\` and its \`data\`; last \`done\`.`,
    );
  const items = stream[Symbol.asyncIterator]();
  let next = await items.next();
  const current = (): Piece["item"] => (next.done ? undefined : next.value.item);
  const first = current();
  if (first?.$case !== opening) throw outOfOrder();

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

  async function* files(): AsyncGenerator<Incoming> {
    next = await items.next();
    while (!next.done) {
      const item = current();
      if (item?.$case === "done" && item.value) {
        // What came after it would be dropped without a word.
        if ((await items.next()).done) return;
        throw outOfOrder();
      }
      if (item?.$case === "stayed" || item?.$case === "repository") {
        yield item.$case === "stayed" ? { stayed: item.value } : { repository: readRepository(item.value) };
        next = await items.next();
        continue;
      }
      if (item?.$case !== "file") throw outOfOrder();
      const { path, kind, mode, linkTarget } = item.value;
      const entry = { path, kind: fromEnum("file.kind", FILE_KINDS, kind) ?? "file", mode, linkTarget };
      yield { entry, content: contentOf(item.value) };
    }
    throw invalid("UPLOAD_INCOMPLETE", "The upload ended without `done`, so it may not be whole.");
  }
  return { first: first.value as Openings[Opening], files: files() };
}
