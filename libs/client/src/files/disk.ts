import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ClientError } from "../errors.ts";

/** Stands for a folder, which need not exist yet, and tells the service nothing of its path. */
export const placeOf = (folder: string): string =>
  createHash("sha256").update(realPathOf(folder)).digest("hex").slice(0, 32);

export function realPathOf(path: string): string {
  return existsSync(path)
    ? realpathSync.native(path)
    : join(realPathOf(dirname(resolve(path))), basename(resolve(path)));
}

export function reading<T>(source: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw unreadable(source, error);
  }
}

export function unreadable(source: string, cause: unknown): ClientError {
  const why = source.includes("\uFFFD") ? "its name is not UTF-8" : systemWords(cause);
  return new ClientError(`Cannot read ${source}: ${why}.`, { cause });
}

/** "ENOENT: no such file or directory, stat 'x'" becomes "no such file or directory". */
export function systemWords(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+),/.exec(message)?.[1] ?? message;
}
