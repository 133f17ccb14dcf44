// `describeModel` opens no connection, so these addresses are only names.
import { expect, it } from "vitest";
import { describeModel } from "./describe.ts";

const openai = { openaiApiKey: "k" };
const local = { baseUrl: "http://127.0.0.1:1/v1", apiKey: "k", model: "small", window: 8192 };

it.each([openai, { anthropicApiKey: "k" }])(
  "knows the price and window of the default model for %j",
  async (settings) => {
    const model = await describeModel({ ...settings, cache: "prefix" });
    expect(model).toMatchObject({ cache: "breakpoints", takesImages: true });
    expect(model.window).toBeGreaterThan(200_000);
    expect(model.prices.cacheRead).toBeLessThan(model.prices.input);
  },
);

it("reads tiers, and knows that older models cache by prefix", async () => {
  const { cache, prices } = await describeModel(openai, "gpt-5.5");
  expect(cache).toBe("prefix");
  expect(prices.tiers).toMatchObject([{ above: 272_000, input: 2 * prices.input }]);
});

it.each(["http://localhost:8000/v1", "https://models.test/v1"])(
  "gives no maker's price to a model at %s",
  async (openaiBaseUrl) => {
    expect(await describeModel({ openaiBaseUrl, cache: "breakpoints" }, "gpt-4o")).toStrictEqual({
      ...(openaiBaseUrl.includes("localhost") ? { isOnThisMachine: true, owner: "" } : { owner: "models.test" }),
      rules: { keepsReasoning: true, cacheKeyField: "prompt_cache_key" },
      provider: "chat",
      name: "gpt-4o",
      window: 128_000,
      cache: "breakpoints",
      takesImages: false,
    });
  },
);

it("leaves an unlisted model's price unknown", async () => {
  expect(await describeModel(openai, "gpt-99")).not.toHaveProperty("prices");
});

it("prices a listed host's models by that host", async () => {
  const model = await describeModel({ openaiBaseUrl: "https://openrouter.ai/api/v1" }, "anthropic/claude-sonnet-5");
  expect(model).toMatchObject({ dialect: "openrouter", cache: "breakpoints", prices: { input: expect.any(Number) } });
});

it("puts the user's facts first", async () => {
  const own = { window: 5000, prices: { input: 1, output: 2 }, takesImages: false };
  expect(await describeModel({ ...openai, contextWindow: 9000, catalog: { "gpt-4o": own } }, "gpt-4o")).toMatchObject(
    own,
  );
  expect((await describeModel({ ...openai, contextWindow: 9000 }, "gpt-4o")).window).toBe(9000);
});

it("sends a task's Claude model to Anthropic when both keys are set", async () => {
  expect((await describeModel({ ...openai, anthropicApiKey: "k" }, "claude-opus-5")).provider).toBe("anthropic");
});

it("describes the local model as free, and no larger than its server", async () => {
  const model = await describeModel({ local, contextWindow: 100_000 });
  expect(model).toMatchObject({ provider: "local", name: "small", window: 8192, prices: { input: 0, output: 0 } });
  expect(model.rules?.oneCallAtATime).toBe(true);
  await expect(describeModel({ local }, "large")).rejects.toThrow("The local model is small");
});

it("asks for the name of a compatible server's model", async () => {
  await expect(describeModel({ openaiBaseUrl: "http://localhost:8000/v1" })).rejects.toThrow("CUEBUS_MODEL");
});

const VERTEX = "aiplatform.googleapis.com/v1/projects/p/locations/l";

it.each([
  ["eu.api.openai.com/v1", "gpt-6.1-sol", 2.2],
  ["r.openai.azure.com", "gpt-6.1-sol", 2],
  ["r.openai.azure.com", "deployed", 2],
  ["bedrock-runtime.us-east-1.amazonaws.com", "global.anthropic.claude-sonnet-5-5", 2],
  ["bedrock-mantle.us-east-1.api.aws", "anthropic.claude-sonnet-5-5", 2.2],
  ["bedrock-mantle.us-east-1.api.aws", "openai.gpt-oss-120b", 0.15],
  [VERTEX, "claude-sonnet-5-5", 2],
  [`europe-west1-${VERTEX}`, "claude-sonnet-5-5", 2.2],
  [VERTEX, "gemini-2.5-pro", 1.25],
  ["openrouter.ai/api/v1", "~anthropic/claude-sonnet-latest", 2],
])("at %s prices the input of %s at %d", async (address, name, input) => {
  const settings = { ...openai, openaiBaseUrl: `https://${address}`, catalog: { deployed: { sameAs: "gpt-6.1-sol" } } };
  expect((await describeModel(settings, name)).prices?.input).toBe(input);
});

it("gives a server that only speaks a company's dialect none of its prices", async () => {
  const settings = { openaiBaseUrl: "https://models.test/v1", dialect: "mistral" };
  expect(await describeModel(settings, "mistral-large")).not.toHaveProperty("prices");
});
