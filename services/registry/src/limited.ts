// What the calling agent's policy leaves of a tenant's APIs, and how the rest is refused.
import type { ApiRecord } from "@cuebus/registry";
import { CuebusError, nameSome } from "@cuebus/system";
import { allowsOperation, allowsPartOf, type Bound } from "@cuebus/task";
import { oneLine } from "./catalog/text.ts";

const LIST_CHARS = 1_000;

/** A registered host has no operations, so it is allowed whole or not at all. */
export function apisWithin<Api extends ApiRecord>(policy: Bound, apis: Api[]): Api[] {
  return apis.filter(({ name, target }) => (target.kind === "host" ? allowsOperation : allowsPartOf)(policy, name));
}

export function operationsWithin<One extends { id: string }>(policy: Bound, api: string, operations: One[]): One[] {
  if (allowsOperation(policy, api)) return operations;
  const listed = new Set(policy?.apis);
  return operations.filter(({ id }) => listed.has(`${api}.${id}`));
}

export function describeApis(policy: Bound): string {
  const { apis = [] } = policy ?? {};
  return apis.length > 0 ? `This agent may use only: ${nameSome(apis, LIST_CHARS)}.` : "This agent may use no API.";
}

export function beyondPolicy(policy: Bound, what: string): CuebusError {
  const text = `Not allowed: ${oneLine(what, 200)}. ${describeApis(policy)} No approval can change that.`;
  return new CuebusError("forbidden", "BEYOND_POLICY", text);
}
