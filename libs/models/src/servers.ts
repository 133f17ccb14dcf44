// Which of the configured servers a model is at. Each has its own key and headers, and shares them with no other.
import type { ModelSpec, Provider } from "@cuebus/protocol";
import type { Api } from "./dialects/routes.ts";
import { companyAt, DIALECTS, dialectAt, dialectNamed } from "./dialects/table.ts";
import { DialectName, given, type ModelSettings, misconfigured } from "./settings.ts";

export interface Server {
  /** Its name in `providers`. */
  name?: string;
  url: URL;
  dialect?: DialectName;
  apiKey?: string;
  headers: Record<string, string>;
  urlSetting: string;
  keySetting: string;
}

/** `name` is as the server knows it. */
export type Choice = { provider: "local" } | { provider: Api; server: Server; name?: string };

/** The two pairs of a key and an address that need no name. */
type Pair = "openai" | "anthropic";

/** The API of the configured model. Throws if a setting that it needs is missing or malformed. */
export const chooseProvider = (settings: ModelSettings): Provider => chooseServer(settings).provider;

export function chooseServer(settings: ModelSettings): Choice {
  const model = given(settings.model);
  const [prefix = "", ...rest] = model?.split("/") ?? [];
  const entry = entryOf(settings, prefix);
  if (entry && rest.length > 0) {
    const server = namedServer(settings, prefix);
    const name = given(rest.join("/")) ?? deploymentIn(server);
    // Several companies imitate Anthropic's API under such a path.
    const byPath = /\/(anthropic(\/v1)?|v1\/messages)\/*$/.test(server.url.pathname) ? "anthropic" : "chat";
    return { provider: entry.api ?? apiAt(server, meantBy(settings, name, prefix)) ?? byPath, server, name };
  }
  const pair = pairFor(settings, model ?? "");
  if (!pair) {
    const [first] = Object.keys(settings.providers ?? {});
    // With providers and nothing else, a name that is none of theirs is a slip, and no reason to download a model.
    if (first && settings.provider !== "local" && !model?.endsWith(".gguf")) {
      throw misconfigured(`${noProvider(settings, model)} Name a model as PROVIDER/MODEL, such as ${first}/….`);
    }
    return { provider: "local" };
  }
  const server = pairedServer(settings, pair);
  const name = model ?? deploymentIn(server);
  if (rest.length > 0 && dialectNamed(companyAt(server.url)).hasPlainNames) {
    throw misconfigured(`${noProvider(settings, model)} No model at ${server.url.host} has a slash in its name.`);
  }
  const api = pair === "anthropic" ? pair : (apiAt(server, meantBy(settings, name)) ?? "chat");
  return { provider: settings.provider ?? api, server, name };
}

/** The server of a task's model, by today's settings. */
export function serverOf(settings: ModelSettings, { provider, endpoint, dialect }: ModelSpec): Server {
  if (endpoint !== undefined) return namedServer(settings, endpoint);
  if (provider === "local") return localServer(settings);
  if (provider !== "anthropic") return pairedServer(settings, "openai");
  // One address of a cloud serves all three APIs.
  const isAtOpenAiPair =
    settings.provider !== "anthropic" &&
    given(settings.openaiBaseUrl) &&
    dialectNamed(DialectName.safeParse(dialect).data).api;
  return pairedServer(
    settings,
    isAtOpenAiPair && dialectOfPair(settings, "openai") === dialect ? "openai" : "anthropic",
  );
}

export function localServer({ local }: ModelSettings): Server {
  if (!local) {
    throw misconfigured("No local model is running here. Set OPENAI_API_KEY, ANTHROPIC_API_KEY or OPENAI_BASE_URL.");
  }
  return { url: new URL(local.baseUrl), apiKey: local.apiKey, headers: {}, urlSetting: "", keySetting: "" };
}

/** The user's own facts about a model: those under `PROVIDER/MODEL`, or else under its name alone. */
export function overridesOf({ catalog = {} }: ModelSettings, name: string, provider?: string) {
  const key = [...(provider ? [`${provider}/${name}`] : []), name].find((key) => Object.hasOwn(catalog, key));
  return key === undefined ? undefined : catalog[key];
}

const meantBy = (settings: ModelSettings, name = "", provider?: string) =>
  overridesOf(settings, name, provider)?.sameAs ?? name;

const entryOf = ({ providers = {} }: ModelSettings, name: string) =>
  Object.hasOwn(providers, name) ? providers[name] : undefined;

const noProvider = ({ providers = {} }: ModelSettings, model = "") =>
  model.includes("/")
    ? `No provider is named "${model.split("/")[0]}". Those in \`providers\` are: ${Object.keys(providers).join(", ") || "none"}.`
    : "The only providers are those in `providers`.";

/** Another server that speaks OpenAI's dialect is sure to have only Chat Completions. */
const apiAt = ({ url, dialect }: Server, model: string): Api | undefined =>
  dialect === "openai" && companyAt(url) !== "openai" ? "chat" : dialectNamed(dialect).api?.(model);

const deploymentIn = ({ url, dialect }: Server) =>
  dialect === "azure" ? /\/deployments\/([^/]+)/.exec(url.pathname)?.[1] : undefined;

function pairFor(settings: ModelSettings, model: string): Pair | undefined {
  const { provider } = settings;
  if (provider) return provider === "local" ? undefined : provider === "anthropic" ? provider : "openai";
  if (hasCompatibleServer(settings)) return "openai";
  // A maker's model must never be quietly answered by another, least of all by the local one.
  if (model.startsWith("claude-")) return "anthropic";
  if (isSet(settings, "openai") || /^(gpt-\d|o\d)/.test(model)) return "openai";
  if (isSet(settings, "anthropic")) return "anthropic";
  return settings.dialect && (settings.dialect === "anthropic" ? "anthropic" : "openai");
}

const isSet = (settings: ModelSettings, pair: Pair) =>
  Boolean(given(settings[`${pair}ApiKey`]) ?? given(settings[`${pair}BaseUrl`]));

const hasCompatibleServer = (settings: ModelSettings) => companyAt(urlOfPair(settings, "openai")) !== "openai";

const urlOfPair = (settings: ModelSettings, pair: Pair) =>
  parseUrl(given(settings[`${pair}BaseUrl`]) ?? DIALECTS[pair].address ?? "", `${pair.toUpperCase()}_BASE_URL`);

/** The pair that `dialect` and `modelHeaders` belong to. No task's choice of a model changes it. */
function mainPair(settings: ModelSettings): Pair | undefined {
  if (!settings.dialect && !settings.modelHeaders) return undefined;
  if (
    !settings.provider &&
    !hasCompatibleServer(settings) &&
    isSet(settings, "openai") &&
    isSet(settings, "anthropic")
  ) {
    const setting = settings.modelHeaders ? "CUEBUS_MODEL_HEADERS" : "CUEBUS_DIALECT";
    throw misconfigured(
      `${setting} could be meant for OpenAI or for Anthropic, since both are set. Set CUEBUS_PROVIDER, or use \`providers\`.`,
    );
  }
  return pairFor(settings, "");
}

const dialectOfPair = (settings: ModelSettings, pair: Pair) =>
  (mainPair(settings) === pair ? settings.dialect : undefined) ?? dialectAt(urlOfPair(settings, pair));

function pairedServer(settings: ModelSettings, pair: Pair): Server {
  const prefix = pair.toUpperCase();
  const dialect = dialectOfPair(settings, pair);
  // The key is the maker's own unless an address says otherwise, so it goes to no address that we supply.
  if (dialect !== pair && !given(settings[`${pair}BaseUrl`])) {
    const usual = dialectNamed(dialect).address;
    throw misconfigured(`CUEBUS_DIALECT=${dialect} needs ${prefix}_BASE_URL${usual ? `, such as ${usual}` : ""}.`);
  }
  const workspace = pair === "anthropic" ? given(settings.anthropicWorkspaceId) : undefined;
  if (workspace && !/^[\w-]+$/.test(workspace))
    throw misconfigured("ANTHROPIC_WORKSPACE_ID must be an id, such as wrkspc_01….");
  return checked({
    url: urlOfPair(settings, pair),
    dialect,
    apiKey: given(settings[`${pair}ApiKey`]),
    headers: {
      ...(workspace && { "anthropic-workspace-id": workspace }),
      ...(mainPair(settings) === pair && settings.modelHeaders),
    },
    urlSetting: `${prefix}_BASE_URL`,
    keySetting: `${prefix}_API_KEY`,
  });
}

function namedServer(settings: ModelSettings, name: string): Server {
  const entry = entryOf(settings, name);
  if (!entry) throw misconfigured(noProvider(settings, `${name}/`));
  const [, unset] = /\$\{(\w+)}/.exec(JSON.stringify(entry)) ?? [];
  if (unset) throw misconfigured(`The provider "${name}" needs the variable ${unset}, which is not set here.`);
  const urlSetting = `providers.${name}.baseUrl`;
  const ownUrl = given(entry.baseUrl);
  const byName = DialectName.safeParse(name.toLowerCase()).data;
  const address = ownUrl ?? dialectNamed(entry.dialect ?? byName).address;
  if (!address) throw misconfigured(`The provider "${name}" needs a baseUrl.`);
  const url = parseUrl(address, urlSetting);
  return checked({
    name,
    url,
    dialect: entry.dialect ?? dialectAt(url) ?? byName,
    apiKey: given(entry.apiKey),
    headers: entry.headers ?? {},
    urlSetting,
    keySetting: `providers.${name}.apiKey`,
  });
}

/** Whether a header of the user's own does the work of a key. */
export const signsInByHeader = ({ headers }: Server) =>
  Object.keys(headers).some((name) => /^authorization$|key$/.test(name));

function checked(server: Server): Server {
  const { url, dialect, apiKey, urlSetting, keySetting } = server;
  const strays = [...url.searchParams.keys()].filter((name) => dialect !== "azure" || name !== "api-version");
  if (url.username || url.password || strays.length > 0) {
    const hint = strays.includes("api-version") ? "For Azure, set its dialect." : "A key has a setting of its own.";
    throw misconfigured(`${urlSetting} must hold no user, password or query. ${hint}`);
  }
  const company = companyAt(url);
  if (!apiKey && (company === "openai" || company === "anthropic") && !signsInByHeader(server)) {
    throw misconfigured(`${url.host} needs ${keySetting}. For a server of your own, set ${urlSetting}.`);
  }
  if (apiKey && /[^\x20-\x7e]/.test(apiKey)) {
    throw misconfigured(`${keySetting} holds a character that no key has. Copy it again.`);
  }
  return server;
}

function parseUrl(text: string, setting: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw misconfigured(`${setting} must be an http or https address, such as http://localhost:8000/v1.`);
}
