import type { BlobRef, Blobs, Bus } from "@cuebus/actors";
import type { ApiRecord } from "@cuebus/registry";
import { LRUCache } from "lru-cache";
import { Catalog } from "./catalog.ts";
import { OperationIndex } from "./search.ts";

const CACHED_BYTES = 128 * 2 ** 20;
const INDEXED_OPERATIONS = 100_000;
const NOTHING: Catalog = { format: 1, operations: [], shapes: {} };

/** Stored catalogues, and this replica's caches of them. A revision never changes, so no cache is ever stale. */
export class Catalogs {
  readonly #bus: Bus;
  readonly #catalogs = new LRUCache<string, Promise<Catalog>>({ maxSize: CACHED_BYTES });
  readonly #indexes = new LRUCache<string, { revisions: string; index: Promise<OperationIndex> }>({
    maxSize: INDEXED_OPERATIONS,
  });

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  async store(tenant: string, revision: string, catalog: Catalog): Promise<BlobRef> {
    const stored = await this.#blobs(tenant, revision).put(Buffer.from(JSON.stringify(catalog)));
    this.#catalogs.set(revision, Promise.resolve(catalog), { size: Math.min(stored.size, CACHED_BYTES) });
    return stored;
  }

  async free(tenant: string, revision: string): Promise<void> {
    this.#catalogs.delete(revision);
    await this.#blobs(tenant, revision).free();
  }

  async load(tenant: string, { revision, catalog: stored }: ApiRecord): Promise<Catalog> {
    if (!stored) return NOTHING;
    const cached = this.#catalogs.get(revision);
    if (cached) return cached;
    const bytes = this.#blobs(tenant, revision).get(stored);
    const loading = bytes.then((data) => Catalog.parse(JSON.parse(data.toString())));
    this.#catalogs.set(revision, loading, { size: Math.min(stored.size, CACHED_BYTES) });
    loading.catch(() => this.#catalogs.delete(revision));
    return loading;
  }

  /** One index for all of a tenant's APIs, since the scores of separate ones could not be compared. */
  index(tenant: string, apis: ApiRecord[]): Promise<OperationIndex> {
    const revisions = apis.flatMap(({ catalog, revision }) => (catalog ? revision : [])).join();
    const cached = this.#indexes.get(tenant);
    if (cached?.revisions === revisions) return cached.index;
    const lists = apis.map(async (api) => {
      const { operations } = await this.load(tenant, api);
      return operations.map((operation) => ({ api: api.name, operation }));
    });
    const index = Promise.all(lists).then((entries) => new OperationIndex(entries.flat()));
    const size = apis.reduce((sum, { operationCount }) => sum + operationCount, 1);
    this.#indexes.set(tenant, { revisions, index }, { size: Math.min(size, INDEXED_OPERATIONS) });
    index.catch(() => this.#indexes.delete(tenant));
    return index;
  }

  #blobs(tenant: string, revision: string): Blobs {
    return this.#bus.blobsOf({ tenant, kind: "api", id: revision });
  }
}
