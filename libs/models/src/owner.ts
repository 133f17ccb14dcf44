// Addresses may change, but a history must not go to another company, or off the machine, because a setting did.

import { isIP } from "node:net";
import type { ModelSpec } from "@cuebus/protocol";
import { isLoopback } from "@cuebus/protocol/hosts";
import { listedCompanyAt } from "./catalog.ts";
import { wasKnownBeforeRules } from "./dialects/rules.ts";
import { companyAt } from "./dialects/table.ts";

/** Who runs a server, as far as its address tells: a company that we know, or a domain. Empty for a bare address. */
export function ownerAt(url: URL): string {
  const labels = url.hostname.split(".");
  if (labels.length === 1 || isIP(url.hostname)) return "";
  return companyAt(url) ?? labels.slice(labels.length > 2 ? 1 : 0).join(".");
}

export async function mayGoTo({ endpoint, owner, dialect, isOnThisMachine }: ModelSpec, url: URL): Promise<boolean> {
  if (isLoopback(url)) return true;
  if (isOnThisMachine) return false;
  const company = companyAt(url);
  // A task of 0.1.0 says only whose dialect it speaks, and 0.1.0 knew few.
  if (owner === undefined) return !company || company === dialect || (!dialect && !wasKnownBeforeRules(company));
  if (owner === ownerAt(url)) return true;
  // An address that is no provider's is taken for a proxy. A named provider stays with its owner.
  return endpoint === undefined && !company && !(await listedCompanyAt(url));
}
