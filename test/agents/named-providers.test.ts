import { startModelServer } from "@cuebus/models/testing";
import { expect, onTestFinished, test } from "vitest";
import { startStack } from "../support/index.ts";

test("a named provider's history stays with it, unless a follow-up names a model", async () => {
  await using main = await startModelServer({ script: () => "From the main server." });
  await using lab = await startModelServer({ script: () => "From the lab." });
  const providers = { lab: { baseUrl: lab.url, apiKey: lab.apiKey } };
  const stack = await startStack({ models: { ...main.settings, modelHeaders: { "x-main": "1" }, providers } });
  onTestFinished(() => stack.stop());
  const run = async (options) => {
    const task = await stack.submit("Go.", options);
    await task.result().catch(() => {});
    return task;
  };

  const first = await run({ model: "lab/Qwen/Qwen3-32B" });
  expect((await first.get()).config.model).toBe("lab/Qwen/Qwen3-32B");
  await run({ continueTaskId: first.id });
  expect(lab.requests.map(({ body, headers }) => [body.model, headers["x-main"]])).toEqual([
    ["Qwen/Qwen3-32B", undefined],
    ["Qwen/Qwen3-32B", undefined],
  ]);

  delete providers.lab;
  const orphan = await run({ continueTaskId: first.id });
  expect((await orphan.get()).status.reason).toBe("MODEL_AUTH");
  expect(main.requests).toEqual([]);

  await run({ continueTaskId: first.id, model: "scripted" });
  expect(main.requests[0].raw).toContain("From the lab.");
});
