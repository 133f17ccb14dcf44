// Undoes a message's Content-Encoding, since compressed bytes cannot be searched for secrets.
import { addAbortSignal, pipeline, type Readable, type Transform } from "node:stream";
import { constants, createBrotliDecompress, createUnzip, createZstdDecompress } from "node:zlib";
import type { HeaderMap } from "@cuebus/registry";
import { CuebusError } from "@cuebus/system";
import type { Turns } from "./turns.ts";

/** 16 MB, which is also the most that Brotli has. HTTP lets zstd use half as much. */
const MAX_WINDOW_LOG = 24;

const DECODERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
  ["zstd", () => createZstdDecompress({ params: { [constants.ZSTD_d_windowLogMax]: MAX_WINDOW_LOG } })],
]);

interface Message {
  headers: HeaderMap;
  body: Readable;
}

interface Options {
  /** As an error calls the body. */
  what: string;
  turns: Turns;
  owner: string;
  signal: AbortSignal | undefined;
}

export function decode({ headers, body }: Message, { what, turns, owner, signal }: Options): Message {
  const { "content-encoding": encoding, "content-length": _, ...rest } = headers;
  const name = String(encoding ?? "").toLowerCase();
  if (name === "" || name === "identity") return { headers, body };
  const create = DECODERS.get(name);
  if (!create) {
    body.destroy();
    const text = `${what} is in the encoding ${name}, so it cannot be checked for secrets.`;
    throw new CuebusError("invalid", "UNKNOWN_ENCODING", text);
  }
  const closed = new AbortController();
  // Whoever reads it learns of a failure.
  const decoder = create().on("error", () => {});
  decoder.once("close", () => closed.abort());
  if (signal) addAbortSignal(signal, decoder);
  // A few bytes can fill a decoder's window, and only gzip's is small. It is allocated when the first of them comes.
  const turn = create === createUnzip ? Promise.resolve() : turns.take(owner, closed.signal);
  turn.then(() => pipeline(body, decoder, () => {})).catch(() => body.destroy());
  return { headers: rest, body: decoder };
}
