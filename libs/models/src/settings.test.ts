import { expect, it } from "vitest";
import { chooseProvider, endpointOf, ModelOverrides } from "./settings.ts";

it.each([
  [{}, "local"],
  [{ openaiApiKey: "", openaiBaseUrl: " " }, "local"],
  [{ openaiApiKey: "k" }, "openai"],
  [{ openaiApiKey: "k", openaiBaseUrl: "https://eu.api.openai.com/v1/" }, "openai"],
  [{ openaiBaseUrl: "http://localhost:8000/v1" }, "chat"],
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
  [{ openaiApiKey: "sk-…" }, "OPENAI_API_KEY holds a character"],
])("refuses %j, naming %s", (settings, cause) => {
  expect(() => chooseProvider(settings)).toThrow(cause);
});

it("takes addresses and keys as people paste them", () => {
  const settings = {
    openaiBaseUrl: "http://localhost:1/v1/chat/completions/",
    openaiApiKey: "key\r\n",
    anthropicBaseUrl: "http://localhost:1/proxy/v1",
  };
  expect(endpointOf("chat", settings)).toMatchObject({ baseUrl: "http://localhost:1/v1", apiKey: "key" });
  expect(endpointOf("anthropic", settings).baseUrl).toBe("http://localhost:1/proxy");
});

it("refuses a misspelt override", () => {
  expect(() => ModelOverrides.parse({ m: { prices: { input: 1, output: 1, cache_read: 0 } } })).toThrow("cache_read");
});
