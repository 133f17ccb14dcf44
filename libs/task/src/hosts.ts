// The hosts that people have named for a task: when it was submitted, and since.
import type { Submission } from "@cuebus/protocol";
import { isEndpoint } from "@cuebus/protocol/hosts";
import type { Status } from "./status.ts";

export type Hosts = Pick<Status, "submission" | "laterHosts">;

export function namedHosts({ submission, laterHosts }: Hosts): string[] {
  return [...new Set([...(submission?.allowHosts ?? []), ...laterHosts.keys()])];
}

/** Those that were named with an operator's key, whose word a private address needs. */
export function vouchedHosts({ submission, laterHosts }: Hosts): string[] {
  const later = [...laterHosts].flatMap(([host, { byOperator }]) => (byOperator ? host : []));
  return [...(submission?.byOperator ? submission.allowHosts : []), ...later];
}

/** With those whose requests were approved. */
export function reachableHosts(status: Hosts & Pick<Status, "grants">): string[] {
  const approved = status.grants.flatMap(({ kind, target }) => (kind === "host" ? target : []));
  return [...new Set([...namedHosts(status), ...approved])];
}

/** What a follow-up inherits. It has one word for all its addresses, so an operator's counts only if it was for each. */
export function inheritedHosts(status: Hosts): Pick<Submission, "allowHosts" | "byOperator"> {
  const [allowHosts, vouched] = [namedHosts(status), new Set(vouchedHosts(status))];
  const hasWord = status.submission?.byOperator || vouched.size > 0;
  return { allowHosts, byOperator: hasWord && allowHosts.filter(isEndpoint).every((host) => vouched.has(host)) };
}
