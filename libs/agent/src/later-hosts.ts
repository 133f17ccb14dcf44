import type { History } from "@cuebus/context";
import type { Status } from "@cuebus/task";
import { type Move, notice } from "./moves.ts";

const MAX_NAMED_HOSTS = 30;

/** Tells an agent of the hosts that were granted while its task ran: once, and again if a summary has dropped that. */
export function announceHosts({ parts }: History, { laterHosts }: Status): Move | undefined {
  if (laterHosts.size === 0) return undefined;
  const latest = [...laterHosts.keys()].slice(-MAX_NAMED_HOSTS);
  const more = laterHosts.size - latest.length;
  const text = `The user now also lets commands reach: ${latest.join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
  // What came before the latest brief may be of an earlier task.
  const last = parts.findLast((part) => part.kind === "message" && (part.text === text || part.source === "brief"));
  // The brief of a child that started since names them already.
  const told = new Set(last?.kind === "message" ? last.text.split(/[\s,;]+/) : []);
  return latest.every((host) => told.has(host)) ? undefined : notice(text);
}
