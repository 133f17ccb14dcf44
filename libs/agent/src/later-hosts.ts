import type { History } from "@cuebus/context";
import { type Bound, commonHosts, type Status } from "@cuebus/task";
import { type Move, notice } from "./moves.ts";

const MAX_NAMED_HOSTS = 30;

/** Tells an agent of the hosts that were granted while its task ran: once, and again if a summary has dropped that. */
export function announceHosts({ parts }: History, { laterHosts }: Status, policy: Bound): Move | undefined {
  if (laterHosts.size === 0 || policy?.opensHosts) return undefined;
  const named = [...laterHosts.keys()];
  const hosts = (policy?.hosts && commonHosts(named, policy.hosts)) ?? named;
  const latest = hosts.slice(-MAX_NAMED_HOSTS);
  const more = hosts.length - latest.length;
  const text = `The user now also lets commands reach: ${latest.join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
  // What came before the latest brief may be of an earlier task.
  const last = parts.findLast((part) => part.kind === "message" && (part.text === text || part.source === "brief"));
  // The brief of a child that started since names them already.
  const told = new Set(last?.kind === "message" ? last.text.split(/[\s,;]+/) : []);
  return latest.every((host) => told.has(host)) ? undefined : notice(text);
}
