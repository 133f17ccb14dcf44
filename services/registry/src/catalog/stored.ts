// A catalogue as the JSON that is stored, which is also how it goes to and from a job.
import type { ApiRecord } from "@cuebus/registry";
import { CuebusError, type JobOptions } from "@cuebus/system";
import type { Catalog } from "./catalog.ts";

const MB = 2 ** 20;
export const MAX_CATALOG_BYTES = 128 * MB;
const SKIPPED_IN_RECORD = 100;

export interface StoredCatalog {
  json: Buffer;
  operationCount: number;
  skipped?: ApiRecord["skipped"];
}

/** Aliases and references let a small description stand for a huge one, so what it may become grows with its size. */
export function storedFormOf(catalog: Catalog, sourceBytes: number): StoredCatalog {
  const json = Buffer.from(JSON.stringify(catalog));
  const most = Math.min(8 * MB + 4 * sourceBytes, MAX_CATALOG_BYTES);
  if (json.length > most) throw tooCostlyToRead(`gives more than ${Math.floor(most / MB)} MB`);
  const { operations, skipped = [] } = catalog;
  const first = skipped.slice(0, SKIPPED_IN_RECORD);
  return { json, operationCount: operations.length, skipped: first[0] && { count: skipped.length, first } };
}

export function limitForReading(sourceBytes: number): JobOptions["limit"] {
  return { cpuMs: Math.min(1_200 + (5_000 * sourceBytes) / MB, 120_000), memoryMb: 128 + (64 * sourceBytes) / MB };
}

export function tooCostlyToRead(excess: string): CuebusError {
  const text = `Reading the description, with its references and aliases spelled out, ${excess}.`;
  return new CuebusError("too_large", "TOO_LARGE", text);
}
