// What a brief says of the world beyond the sandbox: hosts, utilities and APIs.
import type { Submission } from "@cuebus/protocol";
import { covers, nameOf, targetOf } from "@cuebus/protocol/hosts";
import { type ApiRecord, hostsAmong } from "@cuebus/registry";
import { nameSome } from "@cuebus/system";
import { allowsHost, allowsOperation, allowsPartOf, type Bound, commonHosts } from "@cuebus/task";

const LIST_CHARS = 600;
/** So that any number of APIs costs a line. */
const API_CHARS = 200;

export interface Reach {
  /** Patterns: the task's, and those that the operator allows every task. */
  hosts: string[];
  denied: string[];
  apis: ApiRecord[];
}

export type Terms = Pick<Submission, "approve" | "allow" | "unattended"> & { policy?: Bound };

/** `runner`: whether this agent runs the commands, or the executors to whom it delegates. */
export function describeReach(reach: Reach, utilities: string[], terms: Terms, runner: "self" | "executors"): string[] {
  const apis = reach.apis.filter(({ name, target }) => target.kind !== "host" && allowsPartOf(terms.policy, name));
  const useful = utilities.filter((name) => name !== "api" || apis.length > 0);
  const isOwn = runner === "self";
  const tools = isOwn ? "Shell utilities, with --help" : "Utilities that executors have";
  const calling = isOwn
    ? "APIs to call with `api` (`api search WORDS`, `api help NAME OPERATION`)"
    : "APIs that executors can search and call (registered keys are added)";
  const names = apis.map(({ name }) => name);
  return [
    ...describeHosts(reach, terms, isOwn ? "Commands" : "Executors"),
    ...(useful.length > 0 ? [`${tools}: ${nameSome(useful, LIST_CHARS)}`] : []),
    ...(isOwn && useful.includes("doc2text")
      ? ["`doc2text [--csv --sheet NAME] FILE` prints a document or a sheet."]
      : []),
    ...(apis.length > 0 ? [`${calling}: ${nameSome(names, API_CHARS)}`, ...describeWrites(terms)] : []),
  ];
}

function describeHosts({ hosts, denied, apis }: Reach, { approve, unattended, policy }: Terms, who: string): string[] {
  const allows = (host: string): boolean => !covers(denied, host);
  const registered = hostsAmong(apis).flatMap(({ api, origin }) => {
    const target = targetOf(origin);
    const isWithin = target && allowsHost(policy, nameOf(target)) && allowsOperation(policy, api.name);
    return isWithin && allows(origin.host) ? origin.origin : [];
  });
  const { hosts: ceiling, opensHosts } = policy ?? {};
  const within = opensHosts ? ceiling : ceiling && commonHosts(hosts, ceiling);
  const open = [...new Set(within ?? hosts)].filter(allows);
  const askable = ceiling?.filter((host) => allows(host) && !open.includes(host));
  const asks = !unattended && approve !== "never" && askable?.length !== 0;
  if (asks && askable) {
    const free = [...open, ...registered];
    const first = free.length > 0 ? `${nameSome(free, LIST_CHARS)}, and ` : "";
    return [`${who} reach no host but ${first}if the user agrees, ${nameSome(askable, LIST_CHARS)}`];
  }
  if (open.length + registered.length === 0) {
    return [
      asks
        ? `${who} reach no network host, even for packages, unless the user agrees: trying asks them.`
        : `${who} reach no network host, so no package can be fetched.`,
    ];
  }
  const others = asks ? "and others only if the user agrees" : "and no others, even for packages";
  const lists = [
    ...(open.length > 0 ? [nameSome(open, LIST_CHARS)] : []),
    ...(registered.length > 0 ? [`with credentials added, ${nameSome(registered, LIST_CHARS)}`] : []),
  ];
  return [`${who} reach these hosts, ${others}: ${lists.join("; ")}`];
}

function describeWrites({ approve, allow, unattended, policy }: Terms): string[] {
  if (unattended && policy?.approve) return ["Calls that write are refused."];
  if (!unattended || approve === "never") return [];
  return [`Calls that write are refused${allow.length > 0 ? `, except to ${nameSome(allow, LIST_CHARS)}` : "."}`];
}
