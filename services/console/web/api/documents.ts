// AddDocument takes a stream of messages. A page sends one as a single body, in the envelopes of the Connect protocol.
import { errorFrom, unreachable } from "./errors.ts";
import { orUnreachable, persist, send } from "./http.ts";
import type { RequestOf, ResponseOf, Services } from "./json.ts";
import { inSession } from "./session.ts";

const PIECE_BYTES = 2 ** 20;
const HEAD_BYTES = 5;
const MAX_MIB = 100;

type AddDocument = Services["KnowledgeService"]["addDocument"];

/** The fault of one file, which the next need not share. */
export class FileRefused extends Error {}

/** In place of any document with this source. */
export async function addDocument(source: string, file: File, signal?: AbortSignal): Promise<ResponseOf<AddDocument>> {
  if (file.size > MAX_MIB * 2 ** 20) throw new FileRefused(`${source} is larger than ${MAX_MIB} MiB.`);
  const parts = [envelopeOf({ source, sizeBytes: String(file.size) })];
  for (let at = 0; at < file.size; at += PIECE_BYTES) {
    parts.push(envelopeOf({ data: await inSession(base64Of(file.slice(at, at + PIECE_BYTES), source)) }));
  }
  const init = { method: "POST", headers: { "content-type": "application/connect+json" }, body: new Blob(parts) };
  return persist(async () => {
    // A call that is aborted looks like an outage, and would be tried again.
    signal?.throwIfAborted();
    const response = await send("cuebus.v1.KnowledgeService/AddDocument", init, { signal });
    const reply = await orUnreachable(response.arrayBuffer());
    if (reply.byteLength < HEAD_BYTES) throw unreachable();
    // The first envelope is the response, or else the stream's end with what went wrong.
    const text = new TextDecoder().decode(reply.slice(HEAD_BYTES, HEAD_BYTES + new DataView(reply).getUint32(1)));
    const { error, ...added } = JSON.parse(text);
    if (!error) return added;
    const refusal = errorFrom(JSON.stringify(error), 500);
    throw refusal.reason.startsWith("DOCUMENT_") ? new FileRefused(refusal.message) : refusal;
  });
}

function envelopeOf(message: RequestOf<AddDocument>): Blob {
  const json = new Blob([JSON.stringify(message)]);
  const head = new DataView(new ArrayBuffer(HEAD_BYTES));
  head.setUint32(1, json.size);
  return new Blob([head, json]);
}

function base64Of(bytes: Blob, source: string): Promise<string> {
  const reader = new FileReader();
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ""));
    reader.onerror = () => reject(new FileRefused(`${source} cannot be read. Has it changed since it was chosen?`));
    reader.readAsDataURL(bytes);
  });
}
