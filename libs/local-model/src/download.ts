// Not @huggingface/hub: it neither resumes nor checks a hash, refuses a mirror's own tokens, and sends the token to
// whichever host a listing's next page names.
import { createHash } from "node:crypto";
import { createReadStream, existsSync, statSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CuebusError } from "@cuebus/system";
import { unavailable } from "./errors.ts";
import { type Hub, type HubFile, networkCause, requestHub } from "./hub.ts";

/** Attempts in a row that bring nothing new. One that makes headway resets the count. */
const MAX_FRUITLESS_ATTEMPTS = 3;
const RETRY_DELAY_MS = 500;

export interface DownloadOptions {
  onBytes(done: number): void;
  signal?: AbortSignal | undefined;
}

export function downloadPath(file: HubFile, folder: string): string {
  return join(folder, basename(file.path));
}

export function bytesOnDisk(file: HubFile, folder: string): number {
  const target = downloadPath(file, folder);
  return existsSync(target) ? file.size : (statSync(`${target}.part`, { throwIfNoEntry: false })?.size ?? 0);
}

/** Carries on where an earlier call stopped. A file has its own name only once its checksum has matched. */
export async function download(hub: Hub, file: HubFile, folder: string, options: DownloadOptions): Promise<void> {
  const target = downloadPath(file, folder);
  if (existsSync(target)) return;
  const partial = `${target}.part`;
  await using output = await open(partial, "a");
  const startHash = () =>
    file.checksum.algorithm === "git" ? createHash("sha1").update(`blob ${file.size}\0`) : createHash("sha256");
  let hash = startHash();
  let done = 0;
  const take = (bytes: Uint8Array) => {
    hash.update(bytes);
    done += bytes.length;
    options.onBytes(done);
  };
  const signal = options.signal ?? new AbortController().signal;
  for await (const bytes of createReadStream(partial, { highWaterMark: 2 ** 20, signal })) take(bytes);

  async function fetchRest(): Promise<void> {
    const response = await requestHub(hub, file.url, signal, done > 0 ? { range: `bytes=${done}-` } : {});
    if (response.status !== 206) {
      await output.truncate();
      hash = startHash();
      done = 0;
    }
    for await (const bytes of response.body ?? []) {
      await output.appendFile(bytes);
      take(bytes);
      if (done > file.size) return;
    }
    if (done < file.size) throw new Error("the answer ended early");
  }

  for (let fruitless = 0, furthest = done; done < file.size; ) {
    try {
      await fetchRest();
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof CuebusError && error.kind !== "unavailable") throw error;
      fruitless = done > furthest ? 0 : fruitless + 1;
      furthest = Math.max(furthest, done);
      if (fruitless === MAX_FRUITLESS_ATTEMPTS) {
        const why = error instanceof CuebusError ? error.message : `${networkCause(error)}.`;
        throw unavailable(`The download of ${file.path} stopped: ${why} The next run resumes it.`, error);
      }
      await sleep(RETRY_DELAY_MS * fruitless, undefined, { signal });
    }
  }

  if (hash.digest("hex") !== file.checksum.hex) {
    await rm(partial);
    throw unavailable(
      `${file.path} does not match its published checksum. It was deleted; the next run fetches it anew.`,
    );
  }
  await output.sync();
  await rename(partial, target);
}
