import type { Permission } from "@cuebus/protocol";
import { covers } from "@cuebus/protocol/hosts";
import { type Hosts, namedHosts } from "./hosts.ts";
import type { Status } from "./status.ts";

/** Whether a task may do this now: because it was submitted so, or because a person has granted it since. */
export function permits(status: Hosts & Pick<Status, "grants">, wanted: Permission): boolean {
  const { submission, grants } = status;
  if (!submission) return false;
  const { kind, target } = wanted;
  const granted = grants.filter((grant) => grant.kind === kind).map((grant) => grant.target);
  if (kind === "operation") {
    const isAllowed = submission.allow.some((name) => name === target || name === target.split(".")[0]);
    return submission.approve === "never" || isAllowed || granted.includes(target);
  }
  const listed = kind === "host" ? namedHosts(status) : submission.allow;
  // A grant is for the very name that a command asked for, which must not pass for a wildcard.
  return covers([...listed, ...granted.filter((name) => !name.includes("*"))], target);
}
