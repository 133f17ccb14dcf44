// The generated toJSON is not quite protobuf's JSON form: it differs in durations and 64-bit integers.
import { readFileSync } from "node:fs";
import { createFileRegistry, fromBinary, toJsonString } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import * as api from "@cuebus/protocol/api";

export interface MessageType<Value> {
  encode(value: Value): { finish(): Uint8Array };
}

const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, readFileSync(api.DESCRIPTORS_URL)));
const names = new Map(Object.entries<unknown>(api).map(([name, type]) => [type, name]));

export function protobufJson<Value>(type: MessageType<Value>, value: Value): string {
  const schema = registry.getMessage(`cuebus.v1.${names.get(type)}`);
  if (!schema) throw new TypeError("This is no message of the API.");
  return toJsonString(schema, fromBinary(schema, type.encode(value).finish()));
}
