// What `explain` reports. Throughout, an absent figure is unknown, which is not the same as zero.
import type { Compacted, FellBack, Mended, Usage } from "@cuebus/protocol";

export type MissCause =
  | "first_request"
  | "compaction"
  | "summary"
  /** A follow-up that chose another model, or other instructions or functions. */
  | "model_changed"
  | "setup_changed"
  /** The provider refused a request, which was then written differently. */
  | "mend"
  /** Another model took over. */
  | "fallback"
  /** The request before was shorter than the least that the provider caches. */
  | "too_short"
  | "expiry"
  /** The prefix was intact and fresh, as far as we know, and the provider did not read it all. */
  | "provider"
  /** The prefix changed and no entry says why. This is a fault of ours. */
  | "unplanned";

export interface Miss {
  cause: MissCause;
  /** One sentence for a person. */
  text: string;
  /** Tokens that the cache would have served had it held all it could of this prompt. */
  missedTokens?: number;
  /** For `unplanned`: the first message that differs, from 0. Absent if the functions or the cache key do. */
  firstChange?: { index: number; role: string; excerpt: string };
}

export interface StepExplanation {
  step: number;
  /** When the reply was journaled, in milliseconds since 1970. */
  at: number;
  model: string;
  usage: Usage;
  /** Absent if the request read all of the one before from the cache, or if nothing says that it did not. */
  miss?: Miss;
}

export interface SideCall {
  purpose: "summary" | "result" | "discarded" | "probe";
  at: number;
  /** The last step before it, or 0. */
  afterStep: number;
  usage: Usage;
}

export interface ReductionExplanation {
  kind: "compaction" | "summary";
  trigger?: Compacted["trigger"];
  at: number;
  afterStep: number;
  fromStep: number;
  toStep: number;
  location: string;
  tokensBefore: number;
  tokensAfter: number;
}

/** A mend or a fallback. */
export interface Recovery {
  entry: Mended | FellBack;
  at: number;
  afterStep: number;
}

export interface Saving {
  tokens?: number;
  /** Net of what it cost, so it can be negative. */
  usd?: number;
}

export interface Explanation {
  steps: StepExplanation[];
  sideCalls: SideCall[];
  reductions: ReductionExplanation[];
  recoveries: Recovery[];
  /** Of steps and side calls. A figure is known only if it is known for each of them. */
  total: Usage;
  /** If only cache counts are missing for a cost: the cost with those tokens as ordinary input. */
  assumedUsd: number | undefined;
  /** Tokens read from the cache; dollars against the price of ordinary input, less the surcharge for writes. */
  savedByCaching: Saving;
  /** Tokens that were not sent; dollars against reading them from the cache, less rewrites and summary calls. */
  savedByCompaction: Saving;
}
