// From a call's arguments to what is sent. A style may repeat a name for each item of a list, so this can be a job.
import { mismatchOf, parseArguments } from "./arguments.ts";
import type { Operation } from "./catalog/catalog.ts";
import { withoutChoices } from "./openapi/choose-media.ts";
import { type BuiltRequest, buildRequest } from "./openapi/request.ts";

export interface PreparedCall {
  json: string;
  mismatch?: string;
  request?: Omit<BuiltRequest, "url"> & { url: string };
}

export function prepareCall(bytes: Buffer, operation: Operation): PreparedCall {
  const args = parseArguments(new TextDecoder().decode(bytes));
  const [json, mismatch] = [
    JSON.stringify(Object.fromEntries(args)),
    mismatchOf(withoutChoices(args, operation.http), operation),
  ];
  if (mismatch || !operation.http) return { json, mismatch };
  const request = buildRequest(operation.http, args);
  return { json, request: { ...request, url: request.url.href } };
}
