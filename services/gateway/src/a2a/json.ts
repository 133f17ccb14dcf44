// Requests and responses in JSON. The SDK's readers would make text of an object, so types are checked first.
import type { IncomingMessage } from "node:http";
import { A2A_CONTENT_TYPE } from "@a2a-js/sdk";
import { messageOf, parseExactJson, valueCounter } from "@cuebus/system";
import { z } from "zod";
import { plainMessages } from "../http/body.ts";
import { utf8 } from "../http/codecs.ts";
import { malformed } from "../rpc/failure.ts";
import { only } from "../rpc/invoke.ts";
import { MAX_REQUEST_VALUES } from "../rpc/limits.ts";
import { checked, invalid } from "../rpc/validate.ts";
import { CALLS } from "./calls.ts";
import { WRONG_BODY_TYPE } from "./errors.ts";
import type { Operation } from "./operations.ts";

/** Undefined for an empty body. */
export async function readJson(request: IncomingMessage): Promise<unknown> {
  const body = await only(plainMessages(request));
  if (body.length === 0) return undefined;
  const type = request.headers["content-type"]?.split(";")[0]?.trim().toLowerCase();
  if (type !== "application/json" && type !== A2A_CONTENT_TYPE) {
    throw invalid(WRONG_BODY_TYPE, "Send it with `content-type: application/json`.");
  }
  valueCounter("The request", MAX_REQUEST_VALUES)(body);
  try {
    return parseExactJson(utf8.decode(body));
  } catch (error) {
    throw invalid("NOT_JSON", `The request is not JSON: ${messageOf(error)}`);
  }
}

/** Half a surrogate pair, as in the name of a file that is not UTF-8, would make protobuf refuse the whole task. */
export function writeJson(value: unknown): string {
  return JSON.stringify(value, (_key, inner) => (typeof inner === "string" ? inner.toWellFormed() : inner));
}

const Text = z
  .string("must be text")
  .refine((text) => text.isWellFormed(), "holds half a surrogate pair")
  .nullish();
const Flag = z.boolean("must be true or false").nullish();
const object = (shape: z.ZodRawShape) => z.looseObject(shape, "must be an object");

const Part = object({
  text: Text,
  raw: z
    .string("must be base64")
    .regex(/^[\w+/\r\n-]*(={1,2}\s*)?$/, "must be base64")
    .nullish(),
  url: Text,
  filename: Text,
  mediaType: Text,
}).refine(
  ({ text, raw, url, data }) =>
    [text, raw, url, data].filter((value) => value !== undefined && value !== null).length < 2,
  "must have only one of text, raw, url and data",
);

const Params = object({
  tenant: Text,
  id: Text,
  contextId: Text,
  includeArtifacts: Flag,
  message: object({
    messageId: Text,
    contextId: Text,
    taskId: Text,
    parts: z.array(Part, "must be a list").nullish(),
  }).nullish(),
  configuration: object({ returnImmediately: Flag }).nullish(),
});

/** `agent` is the one that the URL names, or empty. */
export function requestOf(operation: Operation, params: unknown, agent: string): { tenant: string } {
  const json = checked("params", Params, params ?? {});
  if (agent && json.tenant && json.tenant !== agent) {
    throw invalid("INVALID_FIELD", "tenant names another agent than the URL does.");
  }
  try {
    return CALLS[operation].fromJson({ ...json, tenant: agent || json.tenant });
  } catch (error) {
    throw malformed(messageOf(error));
  }
}
