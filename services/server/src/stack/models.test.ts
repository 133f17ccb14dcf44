import { expect, test } from "vitest";
import { openModels } from "./models.ts";

test("an agent's reasoning effort wins over the service's", async () => {
  const settings = { openaiBaseUrl: "http://127.0.0.1:1/v1", model: "usual", reasoningEffort: "high" } as const;
  const models = await openModels(settings, {});
  expect(await models.describe("cheap", "low")).toMatchObject({ name: "cheap", reasoningEffort: "low" });
  expect(await models.describe()).toMatchObject({ name: "usual", reasoningEffort: "high" });
});
