import type { Bus } from "@cuebus/actors";
import {
  addDocument,
  type Document,
  documentTooLarge,
  isKnowledgeServed,
  listDocuments,
  MAX_DOCUMENT_BYTES,
  MAX_SOURCE_CHARS,
  reindexDocuments,
  removeDocument,
  searchDocuments,
} from "@cuebus/memory";
import * as api from "@cuebus/protocol/api";
import { z } from "zod";
import { encodedBytes, pageSizeOf, readPageToken, takePage, writePageToken } from "../rpc/paging.ts";
import { boundToUser, type Call, defineService, type Service } from "../rpc/service.ts";
import { checked, fromEnum, invalid, Name } from "../rpc/validate.ts";
import { fold } from "../tasks/search.ts";

const USUAL_PASSAGES = 5;
const MAX_PASSAGES = 50;
const MAX_QUERY_CHARS = 2_000;
const MAX_NAME_WORDS_CHARS = 200;

const MODES = { keyword: api.SearchMode.SEARCH_MODE_KEYWORD, hybrid: api.SearchMode.SEARCH_MODE_HYBRID };
const CHANGES = {
  added: api.DocumentChange.DOCUMENT_CHANGE_ADDED,
  replaced: api.DocumentChange.DOCUMENT_CHANGE_REPLACED,
  unchanged: api.DocumentChange.DOCUMENT_CHANGE_UNCHANGED,
};

const text = (most: number) =>
  z.string().regex(/\S/, "must not be empty").max(most, `must be at most ${most} characters`);
const Source = text(MAX_SOURCE_CHARS);
const Query = text(MAX_QUERY_CHARS);
const NameWords = z.string().max(MAX_NAME_WORDS_CHARS, `must be at most ${MAX_NAME_WORDS_CHARS} characters`);
const Limit = z.int().min(0, "must not be negative");

export function documentService(bus: Bus): Service {
  return defineService(api.KnowledgeServiceService, {
    addDocument: { scope: "user", handle: (requests, call) => add(bus, requests, call) },
    listDocuments: {
      scope: "read_only",
      showsShared: true,
      async handle({ pageSize, pageToken, nameContains }, { tenant }) {
        const after = readPageToken(pageToken, z.string()) ?? "";
        const isWanted = isNamedBy(checked("name_contains", NameWords, nameContains));
        const [stored, isServed] = await Promise.all([listDocuments(bus, tenant), after || isKnowledgeServed(bus)]);
        const all = stored.filter(isWanted).sort((one, other) => (one.source < other.source ? -1 : 1));
        const rest = all.filter(({ source }) => source > after).map(documentOf);
        const { items, last } = await takePage(rest, pageSizeOf(pageSize), (item) => encodedBytes(api.Document, item));
        const nextPageToken = last ? writePageToken(last.source) : "";
        return { documents: items, nextPageToken, totalSize: all.length, knowledgeUnavailable: !isServed };
      },
    },
    removeDocument: {
      scope: "user",
      async handle({ documentId }, call) {
        await removeDocument(bus, { tenant: ownTenant(call), id: documentId }, call.signal);
        return {};
      },
    },
    searchDocuments: {
      scope: "read_only",
      showsShared: true,
      async handle(request, { tenant, user, signal }) {
        const payer = { tenant, user, agent: "knowledge", since: Date.now() };
        const query = checked("query", Query, request.query);
        const limit = Math.min(checked("limit", Limit, request.limit) || USUAL_PASSAGES, MAX_PASSAGES);
        const asked = fromEnum("mode", MODES, request.mode);
        const {
          hits,
          mode,
          notice = "",
        } = await searchDocuments(bus, { tenant, query, limit, mode: asked, payer }, signal);
        return { passages: hits, mode: MODES[mode], notice };
      },
    },
    reindexDocuments: {
      scope: "operator",
      async *handle({ rebuild }, { tenant, signal }) {
        for await (const { done, total } of reindexDocuments(bus, { tenant, rebuild }, signal)) {
          yield { doneDocuments: done, totalDocuments: total };
        }
      },
    },
  });
}

async function add(
  bus: Bus,
  requests: AsyncIterable<api.AddDocumentRequest>,
  call: Call,
): Promise<api.AddDocumentResponse> {
  const tenant = ownTenant(call);
  const messages = requests[Symbol.asyncIterator]();
  const first = api.AddDocumentRequest.fromPartial((await messages.next()).value ?? {});
  const source = checked("source", Source, first.source);
  const mediaType = checked("media_type", Name, first.mediaType);
  const size = first.sizeBytes || first.data.length;
  if (size > MAX_DOCUMENT_BYTES) throw documentTooLarge(source);
  async function* bytes(): AsyncGenerator<Uint8Array> {
    let received = first.data.length;
    yield first.data;
    for (let next = await messages.next(); !next.done; next = await messages.next()) {
      if (next.value.source && next.value.source !== source) {
        throw invalid("INVALID_FIELD", "source must not change: a call adds one document.");
      }
      received += next.value.data.length;
      if (received > size) break;
      yield next.value.data;
    }
    if (received === size) return;
    const text = `${source} did not arrive with the ${size} bytes that size_bytes gave. Did it change meanwhile?`;
    throw invalid("DOCUMENT_INCOMPLETE", text);
  }
  const { document, change, notice = "" } = await addDocument(bus, { tenant, source, mediaType }, bytes(), call.signal);
  return { document: documentOf(document), change: CHANGES[change], notice };
}

function isNamedBy(text: string): (document: Document) => boolean {
  const words = fold(text).split(/\s+/).filter(Boolean);
  return ({ source, title }) => {
    const name = words.length > 0 ? fold(`${source} ${title}`) : "";
    return words.every((word) => name.includes(word));
  };
}

/** Every user's agents read the documents. */
function ownTenant({ tenant, user }: Call): string {
  if (user !== undefined) throw boundToUser("change the documents of the whole tenant");
  return tenant;
}

function documentOf(document: Document): api.Document {
  const { id, source, title, mediaType, size, sha256, passageCount, vectors, updatedAt, notice = "" } = document;
  const embeddingModel = vectors?.model ?? "";
  return {
    id,
    source,
    title,
    mediaType,
    sizeBytes: size,
    sha256,
    passageCount,
    embeddingModel,
    notice,
    updateTime: new Date(updatedAt),
  };
}
