// Between the wire's bytes and protobuf's JSON form.
import { type DescMessage, fromBinary, fromJsonString, type Message, toBinary, toJsonString } from "@bufbuild/protobuf";
import { messageOf } from "@cuebus/system";
import { invalid } from "../rpc/validate.ts";

export function fromJsonText(type: DescMessage, json: string): Message {
  try {
    return fromJsonString(type, json);
  } catch (error) {
    throw invalid("MALFORMED_REQUEST", `The request cannot be read: ${messageOf(error)}.`);
  }
}

export const jsonToBytes = (type: DescMessage, json: string): Buffer =>
  Buffer.from(toBinary(type, fromJsonText(type, json)));

export const bytesToJson = (type: DescMessage, bytes: Buffer): string => toJsonString(type, fromBinary(type, bytes));
