import { ModelSpec, type Provider } from "@cuebus/protocol";
import { lookUp } from "./catalog.ts";
import { chooseProvider, endpointOf, given, isOpenAiHost, type ModelSettings, misconfigured } from "./settings.ts";

/** The newest mid-priced model of each maker that the catalog can price, so that a cost limit binds. */
const DEFAULT_OPENAI_MODEL = "gpt-6.1-sol";
const DEFAULT_ANTHROPIC_MODEL = "claude-sonnet-5-5";
const DEFAULT_WINDOW = 128_000;
const DEFAULT_CLAUDE_WINDOW = 200_000;
const DEFAULT_OUTPUT_LIMIT = 32_000;
const MINUTE = 60_000;

const DIALECTS = new Map([
  ["openrouter.ai", "openrouter"],
  ["api.deepseek.com", "deepseek"],
  ["generativelanguage.googleapis.com", "gemini"],
]);

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1])(:\d+)?$/;

const dialectOf = (host: string): string | undefined => (isOpenAiHost(host) ? "openai" : DIALECTS.get(host));

/** Addresses may change, but a history must not go to another company, or off the machine, because a variable did. */
export function mayGoTo({ dialect, isOnThisMachine }: ModelSpec, host: string): boolean {
  return LOOPBACK.test(host) || (!isOnThisMachine && (dialectOf(host) ?? dialect) === dialect);
}

/** Everything about a model that a task freezes. It calls no provider. */
export async function describeModel(settings: ModelSettings, asked?: string): Promise<ModelSpec> {
  const provider = chooseProvider({ ...settings, model: given(asked) ?? settings.model });
  const { baseUrl, host } = endpointOf(provider, settings);
  const dialect = dialectOf(host);
  const local = provider === "local" ? settings.local : undefined;
  if (local && given(asked) && asked !== local.model && asked !== settings.model) {
    throw misconfigured(`The local model is ${local.model}. To use ${asked}, configure its provider.`);
  }
  const name = local?.model ?? given(asked) ?? given(settings.model) ?? defaultModel(provider, dialect, host);
  const listed = local ? { window: local.window, prices: { input: 0, output: 0 } } : await lookUp(baseUrl, name);
  const own = settings.catalog?.[name];
  const wanted =
    own?.window ??
    settings.contextWindow ??
    listed.window ??
    (provider === "anthropic" ? DEFAULT_CLAUDE_WINDOW : DEFAULT_WINDOW);
  const window = Math.min(wanted, local?.window ?? wanted);
  // Anthropic demands a limit, and a small model that repeats itself would otherwise fill its window.
  const needsLimit = provider === "anthropic" || provider === "local";
  const outputLimit = needsLimit ? Math.min(DEFAULT_OUTPUT_LIMIT, Math.ceil(window / 4)) : undefined;
  const traits = traitsOf(provider, dialect, name);
  const spec = {
    provider,
    name,
    dialect,
    isOnThisMachine: LOOPBACK.test(host) || undefined,
    window,
    maxOutputTokens: own?.maxOutputTokens ?? settings.maxOutputTokens ?? outputLimit,
    reasoningEffort: settings.reasoningEffort,
    cache: traits.cache ?? settings.cache ?? "prefix",
    cacheTtlMs: own?.cacheTtlMs ?? traits.cacheTtlMs,
    minCachedTokens: own?.minCachedTokens ?? traits.minCachedTokens,
    takesImages: own?.takesImages ?? traits.takesImages ?? false,
    prices: own?.prices ?? listed.prices,
    reportsCost: own?.reportsCost ?? (dialect === "openrouter" || host === "api.x.ai" || undefined),
  };
  // As it will come back from the journal: without the fields that are unknown.
  return ModelSpec.parse(JSON.parse(JSON.stringify(spec)));
}

function defaultModel(provider: Provider, dialect: string | undefined, host: string): string {
  if (provider === "anthropic") return DEFAULT_ANTHROPIC_MODEL;
  if (provider === "openai") return DEFAULT_OPENAI_MODEL;
  const hint = dialect === "openai" ? ' Its newest models call functions only with the provider "openai".' : "";
  throw misconfigured(`Set CUEBUS_MODEL or --model to a model that ${host} serves.${hint}`);
}

type Traits = Partial<Pick<ModelSpec, "cache" | "cacheTtlMs" | "minCachedTokens" | "takesImages">>;

function traitsOf(provider: Provider, dialect: string | undefined, name: string): Traits {
  if (provider === "anthropic") return claudeTraits(name);
  if (provider === "local" || dialect === "deepseek") return { cache: "prefix" };
  if (dialect === "openai") return gptTraits(name);
  if (dialect === "gemini") return geminiTraits(name);
  if (dialect !== "openrouter") return {};
  const [maker, model = ""] = name.split("/");
  if (maker === "anthropic") return claudeTraits(model);
  if (maker === "openai") return gptTraits(model);
  return model.startsWith("gemini") ? geminiTraits(model) : {};
}

function gptTraits(name: string): Traits {
  const [, major = 0, minor = 0] = /^gpt-(\d+)(?:\.(\d+))?/.exec(name)?.map((part) => Number(part ?? 0)) ?? [];
  const takesImages = major >= 5 || /^(gpt-4(o|\.1|-turbo)|o[134](?!-mini)|o4-mini)/.test(name);
  return major > 5 || (major === 5 && minor >= 6)
    ? { cache: "breakpoints", cacheTtlMs: 30 * MINUTE, minCachedTokens: 1024, takesImages }
    : { cache: "prefix", minCachedTokens: 1024, takesImages };
}

const CLAUDE_MINIMUMS: [RegExp, number][] = [
  [/(opus|fable)-5|-5[-.]5/, 512],
  [/sonnet-(5$|4[-.]6)|opus-4[-.]8/, 1024],
  [/opus-4[-.]7/, 2048],
  [/opus-4[-.][56]|haiku-4[-.]5/, 4096],
];

function claudeTraits(name: string): Traits {
  const minCachedTokens = CLAUDE_MINIMUMS.find(([pattern]) => pattern.test(name))?.[1];
  return { cache: "breakpoints", cacheTtlMs: 5 * MINUTE, minCachedTokens, takesImages: name.includes("claude") };
}

function geminiTraits(name: string): Traits {
  return { cache: "prefix", minCachedTokens: name.includes("2.5") ? 2048 : 4096, takesImages: true };
}
