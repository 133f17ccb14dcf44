import { setImmediate as letOthersRun } from "node:timers/promises";
import type { BlobRef, Blobs, Bus } from "@cuebus/actors";
import type { ApiRecord } from "@cuebus/registry";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { Operation } from "./catalog.ts";
import { OperationIndex } from "./search.ts";

const CACHED_BYTES = 128 * 2 ** 20;
const INDEXED_OPERATIONS = 100_000;
const OPERATIONS_AT_ONCE = 200;

const Stored = z.object({ format: z.literal(1), operations: z.array(z.unknown()) });

/** The shapes that operations refer to stay in the JSON, for the jobs that read them. */
export interface OpenCatalog {
  json: Buffer;
  operations: Operation[];
}

/** Stored catalogues, and this replica's caches of them. A revision never changes, so no cache is ever stale. */
export class Catalogs {
  readonly #bus: Bus;
  readonly #catalogs = new LRUCache<string, Promise<OpenCatalog>>({ maxSize: CACHED_BYTES });
  readonly #indexes = new LRUCache<string, { revisions: string; index: Promise<OperationIndex> }>({
    maxSize: INDEXED_OPERATIONS,
  });

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  store(tenant: string, revision: string, json: Buffer): Promise<BlobRef> {
    return this.#blobs(tenant, revision).put(json);
  }

  async free(tenant: string, revision: string): Promise<void> {
    this.#catalogs.delete(revision);
    await this.#blobs(tenant, revision).free();
  }

  async load(tenant: string, { revision, catalog: stored }: ApiRecord): Promise<OpenCatalog> {
    if (!stored) return { json: Buffer.alloc(0), operations: [] };
    const cached = this.#catalogs.get(revision);
    if (cached) return cached;
    const loading = this.#blobs(tenant, revision).get(stored).then(open);
    this.#catalogs.set(revision, loading, { size: Math.min(stored.size, CACHED_BYTES) });
    loading.catch(() => this.#catalogs.delete(revision));
    return loading;
  }

  /** One index for all of a tenant's APIs, since the scores of separate ones could not be compared. */
  index(tenant: string, apis: ApiRecord[]): Promise<OperationIndex> {
    const revisions = apis.flatMap(({ catalog, revision }) => (catalog ? revision : [])).join();
    const cached = this.#indexes.get(tenant);
    if (cached?.revisions === revisions) return cached.index;
    const index = this.#buildIndex(tenant, apis);
    const size = apis.reduce((sum, { operationCount }) => sum + operationCount, 1);
    this.#indexes.set(tenant, { revisions, index }, { size: Math.min(size, INDEXED_OPERATIONS) });
    index.catch(() => this.#indexes.delete(tenant));
    return index;
  }

  async #buildIndex(tenant: string, apis: ApiRecord[]): Promise<OperationIndex> {
    const index = new OperationIndex();
    for (const api of apis) {
      await inTurns((await this.load(tenant, api)).operations, (operation) => index.add(api.name, operation));
    }
    return index;
  }

  #blobs(tenant: string, revision: string): Blobs {
    return this.#bus.blobsOf({ tenant, kind: "api", id: revision });
  }
}

async function open(json: Buffer): Promise<OpenCatalog> {
  const operations: Operation[] = [];
  await inTurns(Stored.parse(JSON.parse(json.toString())).operations, (one) => operations.push(Operation.parse(one)));
  return { json, operations };
}

async function inTurns<Item>(items: Item[], work: (item: Item) => void): Promise<void> {
  for (const [index, item] of items.entries()) {
    if (index % OPERATIONS_AT_ONCE === 0) await letOthersRun();
    work(item);
  }
}
