// Reads a description in a job, and fetches for it what it asks for.
import { asJob, type JobOptions } from "@cuebus/system";
import { limitForReading, tooCostlyToRead } from "../catalog/stored.ts";
import type { LoadFile } from "./files.ts";
import type { Imported, importOpenApi, PlaceCredential } from "./import.ts";

const runImport = asJob<typeof importOpenApi>(new URL("import.ts", import.meta.url), "importOpenApi");

export interface ReadOptions extends Pick<JobOptions, "caller" | "signal"> {
  load: LoadFile;
  baseUrl: URL | undefined;
  place: PlaceCredential;
}

export async function readDescription(root: URL, { load, baseUrl, place, ...asker }: ReadOptions): Promise<Imported> {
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
  // Most descriptions are one file, whose download should hold no place in the pool.
  await loadOnce(root.href);
  return runImport({ ...asker, limit, refuse: tooCostlyToRead }, root.href, baseUrl?.href, loadOnce, place);
}
