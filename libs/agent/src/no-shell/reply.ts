// An API's reply as a call's result. A long one goes to `../context` as it arrives.
import { contextFileOf, contextPathOf, describeOffloaded, EXCERPT_CHARS } from "@cuebus/context";
import { looksBinary, OFFLOAD_CHARS, readStored } from "@cuebus/functions";
import type { CallResult, OwnFile } from "@cuebus/protocol";
import { PARTS_HEADER, REASON_HEADER, type Reply } from "@cuebus/registry";
import { headOf, tailOf } from "@cuebus/system";
import { type Bytes, ContentReader, ContentWriter } from "@cuebus/workspace";
import { z } from "zod";

/** Up to this a reply is held whole, so that JSON can be put in lines. */
const HELD_BYTES = 2 ** 20;
/** Of one reply. The rest is dropped, and the model is told. */
const KEPT_BYTES = 60 * 2 ** 20;
const MAX_IMAGES = 4;
/** Where the next page is, what was made, and when to try again. */
const TELLING_HEADER = /^(link|location|retry-after|x-(total|next)[\w-]*)$/;
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{[,]|\s+/g;

const Parts = z.object({ text: z.int(), files: z.array(z.tuple([z.string(), z.int()])) });

export interface Reader {
  callId: string;
  blobs: ConstructorParameters<typeof ContentWriter>[0] & ConstructorParameters<typeof ContentReader>[0];
  takesImages: boolean;
  /** It has file_read. */
  canPage: boolean;
}

export async function resultOf(reply: Reply, reader: Reader): Promise<{ result: CallResult; files: OwnFile[] }> {
  const { status, headers, call } = reply;
  const writer = new ContentWriter(reader.blobs);
  const files: OwnFile[] = [];
  const store = async (name: string, bytes: Bytes): Promise<OwnFile> => {
    const file = { name, ...(await writer.add(bytes)) };
    files.push(file);
    return file;
  };
  const indexBytes = Number(headers[PARTS_HEADER] ?? 0);
  const body = new Cursor(indexBytes > 0 ? unpack(new Cursor(reply.body), indexBytes, store) : reply.body);
  const { text, offloaded } = await show(body, String(headers["content-type"] ?? ""), reader, store).finally(() =>
    reply.body.destroy(),
  );
  await writer.flush();

  const isError = status >= 300;
  const isHttp = call?.method !== undefined && headers[REASON_HEADER] === undefined;
  const told = Object.entries(headers).filter(([name]) => isHttp && TELLING_HEADER.test(name));
  const pictures = await picturesAmong(offloaded ? files.slice(0, -1) : files, reader);
  const lines = [
    reply.notice && `[${reply.notice}]`,
    isHttp && (isError || text === "") && `HTTP ${status}`,
    isHttp || text ? text.trimEnd() : "[no output]",
    ...told.map(([name, value]) => `[${name}: ${headOf(String(value), 1_000)}]`),
    ...pictures.flatMap((picture) => (picture.isError ? picture.text : [])),
  ];
  const images = pictures.flatMap((picture) => picture.images ?? []);
  const result = { text: lines.filter(Boolean).join("\n").toWellFormed(), isError };
  return { result: { ...result, ...(offloaded && { offloaded }), ...(images.length > 0 && { images }) }, files };
}

type Store = (name: string, bytes: Bytes) => Promise<OwnFile>;

async function show(
  body: Cursor,
  contentType: string,
  { callId, canPage }: Reader,
  store: Store,
): Promise<{ text: string; offloaded?: true }> {
  const start = Buffer.concat(await Array.fromAsync(body.take(HELD_BYTES)));
  const decoder = decoderFor(contentType);
  const isWhole = await body.isAtEnd();
  const first = decoder.decode(start, { stream: !isWhole });
  const type = contentType.replace(/;.*/s, "").trim().toLowerCase();
  if (/^(image\/(?!svg)|audio\/|video\/|application\/pdf)/.test(type) || looksBinary(headOf(first, OFFLOAD_CHARS))) {
    const ending = /\/([a-z0-9]{1,8})$/.exec(type)?.[1] ?? "bin";
    const { name, size } = await store(
      `${callId}-reply.${ending}`,
      joined([start], body.take(KEPT_BYTES - start.length)),
    );
    const rest = (await body.isAtEnd()) ? "" : "; the rest was dropped";
    return { text: `[${headOf(type, 100) || "binary data"}, ${size} bytes: ${contextPathOf(name)}${rest}]` };
  }
  const isJson = isWhole && /[/+]json$/.test(type) && parses(first);
  const compact = isJson ? respaced(first, "") : first;
  if (isWhole && compact.length <= OFFLOAD_CHARS) return { text: compact };

  const head = isJson ? respaced(first, "\n") : first;
  let [tail, lineEnds, size] = ["", 0, 0];
  function counted(text: string): Buffer {
    const bytes = Buffer.from(text);
    tail = tailOf(tail + text, EXCERPT_CHARS);
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lineEnds++;
    size += bytes.length;
    return bytes;
  }
  async function* inUtf8(): AsyncGenerator<Buffer> {
    yield counted(head);
    while (size < KEPT_BYTES && !(await body.isAtEnd())) {
      for await (const piece of body.take(HELD_BYTES)) yield counted(decoder.decode(piece, { stream: true }));
    }
    if (size < KEPT_BYTES) yield counted(decoder.decode());
  }
  const { name } = await store(contextFileOf(callId), inUtf8());
  const lines = lineEnds + (tail.endsWith("\n") ? 0 : 1);
  const excerpt = describeOffloaded({ head, tail, bytes: size, lines, path: contextPathOf(name) }, { canPage });
  const rest = (await body.isAtEnd())
    ? ""
    : `\n[The reply goes on past these ${size} bytes, and the rest was dropped.]`;
  return { text: excerpt + rest, offloaded: true };
}

function decoderFor(contentType: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(contentType)?.[1]);
  } catch {
    return new TextDecoder();
  }
}

