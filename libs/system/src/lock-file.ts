import { closeSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";

export interface FileLock {
  fd: number;
  /** The lock ends once every copy of `fd` is closed, which the kernel does when a process dies. */
  close(): void;
}

/** Takes an exclusive lock on a file, which is made if need be. Undefined if another still holds it after `waitMs`. */
export async function lockFile(path: string, { waitMs = 0 } = {}): Promise<FileLock | undefined> {
  const { tryLock }: { tryLock(fd: number): boolean } = createRequire(import.meta.url)("fs-native-extensions");
  const fd = openSync(path, "a", 0o600);
  const deadline = performance.now() + waitMs;
  while (!tryLock(fd)) {
    if (performance.now() >= deadline) return void closeSync(fd);
    await sleep(25);
  }
  return { fd, close: () => closeSync(fd) };
}
