import type { Usage } from "@cuebus/protocol";
import { withDoubles } from "@cuebus/system";
import { z } from "zod";

/** A count that is missing or senseless is unknown, and no reason to lose a reply. */
export const Count = z.int().nonnegative().optional().catch(undefined);

export const knownCounts = (usage: Usage): Usage =>
  Object.fromEntries(Object.entries(usage).filter(([, count]) => count !== undefined));

const Amount = z.preprocess(withDoubles, z.number().nonnegative());
const Figure = Amount.optional().catch(undefined);
const TICKS_PER_USD = 1e10;

/** The fields of `usage` in which providers say what a call cost, on whichever API. */
export const Bill = z.object({
  /** OpenRouter and LiteLLM give a number, Perplexity its parts. */
  cost: z
    .union([Amount, z.object({ total_cost: Amount }).transform((parts) => parts.total_cost)])
    .optional()
    .catch(undefined),
  is_byok: z.boolean().optional().catch(undefined),
  cost_details: z.object({ upstream_inference_cost: Figure }).optional().catch(undefined),
  /** xAI */
  cost_in_usd_ticks: Figure,
  /** DeepInfra */
  estimated_cost: Figure,
});

export function billedUsd(bill: z.infer<typeof Bill> | null | undefined): number | undefined {
  const { cost, is_byok, cost_details, cost_in_usd_ticks: ticks, estimated_cost } = bill ?? {};
  if (is_byok === false) return cost;
  if (is_byok) {
    // With the user's own key, OpenRouter's `cost` is only its fee, and the model's maker bills the rest.
    const upstream = cost_details?.upstream_inference_cost;
    return upstream === undefined ? undefined : upstream + (cost ?? 0);
  }
  // Other gateways say zero for a model that they have no price for.
  return cost || (ticks && ticks / TICKS_PER_USD) || estimated_cost || undefined;
}

/** An id or a name that a server gives its reply. Some send an empty one. */
export const Label = z.string().min(1).max(256).optional().catch(undefined);
