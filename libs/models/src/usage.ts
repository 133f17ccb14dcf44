import type { Usage } from "@cuebus/protocol";
import { z } from "zod";

/** A count that is missing or senseless is unknown, and no reason to lose a reply. */
export const Count = z.int().nonnegative().optional().catch(undefined);

export const knownCounts = (usage: Usage): Usage =>
  Object.fromEntries(Object.entries(usage).filter(([, count]) => count !== undefined));
