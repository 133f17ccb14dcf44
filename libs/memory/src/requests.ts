// What the knowledge service is asked over the bus, and what it answers.

import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { Bus } from "@cuebus/actors";
import { Payer } from "@cuebus/protocol";
import { CuebusError } from "@cuebus/system";
import { z } from "zod";
import { Document, Passage } from "./documents.ts";

export const KNOWLEDGE_CALLS = {
  search: "knowledge-search",
  add: "knowledge-add",
  remove: "knowledge-remove",
  reindex: "knowledge-reindex",
  scrub: "knowledge-scrub",
} as const;

/** A replica's first search of a tenant may have to build its index. */
const PATIENCE_MS = 10 * 60_000;
const PROBE_MS = 1_000;

export const SearchMode = z.enum(["keyword", "hybrid"]);
export type SearchMode = z.infer<typeof SearchMode>;

export const SearchRequest = z.object({
  tenant: z.string(),
  query: z.string(),
  limit: z.int().positive(),
  mode: SearchMode.optional(),
  /** Of the query's embedding. By default the tenant alone. */
  payer: Payer.optional(),
});
export type SearchRequest = z.infer<typeof SearchRequest>;

export const Hit = Passage.extend({ documentId: z.string(), source: z.string(), score: z.number() });
export type Hit = z.infer<typeof Hit>;

export const SearchResult = z.object({ hits: z.array(Hit), mode: SearchMode, notice: z.string().optional() });
export type SearchResult = z.infer<typeof SearchResult>;

export const AddRequest = z.object({ tenant: z.string(), source: z.string(), mediaType: z.string().optional() });
export type AddRequest = z.infer<typeof AddRequest>;

export const AddResult = z.object({
  document: Document,
  change: z.enum(["added", "replaced", "unchanged"]),
  notice: z.string().optional(),
});
export type AddResult = z.infer<typeof AddResult>;

export const RemoveRequest = z.object({ tenant: z.string(), id: z.string() });
export type RemoveRequest = z.infer<typeof RemoveRequest>;

export const ReindexRequest = z.object({ tenant: z.string(), rebuild: z.boolean() });
export type ReindexRequest = z.infer<typeof ReindexRequest>;

export const Progress = z.object({ done: z.int(), total: z.int() });
export type Progress = z.infer<typeof Progress>;

export function searchDocuments(bus: Bus, request: SearchRequest, signal?: AbortSignal): Promise<SearchResult> {
  return bus.ask(KNOWLEDGE_CALLS.search, request, SearchResult, { signal, timeoutMs: PATIENCE_MS }).catch(explain);
}

/** False only if NATS says that nobody serves. The request is empty, so a replica refuses it and does no work. */
export function isKnowledgeServed(bus: Bus): Promise<boolean> {
  return bus.ask(KNOWLEDGE_CALLS.search, {}, z.unknown(), { mayBeAbsent: true, timeoutMs: PROBE_MS }).then(
    () => true,
    (error) => !isAbsent(error),
  );
}

export async function removeDocument(bus: Bus, request: RemoveRequest, signal?: AbortSignal): Promise<void> {
  await bus.ask(KNOWLEDGE_CALLS.remove, request, z.object({}), { signal, timeoutMs: PATIENCE_MS }).catch(explain);
}

/** Waits until one replica has carried out all removals. The others do so by themselves. */
export async function scrubIndexes(bus: Bus): Promise<void> {
  await bus.ask(KNOWLEDGE_CALLS.scrub, {}, z.object({}), { mayBeAbsent: true, timeoutMs: PATIENCE_MS }).catch(explain);
}

/** If `bytes` throws, nothing is stored. */
export async function addDocument(
  bus: Bus,
  request: AddRequest,
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  signal?: AbortSignal,
): Promise<AddResult> {
  const stream = await open(bus, KNOWLEDGE_CALLS.add, request, signal);
  try {
    const [, result] = await Promise.all([pipeline(bytes, stream), json(stream)]);
    return AddResult.parse(result);
  } finally {
    stream.destroy();
  }
}

export async function* reindexDocuments(
  bus: Bus,
  request: ReindexRequest,
  signal?: AbortSignal,
): AsyncGenerator<Progress> {
  const stream = await open(bus, KNOWLEDGE_CALLS.reindex, request, signal);
  try {
    for await (const line of createInterface({ input: stream.end() })) yield Progress.parse(JSON.parse(line));
  } finally {
    stream.destroy();
  }
}

function open(bus: Bus, name: string, header: unknown, signal: AbortSignal | undefined): Promise<Duplex> {
  return bus.openStream(name, header, { signal }).catch(explain);
}

const isAbsent = (error: unknown): boolean => error instanceof CuebusError && error.reason === "NO_SERVICE";

function explain(error: unknown): never {
  if (!isAbsent(error)) throw error;
  const text = "No knowledge service is running. Start one with `cuebus serve --roles knowledge`.";
  throw new CuebusError("unavailable", "KNOWLEDGE_UNAVAILABLE", text, { cause: error });
}
