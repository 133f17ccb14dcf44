// Nothing here opens a connection, so these addresses are only names.
import { describe, expect, it } from "vitest";
import { describeModel } from "./describe.ts";
import { targetOf } from "./endpoint.ts";
import { ExtraHeaders } from "./headers.ts";
import { mayGoTo } from "./owner.ts";
import { chooseProvider, serverOf } from "./servers.ts";
import { ModelOverrides, NamedProviders } from "./settings.ts";

async function target(settings, name?: string) {
  const model = await describeModel(settings, name);
  return targetOf(serverOf(settings, model), model.provider, model.name);
}

it.each([
  [{}, "local"],
  [{ openaiApiKey: "", openaiBaseUrl: " " }, "local"],
  [{ openaiApiKey: "k" }, "openai"],
  [{ openaiApiKey: "k", openaiBaseUrl: "https://eu.api.openai.com/v1/" }, "openai"],
  [{ openaiBaseUrl: "http://localhost:8000/v1" }, "chat"],
  [{ openaiBaseUrl: "http://localhost:8000/v1", dialect: "openai" }, "chat"],
  [{ openaiBaseUrl: "http://localhost:8000/v1", provider: "openai" }, "openai"],
  [{ anthropicApiKey: "k" }, "anthropic"],
  [{ anthropicApiKey: "k", openaiApiKey: "k" }, "openai"],
  [{ anthropicApiKey: "k", openaiApiKey: "k", model: "claude-opus-5" }, "anthropic"],
  [{ openaiApiKey: "k", provider: "local" }, "local"],
])("takes %j for %s", (settings, provider) => {
  expect(chooseProvider(settings)).toBe(provider);
});

it.each([
  [{ provider: "openai" }, "OPENAI_API_KEY"],
  [{ provider: "chat" }, "OPENAI_BASE_URL"],
  [{ provider: "anthropic", openaiApiKey: "k" }, "ANTHROPIC_API_KEY"],
  [{ model: "gpt-5.5" }, "OPENAI_API_KEY"],
  [{ model: "claude-opus-5" }, "ANTHROPIC_API_KEY"],
  [{ openaiBaseUrl: "localhost:8000" }, "OPENAI_BASE_URL must be an http"],
  [{ openaiBaseUrl: "http://me:secret@localhost" }, "no user, password"],
  [{ openaiBaseUrl: "https://r.openai.azure.com/openai/v1?api-key=secret" }, "no user, password or query"],
  [{ openaiBaseUrl: "https://gateway.test/openai?api-version=preview" }, "For Azure, set its dialect"],
  [{ openaiApiKey: "sk-…" }, "OPENAI_API_KEY holds a character"],
  [{ openaiApiKey: "k", dialect: "groq" }, "needs OPENAI_BASE_URL, such as https://api.groq.com/openai/v1"],
  [{ openaiApiKey: "k", anthropicApiKey: "k", modelHeaders: { a: "b" } }, "CUEBUS_MODEL_HEADERS could be meant for"],
  [{ openaiApiKey: "k", model: "work/m" }, 'No provider is named "work"'],
  [{ providers: { groq: { apiKey: "k" } }, model: "grok/m" }, "are: groq"],
  [{ providers: { groq: { apiKey: "k" } } }, "PROVIDER/MODEL"],
  [{ providers: { openai: {} }, model: "openai/m" }, "needs providers.openai.apiKey"],
  [{ providers: { work: {} }, model: "work/m" }, "needs a baseUrl"],
  [{ providers: { groq: { apiKey: `\${GROQ_KEY}` } }, model: "groq/m" }, "the variable GROQ_KEY"],
])("refuses %j, naming %s", (settings, cause) => {
  expect(() => chooseProvider(settings)).toThrow(cause);
});

const AZURE = "https://r.openai.azure.com";
const DEPLOYED = `${AZURE}/openai/deployments/prod/chat/completions?api-version=2024-10-21`;
const RUNTIME = "https://bedrock-runtime.eu-west-1.amazonaws.com";
const MANTLE = "https://bedrock-mantle.us-east-1.api.aws";
const VERTEX = "https://aiplatform.googleapis.com/v1/projects/p/locations/global";

