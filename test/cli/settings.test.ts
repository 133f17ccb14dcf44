import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadSettings, ROWS, secretsOf } from "@cuebus/server/settings";
import { expect, test } from "vitest";
import { folderWith, jsonLines, ROOT, runHere } from "./helpers.ts";

const SECRET = "sk-not-for-the-screen";

async function valuesOf(args: string[], env: Record<string, string>) {
  const { stdout, stderr } = await runHere(["settings", "--json", ...args], env);
  expect(stderr).toBe("");
  const given = jsonLines(stdout).filter(({ key, source }) => source !== "default" && key !== "home");
  return Object.fromEntries(given.map(({ key, value }) => [key, value]));
}

test.each([
  ["OPENAI_API_KEY", "--openai-api-key", "openaiApiKey", SECRET],
  ["OPENAI_BASE_URL", "--openai-base-url", "openaiBaseUrl", "http://127.0.0.1:1/v1"],
  ["ANTHROPIC_API_KEY", "--anthropic-api-key", "anthropicApiKey", SECRET],
  ["CUEBUS_PROVIDER", "--provider", "provider", "chat"],
  ["CUEBUS_MODEL", "--model", "model", "small"],
  ["CUEBUS_CONTEXT_WINDOW", "--context-window", "contextWindow", 16_000],
  ["CUEBUS_CACHE", "--cache", "cache", "breakpoints"],
  ["CUEBUS_URL", "--url", "url", "127.0.0.1:1"],
  ["CUEBUS_API_KEY", "--api-key", "apiKey", SECRET],
  ["CUEBUS_SECRET_KEY", "--secret-key", "secretKey", SECRET],
  ["CUEBUS_NATS_URL", "--nats-url", "natsUrl", `nats://${SECRET}@127.0.0.1:1`],
])("%s is also %s, and %s in the file", async (variable, flag, key, value) => {
  const wanted = { [key]: String(value).includes(SECRET) ? "[secret]" : value };
  const CUEBUS_HOME = folderWith();
  expect(await valuesOf([], { CUEBUS_HOME, [variable]: String(value) })).toEqual(wanted);
  expect(await valuesOf([flag, String(value)], { CUEBUS_HOME })).toEqual(wanted);
  expect(await valuesOf([], { CUEBUS_HOME: folderWith({ "config.yaml": `${key}: ${value}` }) })).toEqual(wanted);
});

test("a provider's key comes from the variable that the file names, and is as secret as its headers", async () => {
  const CUEBUS_HOME = folderWith({
    "config.yaml": `providers:\n  work:\n    apiKey: \${WORK_KEY}\n    headers:\n      X-Team: Bearer \${TEAM}\n`,
  });
  const env = {
    CUEBUS_HOME,
    WORK_KEY: `${SECRET}\n`,
    TEAM: "team-token",
    CUEBUS_MODEL_HEADERS: "A=gateway-token,X-Title=My product",
  };
  expect(await valuesOf([], env)).toEqual({ providers: "[secret]", modelHeaders: "[secret]" });
  const { settings } = await loadSettings({}, env);
  expect(secretsOf(settings).sort()).toEqual(["Bearer team-token", "gateway-token", SECRET, "team-token"]);
});

test("a flag wins over a variable, a variable over the file, and an empty variable is unset", async () => {
  const CUEBUS_HOME = folderWith({ "config.yaml": "model: file\nslots: 1\nlease: 3s\nreview: true" });
  const env = { CUEBUS_HOME, CUEBUS_MODEL: "variable", CUEBUS_SLOTS: "2", CUEBUS_LEASE: "" };
  expect(await valuesOf(["--model", "flag", "--no-review"], env)).toEqual({
    model: "flag",
    slots: 2,
    lease: "3s",
    review: false,
  });
});

test.each([
  ["config.yaml", "\uFEFF# Mine\r\n\r\nroles: gateway, executor  \r\nreview: No\r\ntlsCa: ca.pem\r\nslots: '7'\r\n"],
  ["config.yml", "---\nroles:\n  - gateway\n  - executor\nreview: false\ntlsCa: ./ca.pem\nslots: 7\nmodel:"],
  ["config.json", '\uFEFF{\r\n\t"roles": ["gateway", "executor"], "review": false, "tlsCa": "ca.pem", "slots": 7}'],
])("%s is read as people save it, with paths from its own folder", async (name, text) => {
  const CUEBUS_HOME = folderWith({ [name]: text });
  expect(await valuesOf([], { CUEBUS_HOME })).toEqual({
    roles: ["gateway", "executor"],
    review: false,
    tlsCa: join(CUEBUS_HOME, "ca.pem"),
    slots: 7,
  });
});

test.each([
  ["config.yaml", "context_window: 5", 'Write it as "contextWindow".'],
  ["config.yaml", `OPENAI_API_KEY=${SECRET}`, 'must hold settings as "key: value"'],
  ["config.yaml", `slots: 1\napiKey: >${SECRET}`, "line 2"],
  ["config.yaml", "slots: 1\nslots: 2", "line 2: Map keys must be unique"],
  ["config.yaml", "contextWindow: 128,000", '("128,000") is wrong'],
  ["config.yaml", "lease: 1s", "from 2s to 1h"],
  ["config.yaml", "models: {small: {windw: 5}}", "is wrong at small"],
  ["config.yaml", Buffer.from("\uFEFFslots: 1", "utf16le"), "not UTF-8"],
  ["config.json", `{"apiKey": ${SECRET}}`, "is not JSON"],
  ["config.json", '{\n// Mine\n"slots": 1}', "line 2"],
])("a wrong %s is refused with its cause, and no secret: %#", async (name, text, cause) => {
  const CUEBUS_HOME = folderWith({ [name]: text });
  const { status, stderr } = await runHere(["settings"], { CUEBUS_HOME });
  expect(status).not.toBe(0);
  expect(stderr).toContain(join(CUEBUS_HOME, name));
  expect(stderr).toContain(cause);
  expect(stderr).not.toMatch(/sk-not|\n +at /);
});

test("the password in a URL is a secret by itself", async () => {
  const natsUrl = "nats://ann:first-password@a:4222,nats://a-long-token@b:4222";
  const { settings } = await loadSettings({ natsUrl }, { CUEBUS_HOME: folderWith() });
  expect(secretsOf(settings)).toEqual([natsUrl, "first-password", "a-long-token"]);
});

test("docs/configuration.md has a row for every setting, and for no other", () => {
  const page = readFileSync(join(ROOT, "docs/configuration.md"), "utf8");
  const listed = [...page.matchAll(/^\| `(\w+)` +\| `([A-Z_]+)`/gm)].map(([, key, variable]) => `${key} ${variable}`);
  expect(listed.sort()).toEqual(ROWS.map(({ key, variables }) => `${key} ${variables[0]}`).sort());
});
