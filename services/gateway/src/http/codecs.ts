// Between protobuf's bytes, which a method takes and gives, and the form that a message has in a body.
import { type DescMessage, fromBinary, fromJsonString, toBinary, toJsonString } from "@bufbuild/protobuf";
import { messageOf, valueCounter } from "@cuebus/system";
import { malformed } from "../rpc/failure.ts";
import { MAX_REQUEST_VALUES } from "../rpc/limits.ts";

export interface Codec {
  read(type: DescMessage, body: Buffer): Buffer;
  write(type: DescMessage, message: Buffer): Buffer;
}

/** Text in another encoding would otherwise arrive garbled. */
const utf8 = new TextDecoder("utf-8", { fatal: true });

export const CODECS = {
  proto: { read: (_type, body) => body, write: (_type, message) => message },
  json: {
    read(type, body) {
      valueCounter("The request", MAX_REQUEST_VALUES)(body);
      try {
        // An unknown field is an error: a misspelt one would drop a limit or a filter without a word.
        return Buffer.from(toBinary(type, fromJsonString(type, utf8.decode(body))));
      } catch (error) {
        throw malformed(messageOf(error));
      }
    },
    write: (type, message) => Buffer.from(toJsonString(type, fromBinary(type, message))),
  },
} satisfies Record<string, Codec>;
