import { isUtf8 } from "node:buffer";
import { createReadStream, lstatSync, readFileSync, readlinkSync, type Stats, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import {
  type CreateTaskWithFilesRequest,
  FileKind,
  type ListSourcesResponse,
  type FileSource as Source,
  type UploadPiece,
} from "../api.ts";
import { ClientError } from "../errors.ts";
import type { Init } from "../service.ts";
import { isPrivateKey, nearestOf, pathIn } from "./checkout.ts";
import { placeOf, reading, unreadable } from "./disk.ts";
import { historyOf } from "./history.ts";
import { personalRules, rulesFromAbove } from "./ignore-rules.ts";
import { type Found, type Reason, type SelectOptions, selectFiles } from "./select.ts";

const CHUNK_BYTES = 256 * 1024;
/** About what an entry takes without its content. */
const ENTRY_BYTES = 256;

/**
 * A file or a folder on disk, which lands in the workspace under its own name, or content with its path there.
 * Of "." or "folder/.", what the folder holds lands in the workspace itself.
 */
export type FileSource = string | { path: string; content: string | Uint8Array; mode?: number };

export interface Sent {
  /** Files and links, and their bytes, without the history. */
  files: number;
  bytes: number;
  /** Of how many checkouts the history came along. */
  histories: number;
  /** Paths in the workspace. A folder's ends in "/". */
  stayed: { path: string; reason: Reason }[];
  /** Of a follow-up: the first of the files in which your edits clash with the earlier task's. The agent is told. */
  conflicts: string[];
}

export interface UploadOptions extends SelectOptions {
  /** Told of each file or folder that stays behind, by its path on disk. */
  onSkip?: ((path: string) => void) | undefined;
  /** Told what was sent and what stayed, once the task is stored. */
  onSent?: ((sent: Sent) => void) | undefined;
}

type Item = NonNullable<Init<CreateTaskWithFilesRequest>["item"]>;

const nameOf = (source: string): string => (/^\.{0,2}$/.test(basename(source)) ? "" : basename(source));

/** Without repeats, and without what is sent anyway as an entry of another. */
function distinct(files: FileSource[]): string[] {
  const paths = files.filter((source) => typeof source === "string");
  const wholes = new Set(paths.filter((path) => !nameOf(path)).map((path) => resolve(path)));
  const own = paths.filter((path) => !nameOf(path) || !wholes.has(dirname(resolve(path))));
  return [...new Map(own.map((path) => [`${nameOf(path)}/${resolve(path)}`, path])).values()];
}

/** What an earlier task's upload excluded stays behind until it is included. */
function excludedBefore({ sources }: ListSourcesResponse, { include = [] }: UploadOptions): string[] {
  return [...new Set(sources.flatMap(({ exclude }) => exclude))].filter((pattern) => !include.includes(pattern));
}

export function sourcesOf(files: FileSource[], options: UploadOptions, earlier: ListSourcesResponse): Source[] {
  const exclude = [...new Set([...excludedBefore(earlier, options), ...(options.exclude ?? [])])];
  return distinct(files).map((path) => ({
    path: nameOf(path),
    place: placeOf(nameOf(path) ? dirname(path) : path),
    exclude,
  }));
}

/** Counts in `sent` as it goes. `earlier` is of the task that is followed up. */
export async function* uploadItems(
  files: FileSource[],
  options: UploadOptions,
  earlier: ListSourcesResponse,
  sent: Sent,
): AsyncGenerator<Item> {
  const paths = files.filter((source) => typeof source === "string");
  const kinds = new Map(paths.map((path) => [path, checkSource(path)]));
  const named = new Set(paths.map((path) => resolve(path)));
  const sentPaths = new Set<string>();

  function* stay({ path, source }: Pick<Found, "path" | "source">, reason: Reason, isFolder = false): Generator<Item> {
    sent.stayed.push({ path: isFolder ? `${path}/` : path, reason });
    options.onSkip?.(source);
    yield { $case: "stayed", value: path };
  }

  async function* entryItems(found: Extract<Found, { is: "file" | "folder" | "link" }>): AsyncGenerator<Item> {
    const { path, source } = found;
    const stats = reading(source, () =>
      (found.is === "link" ? lstatSync : statSync)(source, { throwIfNoEntry: false }),
    );
    // An editor's or a build's file may have gone since it was listed.
    if (!stats) return;
    const mode = stats.mode & 0o777;
    // Small files are read synchronously: for a repository of many, that is several times as fast as the thread pool.
    const bytes =
      found.is === "file" && stats.size <= CHUNK_BYTES ? reading(source, () => readFileSync(source)) : undefined;
    if (found.is === "file" && bytes && isKey(bytes) && !(await found.goesAnyway()))
      return yield* stay(found, "secret");
    const target = found.is === "link" ? reading(source, () => readlinkSync(source, "buffer")) : undefined;
    if (target && !isUtf8(target)) return yield* stay(found, "special");
    sentPaths.add(path.normalize());
    if (found.is === "folder") return yield { $case: "file", value: { path, kind: FileKind.FILE_KIND_FOLDER, mode } };
    sent.files++;
    if (target) {
      return yield { $case: "file", value: { path, kind: FileKind.FILE_KIND_LINK, linkTarget: target.toString() } };
    }
    sent.bytes += stats.size;
    yield* fileItems(path, mode, bytes ?? source);
  }

  async function* checkoutItems({ path, view, withHistory }: Extract<Found, { is: "checkout" }>): AsyncGenerator<Item> {
    const { subfolder } = view.checkout;
    const known = nearestOf(earlier.repositories)(path);
    // It is a part of a checkout that the workspace has whole.
    if (subfolder && known && known.path !== path) return;
    const ignoreRules = (await personalRules(view.checkout)) + rulesFromAbove(view.checkout);
    yield { $case: "repository", value: { path, subfolder, commit: subfolder && view.head, ignoreRules } };
    if (!withHistory) return;
    sent.histories++;
    const wasSent = (inner: string): boolean => sentPaths.has(pathIn(path, inner).normalize());
    for await (const file of historyOf(view, wasSent, known?.path === path ? known.sentTips : [])) {
      const inWorkspace = pathIn(path, `.git/${file.path}`);
      if ("isFolder" in file) yield { $case: "file", value: { path: inWorkspace, kind: FileKind.FILE_KIND_FOLDER } };
      else yield* fileItems(inWorkspace, undefined, "source" in file ? file.source : Buffer.from(file.content));
    }
  }

  for (const source of distinct(files)) {
    const path = nameOf(source);
    const isFile = kinds.get(source)?.isFile();
    if (path)
      yield* entryItems(
        isFile ? { is: "file", path, source, goesAnyway: async () => true } : { is: "folder", path, source },
      );
    if (isFile) continue;
    for await (const found of selectFiles(
      source,
      path,
      { ...options, excludedBefore: excludedBefore(earlier, options) },
      named,
    )) {
      if (found.is === "stayed") yield* stay(found, found.reason, found.isFolder);
      else yield* found.is === "checkout" ? checkoutItems(found) : entryItems(found);
    }
  }
  for (const source of files) {
    if (typeof source === "string") continue;
    const bytes = Buffer.from(source.content);
    sent.files++;
    sent.bytes += bytes.length;
    yield* fileItems(source.path, source.mode, bytes);
  }
}

/** The same items, with each run of small files in one message. */
export async function* batched(items: AsyncIterable<Item>): AsyncGenerator<Item> {
  let [pieces, size]: [Init<UploadPiece>[], number] = [[], 0];
  for await (const item of items) {
    const isPiece = item.$case === "file" || item.$case === "data";
    if (isPiece) pieces.push({ item });
    size += item.$case === "data" ? item.value.length : ENTRY_BYTES;
    if (pieces.length > 0 && (!isPiece || size >= CHUNK_BYTES)) {
      yield { $case: "batch", value: { pieces } };
      [pieces, size] = [[], 0];
    }
    if (!isPiece) yield item;
  }
  if (pieces.length > 0) yield { $case: "batch", value: { pieces } };
}

/** The search spares most files the decoding. */
const isKey = (bytes: Buffer): boolean => bytes.includes("PRIVATE KEY") && isPrivateKey(bytes);

/** A link that is named outright is followed. Those inside a folder are sent as links. */
function checkSource(source: string): Stats {
  const stats = reading(source, () => statSync(source));
  if (!stats.isFile() && !stats.isDirectory()) throw new ClientError(`${source} is neither a file nor a folder.`);
  return stats;
}

/** `content` is the bytes, or their file on disk. */
async function* fileItems(path: string, mode: number | undefined, content: Buffer | string): AsyncGenerator<Item> {
  yield { $case: "file", value: { path, kind: FileKind.FILE_KIND_FILE, mode } };
  if (typeof content !== "string") {
    for (let start = 0; start < content.length; start += CHUNK_BYTES) {
      yield { $case: "data", value: content.subarray(start, start + CHUNK_BYTES) };
    }
    return;
  }
  try {
    for await (const value of createReadStream(content, { highWaterMark: CHUNK_BYTES })) yield { $case: "data", value };
  } catch (error) {
    throw unreadable(content, error);
  }
}
