// The messages in a request's body, none larger than the limit, whether it is compressed or not.
import type { IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { promisify } from "node:util";
import { brotliDecompress, gunzip } from "node:zlib";
import { messageOf, readAll } from "@cuebus/system";
import { malformed, requestTooLarge, unsupportedEncoding } from "../rpc/failure.ts";
import { MAX_REQUEST_BYTES } from "../rpc/limits.ts";
import { FLAGS, readEnvelopes } from "./envelopes.ts";

const UNPACKERS = new Map([
  ["gzip", promisify(gunzip)],
  ["br", promisify(brotliDecompress)],
]);

/** A refusal must leave the connection open, or the caller would not learn of it. */
const chunksOf = (body: Readable): AsyncIterable<Buffer> => body.iterator({ destroyOnReturn: false });

export const readWhole = (body: Readable): Promise<Buffer> =>
  readAll(chunksOf(body), MAX_REQUEST_BYTES, requestTooLarge);

export async function* plainMessages(request: IncomingMessage): AsyncGenerator<Buffer> {
  const unpack = unpackerOf(request.headers["content-encoding"]);
  const body = await readWhole(request);
  yield unpack ? unpack(body) : body;
}

export async function* framedMessages(request: IncomingMessage): AsyncGenerator<Buffer> {
  const unpack = unpackerOf(request.headers["connect-content-encoding"]?.toString());
  for await (const { flags, data } of readEnvelopes(chunksOf(request))) {
    if (flags === FLAGS.plain) yield data;
    else if (flags !== FLAGS.compressed) throw malformed(`a message has the flags ${flags}`);
    else if (unpack) yield unpack(data);
    else throw malformed("a message is compressed, and no `connect-content-encoding` says how");
  }
}

function unpackerOf(encoding = "identity"): ((packed: Buffer) => Promise<Buffer>) | undefined {
  if (encoding === "identity") return undefined;
  const unpack = UNPACKERS.get(encoding);
  if (!unpack) throw unsupportedEncoding([...UNPACKERS.keys()]);
  return async (packed) => {
    // The protocol lets an empty message stay as it is.
    if (packed.length === 0) return packed;
    return unpack(packed, { maxOutputLength: MAX_REQUEST_BYTES }).catch((error) => {
      throw error.code === "ERR_BUFFER_TOO_LARGE"
        ? requestTooLarge()
        : malformed(`it is not ${encoding}: ${messageOf(error)}`);
    });
  };
}
