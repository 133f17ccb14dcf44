import { hash } from "node:crypto";
import type { TaskKey } from "@cuebus/actors";
import type { Submission } from "@cuebus/protocol";
import type { HeaderMap } from "@cuebus/registry";

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect|host)$/;
/** Some servers read an underscore as a hyphen. */
const RESERVED = /^cuebus[-_]/;
const METHOD_OVERRIDE = /^x[-_](http[-_])?method([-_]override)?$|^x[-_](original|rewrite)[-_]url$/;

/** Who a call is for. It comes from the task's journal, where no model writes. */
export interface Caller {
  task: string;
  tenant: string;
  user: string | undefined;
  metadata: Record<string, string>;
}

export function callerOf({ task, tenant }: TaskKey, { user, metadata }: Submission): Caller {
  return { task, tenant, user, metadata };
}

export function callerHeaders({ task, tenant, user, metadata }: Caller): Record<string, string> {
  const ascii = JSON.stringify(metadata).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return {
    "cuebus-task-id": task,
    "cuebus-tenant": tenant,
    "cuebus-metadata": ascii,
    ...(user !== undefined && { "cuebus-user": encodeURIComponent(user.toWellFormed()) }),
  };
}

/** In the form of a UUID, which some APIs insist on. No name that one task chooses gives another task's key. */
export function idempotencyKey({ tenant, task }: Caller, target: string, name: string): string {
  const digest = hash("sha256", JSON.stringify([tenant, task, target, name]));
  return digest.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}

/** Whether only the registry may set a header of a call to an API. */
export function isOwnHeader(header: string): boolean {
  const name = header.toLowerCase();
  const isFraming = HOP_BY_HOP.test(name) || /^(content-length|accept-encoding|idempotency-key)$/.test(name);
  return isFraming || RESERVED.test(name) || undoesChecks(name);
}

/** With a credential, these could turn a read into a write, or fetch an echoed secret in harmless-looking pieces. */
export function undoesChecks(name: string): boolean {
  return METHOD_OVERRIDE.test(name) || name === "range" || name === "if-range";
}

/** Less those that concern one connection, those that only the registry may set, and those that `drops` names. */
export function passOn(headers: HeaderMap, drops: (name: string) => boolean = () => false): HeaderMap {
  const listed = String(headers.connection ?? "").split(",");
  const named = new Set(listed.map((name) => name.trim().toLowerCase()));
  const entries = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value] as const);
  return Object.fromEntries(
    entries.filter(([name]) => !HOP_BY_HOP.test(name) && !RESERVED.test(name) && !named.has(name) && !drops(name)),
  );
}

/** A session that a credential has opened is as good as the credential. */
export function isPrivateReplyHeader(name: string): boolean {
  return name === "set-cookie" || name === "accept-ranges";
}
