// Reads a description in a job, and fetches for it what it asks for.
import { asJob, type JobOptions } from "@cuebus/system";
import { limitForReading, tooCostlyToRead } from "../catalog/stored.ts";
import type { LoadFile } from "./files.ts";
import type { Imported, importOpenApi, PlaceCredential } from "./import.ts";

/** Longer than this, a job that waits for a slow server would keep others from their turn. */
const MAX_WAIT_MS = 2_000;

const runImport = asJob<typeof importOpenApi>(new URL("import.ts", import.meta.url), "importOpenApi");

export interface ReadOptions extends Pick<JobOptions, "caller" | "signal"> {
  load: LoadFile;
  baseUrl: URL | undefined;
  place: PlaceCredential;
}

export async function readDescription(
  root: URL,
  { load, baseUrl, place, caller, signal }: ReadOptions,
): Promise<Imported> {
  const limit = limitForReading(0);
  const files = new Map<string, ReturnType<LoadFile>>();
  let bytes = 0;
  async function loadAndCount(url: string): ReturnType<LoadFile> {
    const file = await load(url);
    bytes += file.bytes.length;
    Object.assign(limit, limitForReading(bytes));
    return file;
  }
  // A job that is begun again asks again.
  function loadOnce(url: string): ReturnType<LoadFile> {
    const file = files.get(url) ?? loadAndCount(url);
    files.set(url, file);
    return file;
  }

  // The job is ended once it has waited for long, and begun again when that file has come.
  for (let awaited = loadOnce(root.href); ; ) {
    await awaited.catch(() => {});
    const impatience = new AbortController();
    let waitedMs = 0;
    async function loadInTime(url: string): ReturnType<LoadFile> {
      const [isNew, began] = [!files.has(url), performance.now()];
      awaited = loadOnce(url);
      if (!isNew) return awaited;
      const timer = setTimeout(() => impatience.abort(), Math.max(0, MAX_WAIT_MS - waitedMs));
      return awaited.finally(() => {
        clearTimeout(timer);
        waitedMs += performance.now() - began;
      });
    }
    const either = AbortSignal.any([impatience.signal, ...(signal ? [signal] : [])]);
    const job = { caller, limit, refuse: tooCostlyToRead, signal: either };
    try {
      return await runImport(job, root.href, baseUrl?.href, loadInTime, place);
    } catch (error) {
      if (error !== impatience.signal.reason) throw error;
    }
  }
}
