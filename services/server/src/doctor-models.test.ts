import { execFileSync } from "node:child_process";
import { ModelOverrides } from "@cuebus/models";
import { IMITATIONS, type ModelServerOptions, startModelServer } from "@cuebus/models/testing";
import { expect, onTestFinished, test } from "vitest";
import { checkModels } from "./doctor-models.ts";

const CALL = { calls: [{ name: "shell", arguments: { command: "date" } }], reasoning: "Hm." };
const able = (_: unknown, index: number) => (index % 2 === 0 ? CALL : "Noon.");

async function serve(options: ModelServerOptions = {}) {
  const server = await startModelServer({ script: able, ...options });
  onTestFinished(server.close);
  return Object.assign(server, { entry: { baseUrl: server.url, apiKey: server.apiKey } });
}

test("a key that needs a workspace fails in the provider's words, and passes with one", async () => {
  const { model, headers } = IMITATIONS.anthropic;
  const server = await serve({ imitates: IMITATIONS.anthropic });
  expect(await checkModels({ ...server.settings, model })).toMatchObject([
    { state: "fail", detail: expect.stringContaining("anthropic-workspace-id is required") },
  ]);
  expect(await checkModels({ ...server.settings, model, modelHeaders: headers })).toMatchObject([{ state: "ok" }]);
  expect(server.requests[1]?.raw).toMatch(/"signature".*"tool_use".*"tool_result"/);
});

test.each([
  [["I cannot run commands."], 'It called no function, and said "I cannot run commands."'],
  [[{ ...CALL, finish: "length" as const }], "cut off"],
  [
    [CALL, { error: { status: 400, message: "No results, please." } }],
    "result failed: 127.0.0.1.* No results, please.",
  ],
])("a model that says %j fails", async (script, words) => {
  const { settings } = await serve({ script });
  expect(await checkModels(settings)).toMatchObject([{ state: "fail", detail: expect.stringMatching(words) }]);
});

test("each fallback and each provider is tried, once", async () => {
  const [main, spare, other] = await Promise.all([serve(), serve(), serve()]);
  const findings = await checkModels({
    ...main.settings,
    fallbackModels: ["spare/a"],
    providers: { spare: spare.entry, other: { ...other.entry, apiKey: "wrong" }, idle: other.entry },
    catalog: { "other/b": {} },
  });
  expect(findings).toMatchObject([
    { part: "model", state: "ok" },
    { part: "fallback", state: "ok", detail: expect.stringMatching(/^spare\/a /) },
    { part: "provider", state: "fail", detail: expect.stringContaining("providers.other.apiKey") },
    { part: "provider", state: "note", detail: expect.stringContaining("--model idle/MODEL") },
  ]);
  expect([main, spare].map(({ requests }) => requests.length)).toEqual([2, 2]);
});

test("the line that it gives for a price can be pasted, whatever the model's name", async () => {
  const settings = { ...(await serve()).settings, model: "it's $new" };
  const [before] = await checkModels(settings);
  const line = before?.detail.split("\n").at(-1);
  const set = execFileSync("sh", ["-c", `${line}; printenv CUEBUS_MODELS`], { encoding: "utf8" });
  const [after] = await checkModels({ ...settings, catalog: ModelOverrides.parse(JSON.parse(set)) });
  expect(after?.detail).toMatch(/\$10\.00 in and \$50\.00 out.*, for \$0\.\d+\.$/);
});
