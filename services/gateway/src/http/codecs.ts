// Between protobuf's bytes, which a method takes and gives, and the form that a message has in a body.
import { type DescMessage, fromBinary, fromJsonString, type Message, toBinary, toJsonString } from "@bufbuild/protobuf";
import { messageOf, parseExactJson, valueCounter } from "@cuebus/system";
import { malformed } from "../rpc/failure.ts";
import { MAX_REQUEST_VALUES } from "../rpc/limits.ts";
import { withLongNumbersAsText } from "./long-numbers.ts";
import { whyUnreadable } from "./misfit.ts";

export interface Codec {
  read(type: DescMessage, body: Buffer): Buffer;
  write(type: DescMessage, message: Buffer): Buffer;
}

/** Text in another encoding would otherwise arrive garbled. */
export const utf8 = new TextDecoder("utf-8", { fatal: true });

function messageIn(type: DescMessage, text: string): Message {
  // First as it came, so that its faults are named, a repeated key among them.
  let message: Message;
  try {
    message = fromJsonString(type, text);
  } catch (error) {
    throw new Error(whyUnreadable(type, text, error));
  }
  if (!/[:,[]\s*-?[\d.]{16}/.test(text)) return message;
  return fromJsonString(type, JSON.stringify(withLongNumbersAsText(type, parseExactJson(text))));
}

export const CODECS = {
  proto: { read: (_type, body) => body, write: (_type, message) => message },
  json: {
    read(type, body) {
      valueCounter("The request", MAX_REQUEST_VALUES)(body);
      try {
        // An unknown field is an error: a misspelt one would drop a limit or a filter without a word.
        return Buffer.from(toBinary(type, messageIn(type, utf8.decode(body))));
      } catch (error) {
        throw malformed(messageOf(error));
      }
    },
    write: (type, message) => Buffer.from(toJsonString(type, fromBinary(type, message))),
  },
} satisfies Record<string, Codec>;
