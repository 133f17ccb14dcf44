import { type CacheKind, Prices, type Provider, type ReasoningEffort } from "@cuebus/protocol";
import { CuebusError } from "@cuebus/system";
import { z } from "zod";

/** The user's own facts about models, by name. Each field replaces the catalog's. */
export const ModelOverrides = z.record(
  z.string(),
  z.strictObject({
    window: z.int().positive().optional(),
    maxOutputTokens: z.int().positive().optional(),
    takesImages: z.boolean().optional(),
    cacheTtlMs: z.int().positive().optional(),
    minCachedTokens: z.int().nonnegative().optional(),
    prices: Prices.strict().optional(),
    reportsCost: z.boolean().optional(),
  }),
);
export type ModelOverrides = z.infer<typeof ModelOverrides>;

export interface ModelSettings {
  provider?: Provider;
  model?: string;
  /** Tried in this order when the model cannot go on. */
  fallbackModels?: string[];
  contextWindow?: number;
  /** For an endpoint whose kind of cache is not known. */
  cache?: CacheKind;
  maxOutputTokens?: number;
  reasoningEffort?: ReasoningEffort;
  openaiApiKey?: string;
  openaiBaseUrl?: string;
  anthropicApiKey?: string;
  anthropicBaseUrl?: string;
  catalog?: ModelOverrides;
  /** A llama-server that the CLI has started. */
  local?: { baseUrl: string; apiKey: string; model: string; window: number };
  /** How long a model may be silent before it has begun its answer, and after. */
  firstOutputTimeoutMs?: number;
  stallTimeoutMs?: number;
}

export interface Endpoint {
  baseUrl: string;
  /** With its port, for messages. */
  host: string;
  apiKey?: string;
  /** The setting to name when the key is refused. */
  keySetting?: string;
}

const OPENAI_URL = "https://api.openai.com/v1";
const ANTHROPIC_URL = "https://api.anthropic.com";

export const isOpenAiHost = (host: string) => /(^|\.)api\.openai\.com$/.test(host);

/** The provider that these settings mean. Throws if a setting that it needs is missing or malformed. */
export function chooseProvider(settings: ModelSettings): Provider {
  const provider = settings.provider ?? impliedProvider(settings);
  if (provider !== "local") endpointOf(provider, settings);
  return provider;
}

function impliedProvider(settings: ModelSettings): Provider {
  const model = given(settings.model) ?? "";
  const baseUrl = given(settings.openaiBaseUrl);
  if (baseUrl && !isOpenAiHost(parseUrl(baseUrl, "OPENAI_BASE_URL").host)) return "chat";
  // A maker's model must never be quietly answered by another, least of all by the local one.
  if (model.startsWith("claude-")) return "anthropic";
  if (baseUrl || given(settings.openaiApiKey) || /^(gpt-\d|o\d)/.test(model)) return "openai";
  return given(settings.anthropicApiKey) || given(settings.anthropicBaseUrl) ? "anthropic" : "local";
}

export function endpointOf(provider: Provider, settings: ModelSettings): Endpoint {
  if (provider === "local") {
    if (!settings.local) {
      throw misconfigured("No local model is running here. Set OPENAI_API_KEY, ANTHROPIC_API_KEY or OPENAI_BASE_URL.");
    }
    const { baseUrl, apiKey } = settings.local;
    return { baseUrl, apiKey, host: new URL(baseUrl).host };
  }
  const [prefix, key, address, makersUrl, pastedPath] =
    provider === "anthropic"
      ? ["ANTHROPIC", settings.anthropicApiKey, settings.anthropicBaseUrl, ANTHROPIC_URL, /(\/v1(\/messages)?)?\/*$/]
      : ["OPENAI", settings.openaiApiKey, settings.openaiBaseUrl, OPENAI_URL, /(\/chat\/completions|\/responses)?\/*$/];
  const url = parseUrl(given(address) ?? makersUrl, `${prefix}_BASE_URL`);
  const apiKey = given(key);
  const keySetting = `${prefix}_API_KEY`;
  if (!apiKey && (isOpenAiHost(url.host) || url.origin === ANTHROPIC_URL)) {
    throw misconfigured(
      `The provider "${provider}" needs ${keySetting}, or ${prefix}_BASE_URL for a server of your own.`,
    );
  }
  if (apiKey && /[^\x20-\x7e]/.test(apiKey)) {
    throw misconfigured(`${keySetting} holds a character that no key has. Copy it again.`);
  }
  return { baseUrl: url.origin + url.pathname.replace(pastedPath, ""), host: url.host, apiKey, keySetting };
}

function parseUrl(text: string, setting: string): URL {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw misconfigured(`${setting} must be an http or https address, such as http://localhost:8000/v1.`);
  }
  if (url.username || url.password || url.search) {
    throw misconfigured(`${setting} must hold no user, password or query. A key has a setting of its own.`);
  }
  return url;
}

/** An empty variable is an unset one, and a key read from a file ends in a line break. */
export const given = (value: string | undefined) => value?.trim() || undefined;

export const misconfigured = (message: string) => new CuebusError("misconfigured", "MODEL_SETTINGS", message);
