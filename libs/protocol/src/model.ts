// What passes between an agent and a model, in no provider's terms.
import { z } from "zod";
import { Json } from "./json.ts";
import { RequestRules } from "./request-rules.ts";

const count = z.int().nonnegative();

export { Json };

export const JsonSchema = z.record(z.string(), Json);
export type JsonSchema = z.infer<typeof JsonSchema>;

export const Provider = z.enum(["openai", "chat", "anthropic", "local"]);
export type Provider = z.infer<typeof Provider>;

export const CacheKind = z.enum(["prefix", "breakpoints"]);
export type CacheKind = z.infer<typeof CacheKind>;

const Rates = z.object({
  input: z.number().nonnegative(),
  output: z.number().nonnegative(),
  cacheRead: z.number().nonnegative().optional(),
  cacheWrite: z.number().nonnegative().optional(),
});

/** US dollars for a million tokens. */
export const Prices = Rates.extend({
  /** Rates for the whole of a request whose prompt has more than `above` tokens, in rising order. */
  tiers: z.array(Rates.extend({ above: count })).optional(),
});
export type Prices = z.infer<typeof Prices>;

export const ReasoningEffort = z.enum(["none", "minimal", "low", "medium", "high", "xhigh", "max"]);
export type ReasoningEffort = z.infer<typeof ReasoningEffort>;

/** A model as it is frozen into a task. Addresses and keys are not here: each replica has its own. */
export const ModelSpec = z.object({
  provider: Provider,
  /** As its server knows it. */
  name: z.string(),
  /** The name of its server among the `providers` of the settings. */
  endpoint: z.string().optional(),
  /** Tokens that a prompt and its reply may hold together. */
  window: z.int().positive(),
  maxOutputTokens: z.int().positive().optional(),
  cache: CacheKind,
  /** How long an unused prefix stays cached. Absent if unknown. */
  cacheTtlMs: z.int().positive().optional(),
  /** The provider caches no prompt shorter than this. Absent if unknown. */
  minCachedTokens: count.optional(),
  takesImages: z.boolean(),
  /** Absent if unknown, which is not the same as free. */
  prices: Prices.optional(),
  /** Its server says what each call cost, so a cost limit can be kept without `prices`. */
  reportsCost: z.boolean().optional(),
  /** Absent for the model's own default. */
  reasoningEffort: ReasoningEffort.optional(),
  /** The kind of server whose `rules` these are. Absent for an unknown one. */
  dialect: z.string().optional(),
  rules: RequestRules.optional(),
  /** The company or the domain that its address named, to keep the history from any other. Absent in 0.1.0. */
  owner: z.string().optional(),
  /** Its server was on loopback, so the history is not meant to leave the machine. */
  isOnThisMachine: z.boolean().optional(),
});
export type ModelSpec = z.infer<typeof ModelSpec>;

/** The name by which a user asks for this model. */
export const fullNameOf = ({ endpoint, name }: Pick<ModelSpec, "endpoint" | "name">): string =>
  endpoint === undefined ? name : `${endpoint}/${name}`;

export const isSameModel = (one: ModelSpec, other: ModelSpec): boolean =>
  one.provider === other.provider && one.endpoint === other.endpoint && one.name === other.name;

/** Input includes the tokens read from and written to the cache; output includes reasoning. Absent means unknown. */
export const Usage = z.object({
  inputTokens: count.optional(),
  outputTokens: count.optional(),
  cacheReadTokens: count.optional(),
  cacheWriteTokens: count.optional(),
  reasoningTokens: count.optional(),
  costUsd: z.number().nonnegative().optional(),
});
export type Usage = z.infer<typeof Usage>;

export const FunctionSpec = z.object({ name: z.string(), description: z.string(), parameters: JsonSchema });
export type FunctionSpec = z.infer<typeof FunctionSpec>;

/** A call as the model made it. `arguments` is its own string, which need not be valid JSON. */
export const ModelCall = z.object({
  /** The provider's id. Never empty and unique within one reply, but it may recur in later ones. */
  providerId: z.string(),
  name: z.string(),
  arguments: z.string(),
});
export type ModelCall = z.infer<typeof ModelCall>;

export const Image = z.object({ mediaType: z.string(), base64: z.string() });
export type Image = z.infer<typeof Image>;

export const Reply = z.object({
  text: z.string(),
  calls: z.array(ModelCall),
  /** `length`: cut off at the output limit, so no call in it may run. */
  finish: z.enum(["stop", "length", "refusal"]),
  /** What only the adapter understands and must replay verbatim: reasoning, signatures, item order. */
  native: Json.optional(),
  usage: Usage,
  /** Who answered, and the names that it gave the reply and the model. For tracing a call at the provider. */
  response: z.object({ host: z.string(), id: z.string(), model: z.string() }).partial().optional(),
});
export type Reply = z.infer<typeof Reply>;

/** `breakpoint` asks a provider that caches only at marks to cache up to the end of this message. */
export type PromptMessage =
  | { role: "system" | "user"; text: string; breakpoint?: boolean }
  | {
      role: "assistant";
      text: string;
      calls: ModelCall[];
      native?: Json;
      /**
       * Something at or before this message has changed since the model wrote it. `text` and `calls` are then
       * the truth, and whatever in `native` was bound to the old prefix must be left out.
       */
      stale?: boolean;
      /** The provider has refused the reasoning in `native`, so it is left out whether it is stale or not. */
      reasoningRefused?: boolean;
      breakpoint?: boolean;
    }
  | { role: "tool"; providerId: string; text: string; isError: boolean; images?: Image[]; breakpoint?: boolean };

export interface Prompt {
  functions: FunctionSpec[];
  /** System messages come first and nowhere else. Each call is followed by its result, in the order of the calls. */
  messages: PromptMessage[];
  /** Partitions the provider's cache: the same within a tenant, different between tenants. */
  cacheKey: string;
  /** Asks for a reply that is JSON of this shape. An adapter whose provider cannot enforce it appends it as text. */
  responseSchema?: JsonSchema;
}
