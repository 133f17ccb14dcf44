// A catalogue as the JSON that is stored, which is also how it goes to and from a job.
import type { ApiRecord } from "@cuebus/registry";
import { CuebusError, type JobOptions } from "@cuebus/system";
import { z } from "zod";
import type { Catalog } from "./catalog.ts";

const MB = 2 ** 20;
export const MAX_CATALOG_BYTES = 128 * MB;
const SKIPPED_IN_RECORD = 100;
/** Of all its APIs together, since one index holds them. */
const MAX_TENANT_OPERATIONS = 200_000;
const MAX_TENANT_CATALOG_MB = 256;

/** What the catalogue of an MCP server also says. */
export const Listing = z.object({
  /** Of the list that it was made from. */
  digest: z.string(),
  /** The tools that were marked read-only when a person registered the server. No other can become so. */
  readOnly: z.array(z.string()),
  hasState: z.boolean(),
  /** Of the catalogues before it, which stay in the store as long as the registration does. */
  earlierBytes: z.number(),
});
export type Listing = z.infer<typeof Listing>;

export interface StoredCatalog {
  json: Buffer;
  operationCount: number;
  skipped?: ApiRecord["skipped"];
}

/** Aliases and references let a small description stand for a huge one, so what it may become grows with its size. */
export function storedFormOf(catalog: Catalog & { listing?: Listing }, sourceBytes: number): StoredCatalog {
  const json = Buffer.from(JSON.stringify(catalog));
  const most = Math.min(8 * MB + 4 * sourceBytes, MAX_CATALOG_BYTES);
  if (json.length > most) throw tooCostlyToRead(`gives more than ${Math.floor(most / MB)} MB`);
  const { operations, skipped = [] } = catalog;
  const first = skipped.slice(0, SKIPPED_IN_RECORD);
  return { json, operationCount: operations.length, skipped: first[0] && { count: skipped.length, first } };
}

export function refuseExcess(others: ApiRecord[], { json, operationCount }: StoredCatalog): void {
  const operations = others.reduce((sum, api) => sum + api.operationCount, operationCount);
  const bytes = others.reduce((sum, api) => sum + (api.catalog?.size ?? 0), json.length);
  if (operations <= MAX_TENANT_OPERATIONS && bytes <= MAX_TENANT_CATALOG_MB * 2 ** 20) return;
  const text = `A tenant's APIs may have ${MAX_TENANT_OPERATIONS} operations in all, whose help takes ${MAX_TENANT_CATALOG_MB} MB.`;
  throw new CuebusError("exhausted", "TOO_MANY_APIS", text);
}

export function limitForReading(sourceBytes: number): JobOptions["limit"] {
  return { cpuMs: Math.min(1_200 + (5_000 * sourceBytes) / MB, 120_000), memoryMb: 128 + (64 * sourceBytes) / MB };
}

export function tooCostlyToRead(excess: string): CuebusError {
  const text = `Reading the description, with its references and aliases spelled out, ${excess}.`;
  return new CuebusError("too_large", "TOO_LARGE", text);
}
