// The API's descriptors, from which its JSON form follows.
import { readFileSync } from "node:fs";
import {
  createFileRegistry,
  type DescMessage,
  type DescMethod,
  fromBinary,
  fromJsonString,
  type Message,
  toBinary,
  toJsonString,
} from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { DESCRIPTORS_URL } from "@cuebus/protocol/api";
import { messageOf } from "@cuebus/system";
import type { Method } from "../rpc/service.ts";
import { invalid } from "../rpc/validate.ts";

export interface DescribedMethod extends Method {
  descriptor: DescMethod;
}

/** By path. */
export function describe(methods: Method[]): Map<string, DescribedMethod> {
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, readFileSync(DESCRIPTORS_URL)));
  return new Map(
    methods.map((method) => {
      const [, service = "", name] = method.path.split("/");
      const descriptor = registry.getService(service)?.methods.find((candidate) => candidate.name === name);
      if (!descriptor) throw new Error(`The descriptors lack ${method.path}.`);
      return [method.path, { ...method, descriptor }];
    }),
  );
}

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
