// What a model's name says of it, wherever it is served. Servers put their own prefixes before a maker's name, as in
// `~anthropic/claude-sonnet-latest` and `us.anthropic.claude-opus-5`.
import type { ModelSpec, ReasoningEffort, RequestRules } from "@cuebus/protocol";

export type Traits = Partial<Omit<ModelSpec, "provider" | "name" | "endpoint" | "dialect" | "owner">>;
export type Family = "claude" | "gpt" | "gemini" | "mistral" | "kimi";

interface FamilyRow {
  names: RegExp;
  traits(name: string, effort: ReasoningEffort | undefined): Traits;
}

const MINUTE = 60_000;

const FAMILIES: Record<Family, FamilyRow> = {
  claude: { names: /claude|(^|[/.])(opus|sonnet|haiku|fable|mythos)\b/, traits: claude },
  gpt: { names: /\bgpt-(\d|\w+-latest)|(^|\/)o[134]\b/, traits: gpt },
  gemini: {
    names: /(^|[/.])gemini/,
    traits: (name) => ({
      cache: "prefix",
      minCachedTokens: name.includes("2.5") ? 2048 : 4096,
      takesImages: true,
      rules: { noGifs: true },
    }),
  },
  // These rules are its tokenizer's, so they hold on a server of one's own too.
  mistral: {
    names: /(mi[sx]|devs|codes|magis|minis|pix)tral/,
    traits: () => ({ rules: { noUserAfterResult: true, callIds: "nine_alphanumeric" } }),
  },
  // It takes an empty string for no reasoning at all, and refuses the request.
  kimi: { names: /kimi-(k2\.[5-9]|k[3-9]|.*thinking)/, traits: () => ({ rules: { reasoningStandIn: " " } }) },
};

export const ALL_FAMILIES = Object.keys(FAMILIES) as Family[];

export const familyOf = (name: string, among: readonly Family[] = ALL_FAMILIES): Family | undefined =>
  among.find((family) => FAMILIES[family].names.test(name.toLowerCase()));

export const traitsOfFamily = (family: Family, name: string, effort: ReasoningEffort | undefined): Traits =>
  FAMILIES[family].traits(name.toLowerCase(), effort);

/** 506 for 5.6. An alias such as `claude-sonnet-latest` names no version, and counts as the newest. */
export function versionOf(name: string): number {
  const [, major, minor = 0] =
    /(?:gpt|gemini|claude|opus|sonnet|haiku|fable|mythos)-(\d)(?:[-.]?(\d\d?)(?!\d))?/.exec(name) ?? [];
  return major ? Number(major) * 100 + Number(minor) : Number.POSITIVE_INFINITY;
}

function gpt(name: string, effort: ReasoningEffort | undefined): Traits {
  const version = name.includes("gpt-") ? versionOf(name) : 0;
  const reasons = version === 0 || (version >= 500 && !name.includes("-chat"));
  const takesImages = version >= 500 || /gpt-4(o|\.1|-turbo)|\bo[134](?!-mini)|o4-mini/.test(name);
  const rules = { asksForEncryptedReasoning: reasons, showsReasoning: reasons && effort !== "none" };
  const traits = { minCachedTokens: 1024, takesImages };
  return version >= 506
    ? { ...traits, cache: "breakpoints", cacheTtlMs: 30 * MINUTE, rules: { ...rules, explicitCache: true } }
    : { ...traits, cache: "prefix", rules };
}

const CLAUDE_MINIMUMS: [RegExp, number][] = [
  [/(opus|fable|mythos)-5|-5[-.][5-9]\b/, 512],
  [/sonnet-(5|4[-.][56])|opus-4[-.]8/, 1024],
  [/opus-4[-.]7/, 2048],
  [/opus-4[-.][56]|haiku-4[-.]5/, 4096],
];

function claude(name: string, effort: ReasoningEffort | undefined): Traits {
  const thinking = thinkingOf(name, effort);
  return {
    window: 200_000,
    cache: "breakpoints",
    cacheTtlMs: 5 * MINUTE,
    minCachedTokens: CLAUDE_MINIMUMS.find(([pattern]) => pattern.test(name))?.[1],
    takesImages: true,
    // A model that cannot stop thinking thinks as little as it can.
    reasoningEffort: effort === "none" && thinking === "adaptive" ? "low" : effort,
    rules: {
      keepsReasoning: false,
      callIds: "word",
      cacheControl: "on_result",
      thinking,
      showsReasoning: thinking === "adaptive",
    },
  };
}

function thinkingOf(name: string, effort: ReasoningEffort | undefined): RequestRules["thinking"] {
  const version = versionOf(name);
  // From 5 on a model thinks unasked, and saying so lets us ask to see it.
  if (effort === undefined) return version >= 500 ? "adaptive" : undefined;
  if (effort !== "none") return version >= 406 ? "adaptive" : "budget";
  if (name.includes("sonnet") && version === 505) return "between_tools";
  const lastThatStops = /fable|mythos/.test(name) ? 0 : name.includes("haiku") ? 505 : 500;
  return version <= lastThatStops ? "disabled" : "adaptive";
}
