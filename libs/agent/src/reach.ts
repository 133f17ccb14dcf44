// What a brief says of the world beyond the sandbox: hosts, utilities and APIs.
import type { Submission } from "@cuebus/protocol";
import { covers } from "@cuebus/protocol/hosts";
import { type ApiRecord, hostsAmong } from "@cuebus/registry";
import { headOf, nameSome, quoted } from "@cuebus/system";

const LIST_CHARS = 600;
/** The APIs share this, so that any number of them costs a few lines. */
const API_CHARS = 720;
const MAX_DESCRIBED_APIS = 6;
const FURTHER_APIS_CHARS = 200;

export interface Reach {
  /** Patterns: the task's, and those that the operator allows every task. */
  hosts: string[];
  denied: string[];
  apis: ApiRecord[];
}

export type Terms = Pick<Submission, "approve" | "allow" | "unattended">;

/** `runner`: whether this agent runs the commands, or the executors to whom it delegates. */
export function describeReach(reach: Reach, utilities: string[], terms: Terms, runner: "self" | "executors"): string[] {
  const apis = reach.apis.filter(({ target }) => target.kind !== "host");
  const useful = utilities.filter((name) => name !== "api" || apis.length > 0);
  const isOwn = runner === "self";
  const tools = isOwn ? "Shell utilities, with --help" : "Utilities that executors have";
  const calling = isOwn
    ? "APIs to call with `api` (`api search WORDS`, `api help NAME OPERATION`):"
    : "APIs that executors can search and call (registered keys are added):";
  return [
    ...describeHosts(reach, terms, isOwn ? "Commands" : "Executors"),
    ...(useful.length > 0 ? [`${tools}: ${nameSome(useful, LIST_CHARS)}`] : []),
    ...(apis.length > 0 ? [calling, ...describeApis(apis), ...describeWrites(terms)] : []),
  ];
}

function describeHosts({ hosts, denied, apis }: Reach, { approve, unattended }: Terms, who: string): string[] {
  const allows = (host: string): boolean => !covers(denied, host);
  const registered = hostsAmong(apis).flatMap(({ origin }) => (allows(origin.host) ? origin.origin : []));
  const open = [...new Set(hosts)].filter(allows);
  const asks = !unattended && approve !== "never";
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

function describeApis(apis: ApiRecord[]): string[] {
  const described = apis.slice(0, MAX_DESCRIBED_APIS);
  const room = API_CHARS / Math.max(3, described.length);
  const lines = described.map(({ name, description, operationCount: count, topics = [] }) => {
    const words = description.length > room / 2 ? `${headOf(description, room / 2)}…` : description;
    const line = `- ${name}${words && ` ${quoted(words)}`}, ${count} ${count === 1 ? "operation" : "operations"}`;
    // There may be more than the record has.
    const named = nameSome(topics, Math.max(room - line.length, 64)).replace(/ and \d+ more$/, ", …");
    return named ? `${line}: ${named}` : line;
  });
  const further = apis.slice(MAX_DESCRIBED_APIS).map(({ name }) => name);
  return further.length > 0 ? [...lines, `- ${nameSome(further, FURTHER_APIS_CHARS)}`] : lines;
}

function describeWrites({ approve, allow, unattended }: Terms): string[] {
  if (!unattended || approve === "never") return [];
  return [`Calls that write are refused${allow.length > 0 ? `, except to ${nameSome(allow, LIST_CHARS)}` : "."}`];
}
