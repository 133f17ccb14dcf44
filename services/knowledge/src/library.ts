// What the knowledge service does for each request.
import { hash } from "node:crypto";
import type { Bus } from "@cuebus/actors";
import type { CapWatch } from "@cuebus/caps";
import {
  type AddRequest,
  type AddResult,
  DocumentId,
  documentIdOf,
  documentTooLarge,
  MAX_DOCUMENT_BYTES,
  type Progress,
  type ReindexRequest,
  type Removals,
  type RemoveRequest,
  type SearchRequest,
  type SearchResult,
} from "@cuebus/memory";
import { CuebusError, headOf, type Logger, messageOf, readAll } from "@cuebus/system";
import pLimit from "p-limit";
import { Collections } from "./collections.ts";
import { DocumentStore, withHeading } from "./document-store.ts";
import type { Embedder } from "./embedder.ts";
import type { SearchIndex } from "./indexes/search-index.ts";
import { extractDocument, readerOf } from "./ingest/extractor.ts";
import { scrub } from "./scrub.ts";
import { Spaces, type Vectors } from "./spaces.ts";

/** Each is held in memory whole. The others wait, unread. */
const DOCUMENTS_AT_ONCE = 8;
const REPORT_EVERY_MS = 250;

export interface LibraryOptions {
  bus: Bus;
  log: Logger;
  folder: string;
  postgresUrl: string | undefined;
  embedder: Embedder | undefined;
  caps: CapWatch;
  startedAt: number;
}

export class Library {
  readonly #bus: Bus;
  readonly #spaces: Spaces | undefined;
  readonly #collections: Collections;
  readonly #stopping = new AbortController();
  readonly #uploads = new Map<string, ReturnType<typeof pLimit>>();

  constructor({ bus, log, folder, postgresUrl, embedder, caps, startedAt }: LibraryOptions) {
    const openIndex = async (): Promise<SearchIndex> =>
      postgresUrl
        ? (await import("./indexes/postgres.ts")).openPostgresIndex(postgresUrl, log)
        : (await import("./indexes/embedded.ts")).openEmbeddedIndex(folder);
    this.#bus = bus;
    this.#spaces = embedder && new Spaces(bus, embedder, caps, startedAt);
    this.#collections = new Collections({ bus, openIndex, spaces: this.#spaces, log, stopping: this.#stopping.signal });
  }

  search(request: SearchRequest, asker: AbortSignal): Promise<SearchResult> {
    const signal = this.#signalFor(asker);
    return this.#collections.use(request.tenant, (collection) => collection.search(request, signal), signal);
  }

  /** Tenants queue apart, so that one whose uploads stall holds up no other. */
  add(request: AddRequest, data: AsyncIterable<Uint8Array>, asker: AbortSignal): Promise<AddResult> {
    const inTurn = this.#uploads.get(request.tenant) ?? pLimit(DOCUMENTS_AT_ONCE);
    this.#uploads.set(request.tenant, inTurn);
    return inTurn(async () => {
      const signal = this.#signalFor(asker);
      const bytes = await readAll(data, MAX_DOCUMENT_BYTES, () => documentTooLarge(request.source));
      const result = await this.#store(request, bytes, signal);
      await this.#index(request.tenant, { hasRemoved: result.change === "replaced" }, signal);
      return result;
    });
  }

  async remove({ tenant, id }: RemoveRequest, asker: AbortSignal): Promise<void> {
    const removed = DocumentId.safeParse(id).success && (await new DocumentStore(this.#bus, tenant).remove(id));
    if (!removed) {
      throw new CuebusError(
        "not_found",
        "DOCUMENT_NOT_FOUND",
        `There is no document ${JSON.stringify(headOf(id, 64))}.`,
      );
    }
    await this.#index(tenant, { hasRemoved: true }, this.#signalFor(asker));
  }

  reindex({ tenant, rebuild }: ReindexRequest, report: (progress: Progress) => void): Promise<void> {
    return this.#collections.use(
      tenant,
      async (collection) => {
        const timer = setInterval(() => report(collection.progress()), REPORT_EVERY_MS);
        await collection.reindex(rebuild).finally(() => clearInterval(timer));
        report(collection.progress());
      },
      this.#stopping.signal,
    );
  }

  doubt(): Promise<void> {
    return this.#collections.doubt();
  }

  async scrub(removals: Removals): Promise<void> {
    const index = await this.#collections.index();
    await index.eachStore((store) => scrub(this.#bus, store, removals, () => this.doubt()));
  }

  async close(): Promise<void> {
    this.#stopping.abort(new CuebusError("unavailable", "KNOWLEDGE_UNAVAILABLE", "The knowledge service is stopping."));
    await this.#collections.close();
  }

  async #store({ tenant, source, ...request }: AddRequest, bytes: Buffer, signal: AbortSignal): Promise<AddResult> {
    const store = new DocumentStore(this.#bus, tenant);
    const [id, sha256] = [documentIdOf(source), hash("sha256", bytes)];
    const reader = readerOf(request.mediaType);
    const known = await store.get(id);
    if (known?.sha256 === sha256 && known.reader === reader) return { document: known, change: "unchanged" };
    await this.#bus.ensureRoom();
    const { mediaType, title, passages, notice } = await extractDocument({ tenant, source, ...request }, bytes, signal);
    const notices = notice ? [notice] : [];
    let vectors: Vectors | undefined;
    try {
      const texts = passages.map((passage) => withHeading({ source, title }, passage));
      vectors = await this.#spaces?.embed(tenant, "passage", texts, signal);
    } catch (error) {
      signal.throwIfAborted();
      notices.push(`It is found by keyword alone for now. ${messageOf(error)}`);
    }
    const facts = { id, source, title, mediaType, reader, size: bytes.length, sha256, notice, updatedAt: Date.now() };
    const { document, replaced } = await store.put(facts, passages, vectors, signal);
    return { document, change: replaced ? "replaced" : "added", notice: notices.join(" ") || undefined };
  }

  #index(tenant: string, change: { hasRemoved: boolean }, signal: AbortSignal): Promise<void> {
    return this.#collections.use(tenant, (collection) => collection.update(change), signal);
  }

  #signalFor(asker: AbortSignal): AbortSignal {
    return AbortSignal.any([asker, this.#stopping.signal]);
  }
}