it.each([
  ["http://localhost:1/v1/chat/completions/", { model: "m" }, "http://localhost:1/v1/chat/completions"],
  ["http://localhost:11434", { model: "m" }, "http://localhost:11434/v1/chat/completions"],
  [AZURE, { model: "prod" }, `${AZURE}/openai/v1/responses`],
  [`${AZURE}/openai/v1/?api-version=preview`, { model: "prod" }, `${AZURE}/openai/v1/responses?api-version=preview`],
  [DEPLOYED, {}, `${AZURE}/openai/v1/responses`],
  [DEPLOYED, { provider: "chat" }, DEPLOYED],
  [
    `${AZURE}/openai/responses?api-version=2025-04-01-preview`,
    { model: "prod" },
    `${AZURE}/openai/responses?api-version=2025-04-01-preview`,
  ],
  [AZURE, { model: "DeepSeek-V3.2" }, `${AZURE}/openai/v1/chat/completions`],
  [
    "https://r.services.ai.azure.com/api/projects/x",
    { model: "claude-opus-5" },
    "https://r.services.ai.azure.com/anthropic/v1/messages",
  ],
  [
    "https://gateway.test/team/openai",
    { model: "prod", dialect: "azure" },
    "https://gateway.test/team/openai/v1/responses",
  ],
  [RUNTIME, { model: "eu.anthropic.claude-opus-5" }, `${RUNTIME}/anthropic/v1/messages`],
  [RUNTIME, { model: "openai.gpt-oss-120b-1:0" }, `${RUNTIME}/openai/v1/chat/completions`],
  [`${MANTLE}/v1`, { model: "anthropic.claude-opus-5" }, `${MANTLE}/anthropic/v1/messages`],
  [MANTLE, { model: "openai.gpt-5.5" }, `${MANTLE}/openai/v1/responses`],
  [MANTLE, { model: "qwen.qwen3-32b" }, `${MANTLE}/v1/chat/completions`],
  [
    VERTEX,
    { model: "claude-haiku-4-5@20251001" },
    `${VERTEX}/publishers/anthropic/models/claude-haiku-4-5@20251001:streamRawPredict`,
  ],
  [VERTEX, { model: "gemini-3.5-flash" }, `${VERTEX}/endpoints/openapi/chat/completions`],
  [`${VERTEX}/endpoints/42`, { model: "mine" }, `${VERTEX}/endpoints/42/chat/completions`],
])("posts to the right place for %s with %j", async (openaiBaseUrl, settings, url) => {
  expect((await target({ openaiBaseUrl, openaiApiKey: "k", ...settings })).url).toBe(url);
});

it("lets no model's name choose the path, and asks for Vertex's project", async () => {
  const settings = { openaiBaseUrl: VERTEX, openaiApiKey: "k" };
  await expect(target(settings, "claude/../../x")).rejects.toThrow("is not the name of a model");
  await expect(
    target({ ...settings, openaiBaseUrl: "https://aiplatform.googleapis.com" }, "claude-opus-5"),
  ).rejects.toThrow("must name a project");
});

it.each([
  [{ openaiBaseUrl: AZURE, openaiApiKey: "key\r\n", model: "m" }, { "api-key": "key" }],
  [{ openaiBaseUrl: AZURE, openaiApiKey: "eyJ.a.b", model: "m" }, { authorization: "Bearer eyJ.a.b" }],
  [{ openaiBaseUrl: VERTEX, openaiApiKey: "token", model: "claude-opus-5" }, { authorization: "Bearer token" }],
  [
    { anthropicApiKey: "key", anthropicWorkspaceId: "wrkspc_1", modelHeaders: { "x-team": "a" } },
    { "anthropic-version": "2023-06-01", "x-api-key": "key", "anthropic-workspace-id": "wrkspc_1", "x-team": "a" },
  ],
])("signs in for %j", async (settings, headers) => {
  expect(await target(settings)).toEqual(expect.objectContaining({ headers, credentials: undefined }));
});

