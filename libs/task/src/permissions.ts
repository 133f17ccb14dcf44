import type { Permission } from "@cuebus/protocol";
import type { Status } from "./status.ts";

const WITH_PORT = /^(\[.*]|[^:]*):(\d+)$/;

/** Whether a task may do this now: because it was submitted so, or because a person has granted it since. */
export function permits({ submission, grants }: Pick<Status, "submission" | "grants">, wanted: Permission): boolean {
  if (!submission) return false;
  const { kind, target } = wanted;
  const granted = grants.filter((grant) => grant.kind === kind).map((grant) => grant.target);
  if (kind === "operation") {
    const isAllowed = submission.allow.some((name) => name === target || name === target.split(".")[0]);
    return submission.approve === "never" || isAllowed || granted.includes(target);
  }
  const listed = kind === "host" ? submission.allowHosts : submission.allow;
  // A grant is for the very name that a command asked for, which must not pass for a wildcard.
  return [...listed, ...granted.filter((name) => !name.includes("*"))].some((pattern) => matchesHost(pattern, target));
}

/** `*.DOMAIN` stands for every name below the domain, and a pattern with no port for every port. */
export function matchesHost(pattern: string, target: string): boolean {
  const [listed, wanted] = [splitHost(pattern), splitHost(target)];
  if (listed.port !== undefined && listed.port !== wanted.port) return false;
  return listed.name.startsWith("*.") ? wanted.name.endsWith(listed.name.slice(1)) : listed.name === wanted.name;
}

function splitHost(text: string): { name: string; port: string | undefined } {
  const [, name = text, port] = WITH_PORT.exec(text) ?? [];
  return { name: name.toLowerCase().replace(/^\[|]$|\.$/g, ""), port };
}
