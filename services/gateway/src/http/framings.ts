// The two ways in which a stream of responses is written.
import { type DescMessage, fromBinary, toJson } from "@bufbuild/protobuf";
import { failureOf } from "../rpc/failure.ts";
import type { Codec } from "./codecs.ts";
import { FLAGS, writeEnvelope } from "./envelopes.ts";
import { errorJson } from "./exchange.ts";

export interface Framing {
  contentType: string;
  message(type: DescMessage, bytes: Buffer): string | Buffer;
  end: string | Buffer;
  failure(error: unknown): string | Buffer;
  /** Whether a call that is not accepted gets an HTTP error, and not a stream that holds only its failure. */
  refusesByStatus: boolean;
}

/** For curl and a plain `fetch`, which cannot read Connect's frames. */
export const EVENT_STREAM: Framing = {
  contentType: "text/event-stream",
  message(type, bytes) {
    const json = toJson(type, fromBinary(type, bytes)) as { cursor?: string; event?: { cursor?: string } };
    // The feed's responses have cursors of their own.
    const id = json.cursor ?? json.event?.cursor;
    return `${id ? `id: ${id}\n` : ""}data: ${JSON.stringify(json)}\n\n`;
  },
  end: "event: end\ndata: {}\n\n",
  failure: (error) => `event: error\ndata: ${JSON.stringify(errorJson(failureOf(error)))}\n\n`,
  refusesByStatus: true,
};

export function connectStream(contentType: string, codec: Codec): Framing {
  const endWith = (json: object): Buffer =>
    writeEnvelope({ flags: FLAGS.end, data: Buffer.from(JSON.stringify(json)) });
  return {
    contentType,
    message: (type, bytes) => writeEnvelope({ flags: FLAGS.plain, data: codec.write(type, bytes) }),
    end: endWith({}),
    failure(error) {
      const failure = failureOf(error);
      const metadata = Object.fromEntries(Object.entries(failure.headers).map(([name, value]) => [name, [value]]));
      return endWith({ error: errorJson(failure), metadata });
    },
    refusesByStatus: false,
  };
}