describe("several providers", () => {
  const settings = {
    openaiBaseUrl: "https://openrouter.ai/api/v1",
    openaiApiKey: "main",
    anthropicApiKey: "other",
    modelHeaders: { "x-main": "1" },
    contextWindow: 9000,
    providers: NamedProviders.parse({
      groq: { apiKey: "groq" },
      lab: { baseUrl: "http://gpu.lab.test/v1", dialect: "vllm", headers: "X-Lab=2" },
      glm: { baseUrl: "https://glm.test/api/anthropic", apiKey: "glm" },
    }),
  };

  it.each([
    [
      "anthropic/claude-sonnet-5",
      "anthropic/claude-sonnet-5",
      "openrouter.ai",
      { authorization: "Bearer main", "x-main": "1" },
    ],
    ["constructor/m", "constructor/m", "openrouter.ai", { authorization: "Bearer main", "x-main": "1" }],
    ["groq/openai/gpt-oss-120b", "openai/gpt-oss-120b", "api.groq.com", { authorization: "Bearer groq" }],
    ["lab/Qwen/Qwen3-32B", "Qwen/Qwen3-32B", "gpu.lab.test", { "x-lab": "2" }],
    ["glm/glm-5", "glm-5", "glm.test", { "anthropic-version": "2023-06-01", "x-api-key": "glm" }],
  ])("sends %s to its server, with that server's headers alone", async (asked, name, host, headers) => {
    expect((await describeModel(settings, asked)).name).toBe(name);
    expect(await target(settings, asked)).toEqual(expect.objectContaining({ host, headers }));
  });

  it("keeps the main server's headers from a model at the other pair", async () => {
    const model = await describeModel({ anthropicApiKey: "other" });
    expect(serverOf(settings, model)).toEqual(expect.objectContaining({ apiKey: "other", headers: {} }));
  });

  it("gives a provider's model its own facts, and not the main model's window", async () => {
    const catalog = { m: { window: 1 }, "lab/m": { window: 2 } };
    const windows = ["lab/m", "groq/m", "lab/n"].map(
      async (name) => (await describeModel({ ...settings, catalog }, name)).window,
    );
    expect(await Promise.all(windows)).toEqual([2, 1, 128_000]);
  });

  it("finds no other server for a task whose provider this replica lacks", async () => {
    const model = await describeModel(settings, "lab/m");
    expect(() => serverOf({ ...settings, providers: {} }, model)).toThrow('No provider is named "lab"');
  });
});

it.each([
  [{ isOnThisMachine: true, owner: "" }, "http://127.0.0.1:9000", true],
  [{ isOnThisMachine: true, owner: "" }, "https://models.example.com", false],
  [{ owner: "openai" }, "https://eu.api.openai.com", true],
  [{ owner: "openai" }, "https://proxy.example.com", true],
  [{ owner: "openai" }, "https://api.together.xyz", false],
  [{ owner: "example.com", dialect: "mistral" }, "https://api.mistral.ai", false],
  [{ owner: "example.com", endpoint: "work" }, "https://new.example.com", true],
  [{ owner: "example.com", endpoint: "work" }, "https://models.example.org", false],
  // As 0.1.0 stored them.
  [{}, "https://models.example.com", true],
  [{ rules: { omit: ["a"] } }, "https://api.groq.com", true],
  [{}, "https://api.anthropic.com", true],
  [{}, "https://api.openai.com", false],
  [{ dialect: "deepseek" }, "https://openrouter.ai", false],
  [{ dialect: "deepseek" }, "https://api.groq.com", false],
])("the history of %o may go to %s: %s", async (model, address, expected) => {
  expect(await mayGoTo(model, new URL(address))).toBe(expected);
});

it.each([
  ["A=1, B=Bearer x==,", { a: "1", b: "Bearer x==" }],
  ["anthropic-beta=one,two,C=3", { "anthropic-beta": "one,two", c: "3" }],
  ["A = 1\r\nB=2\r\n", { a: "1", b: "2" }],
  [{ "X-Org": 7 }, { "x-org": "7" }],
])("reads the headers %j", (given, headers) => {
  expect(ExtraHeaders.parse(given)).toEqual(headers);
});

it.each(["Authorization: Bearer secret=", "secret", "Host=secret", "A=secret…"])(
  "refuses the headers %j without repeating them",
  (given) => {
    const { error } = ExtraHeaders.safeParse(given);
    expect(error?.issues.map(({ message }) => message.includes("secret"))).toEqual([false]);
  },
);

it("refuses a misspelt override or provider", () => {
  expect(() => ModelOverrides.parse({ m: { prices: { input: 1, output: 1, cache_read: 0 } } })).toThrow("cache_read");
  expect(() => NamedProviders.parse({ work: { base_url: "" } })).toThrow("base_url");
  expect(() => NamedProviders.parse({ "a/b": {} })).toThrow("A provider's name");
});