function parses(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** By tokens, since parsing would round numbers and reorder keys. Characters that were escaped stand as they are. */
function respaced(json: string, gap: string): string {
  return json.replace(JSON_TOKEN, (token) => {
    if (token.startsWith('"')) return token.includes("\\u") ? JSON.stringify(JSON.parse(token)) : token;
    return token.trim() && token + gap;
  });
}

/** An MCP tool's text and then its value. The files between them are stored on the way. */
async function* unpack(body: Cursor, indexBytes: number, store: Store): AsyncGenerator<Buffer> {
  const index = Buffer.concat(await Array.fromAsync(body.take(indexBytes)));
  const { text, files } = Parts.parse(JSON.parse(index.toString()));
  yield* body.take(text);
  for (const [path, size] of files) await store(path.slice(path.lastIndexOf("/") + 1), body.take(size));
  if (text > 0) yield Buffer.from("\n");
  yield* body.take(Infinity);
}

async function picturesAmong(files: OwnFile[], { blobs, takesImages }: Reader): Promise<CallResult[]> {
  const reader = new ContentReader(blobs);
  const named = files.filter(({ name }) => /\.(png|jpe?g|gif|webp)$/i.test(name)).slice(0, MAX_IMAGES);
  const read = named.map((file) => readStored({ path: "" }, { ...file, pieces: reader.read(file) }, takesImages));
  return (await Promise.all(read)).map(({ result }) => result);
}

async function* joined(...parts: Bytes[]): AsyncGenerator<Uint8Array> {
  for (const part of parts) yield* part;
}

/** Takes so many bytes at a time from a stream. */
class Cursor {
  readonly #pieces: AsyncIterator<Buffer>;
  #left: Buffer = Buffer.alloc(0);

  constructor(pieces: AsyncIterable<Buffer>) {
    this.#pieces = pieces[Symbol.asyncIterator]();
  }

  async isAtEnd(): Promise<boolean> {
    while (this.#left.length === 0) {
      const { done, value } = await this.#pieces.next();
      if (done) return true;
      this.#left = value;
    }
    return false;
  }

  async *take(bytes: number): AsyncGenerator<Buffer> {
    for (let wanted = bytes; wanted > 0 && !(await this.isAtEnd()); ) {
      const piece = this.#left.subarray(0, wanted);
      this.#left = this.#left.subarray(piece.length);
      wanted -= piece.length;
      yield piece;
    }
  }
}
