import { createReadStream, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats, statSync } from "node:fs";
import { basename, join } from "node:path";
import { type FileInfo, FileKind } from "./api.ts";
import { ClientError } from "./errors.ts";

const CHUNK_BYTES = 256 * 1024;

/**
 * A file or a folder on disk, which lands in the workspace under its own name, or content with its path there.
 * Of "." or "folder/.", what the folder holds lands in the workspace itself.
 */
export type FileSource = string | { path: string; content: string | Uint8Array; mode?: number };

export interface UploadOptions {
  /** Names of folders that are left out, such as "node_modules". A source that is named outright never is. */
  skipFolders?: string[] | undefined;
  /** Told of each such folder, and of each socket, pipe or device. */
  onSkip?: ((path: string) => void) | undefined;
}

export type UploadItem = { $case: "file"; value: Partial<FileInfo> } | { $case: "data"; value: Buffer };

export async function* uploadItems(sources: FileSource[], options: UploadOptions): AsyncGenerator<UploadItem> {
  for (const source of sources) {
    if (typeof source === "string") {
      const name = /^\.{0,2}$/.test(basename(source)) ? "" : basename(source);
      yield* itemsOnDisk(source, name, checkSource(source), options);
      continue;
    }
    yield { $case: "file", value: { path: source.path, mode: source.mode } };
    const bytes = Buffer.from(source.content);
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      yield { $case: "data", value: bytes.subarray(start, start + CHUNK_BYTES) };
    }
  }
}

/** A link that is named outright is followed. Those inside a folder are sent as links. */
function checkSource(source: string): Stats {
  const stats = reading(source, () => statSync(source));
  if (!stats.isFile() && !stats.isDirectory()) throw new ClientError(`${source} is neither a file nor a folder.`);
  return stats;
}

// Small files are read synchronously: for a repository of many, that is several times as fast as the thread pool.
async function* itemsOnDisk(
  source: string,
  path: string,
  stats: Stats,
  options: UploadOptions,
): AsyncGenerator<UploadItem> {
  const mode = stats.mode & 0o777;
  if (stats.isSymbolicLink()) {
    const linkTarget = reading(source, () => readlinkSync(source));
    yield { $case: "file", value: { path, kind: FileKind.FILE_KIND_LINK, linkTarget } };
  } else if (stats.isDirectory()) {
    if (path) yield { $case: "file", value: { path, kind: FileKind.FILE_KIND_FOLDER, mode } };
    for (const name of reading(source, () => readdirSync(source)).sort()) {
      const inner = join(source, name);
      const innerStats = reading(inner, () => lstatSync(inner));
      if (innerStats.isDirectory() && options.skipFolders?.includes(name)) options.onSkip?.(inner);
      else yield* itemsOnDisk(inner, path ? `${path}/${name}` : name, innerStats, options);
    }
  } else if (stats.isFile()) {
    yield { $case: "file", value: { path, kind: FileKind.FILE_KIND_FILE, mode } };
    try {
      const isSmall = stats.size <= CHUNK_BYTES;
      const parts = isSmall ? [readFileSync(source)] : createReadStream(source, { highWaterMark: CHUNK_BYTES });
      for await (const value of parts) yield { $case: "data", value };
    } catch (error) {
      throw unreadable(source, error);
    }
  } else {
    options.onSkip?.(source);
  }
}

function reading<T>(source: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw unreadable(source, error);
  }
}

function unreadable(source: string, cause: unknown): ClientError {
  const why = source.includes("\uFFFD") ? "its name is not UTF-8" : systemWords(cause);
  return new ClientError(`Cannot read ${source}: ${why}.`, { cause });
}

/** "ENOENT: no such file or directory, stat 'x'" becomes "no such file or directory". */
export function systemWords(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+),/.exec(message)?.[1] ?? message;
}
