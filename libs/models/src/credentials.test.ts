// The clouds' own libraries, with made-up credentials, against one loopback server that stands for all their services.
import { createHmac, hash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, afterEach, beforeAll, beforeEach, expect, it, vi } from "vitest";
import { createModels } from "./models.ts";
import { promptOf } from "./testing/conversation.ts";

const HOUR = 3_600_000;
const folder = mkdtempSync(join(tmpdir(), "cuebus-credentials-"));
let origin: string;
let issued: number;
let tokenStatus: number;
let calls: { url: string; headers: object; body: string }[];
let refusal: { status: number; message(headers): string } | undefined;

/** A new token at each request, good for an hour, in the three clouds' forms at once. */
function nextToken() {
  const token = `made-up-token-${++issued}`;
  const end = Date.now() + HOUR;
  const aws = { AccessKeyId: `KEY${issued}`, SecretAccessKey: "secret", Token: token, Expiration: new Date(end) };
  return { ...aws, access_token: token, token_type: "Bearer", expires_in: 3600, expires_on: Math.floor(end / 1000) };
}

const server = createServer(async (request, response) => {
  const { url = "", headers } = request;
  const body = await text(request);
  const json = (status: number, value: object) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
  if (url.startsWith("/token"))
    return json(tokenStatus, tokenStatus === 200 ? nextToken() : { error: "invalid_grant" });
  calls.push({ url, headers, body });
  if (refusal) return json(refusal.status, { message: refusal.message(headers) });
  json(200, { choices: [{ message: { content: "Hi." }, finish_reason: "stop" }] });
});

function file(name: string, content: string): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  origin = `http://127.0.0.1:${server.address().port}`;
});
afterAll(() => {
  server.close().closeAllConnections();
  rmSync(folder, { recursive: true });
});
beforeEach(() => {
  [issued, tokenStatus, calls, refusal] = [0, 200, [], undefined];
  // No credential of whoever runs the tests is found, and no metadata server is asked.
  for (const name of Object.keys(process.env))
    if (/^(AWS|AZURE|GOOGLE|IDENTITY|MSI)_/.test(name)) vi.stubEnv(name, undefined);
  const account = {
    type: "external_account",
    audience: "//iam.googleapis.com/locations/global/workforcePools/pool/providers/provider",
    subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
    token_url: `${origin}/token`,
    credential_source: { file: file("subject", "made-up") },
  };
  const variables = {
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_CONFIG_FILE: file("config", ""),
    AWS_SHARED_CREDENTIALS_FILE: file("credentials", ""),
    AWS_CONTAINER_CREDENTIALS_FULL_URI: `${origin}/token`,
    AWS_REGION: "eu-west-1",
    METADATA_SERVER_DETECTION: "none",
    GOOGLE_APPLICATION_CREDENTIALS: file("google.json", JSON.stringify(account)),
    AZURE_TOKEN_CREDENTIALS: "ManagedIdentityCredential",
    IDENTITY_ENDPOINT: `${origin}/token`,
    IDENTITY_HEADER: "made-up",
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

async function caller(dialect: string, more = {}) {
  const openaiBaseUrl = dialect === "vertex" ? `${origin}/v1/projects/p/locations/global` : origin;
  const models = createModels({ openaiBaseUrl, dialect, provider: "chat", model: "m", ...more });
  const model = await models.describe();
  const prompt = promptOf([{ role: "user", text: "Hi ✓" }]);
  return () => models.complete(model, prompt, { signal: new AbortController().signal }).catch((error) => error);
}

it.each(["bedrock", "vertex", "azure"])(
  "keeps a token of %s until it runs out, and then gets another",
  async (dialect) => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const call = await caller(dialect);
    expect(await Promise.all([call(), call()])).toMatchObject([{ text: "Hi." }, { text: "Hi." }]);
    await call();
    vi.setSystemTime(Date.now() + 2 * HOUR);
    await call();
    const tokens = calls.map(({ headers }) => headers["x-amz-security-token"] ?? headers.authorization);
    expect(tokens.map((token) => /made-up-token-(\d)$/.exec(token)?.[1])).toEqual(["1", "1", "1", "2"]);
  },
);

it("signs the bytes that Bedrock gets, as Signature Version 4 lays down", async () => {
  await (await caller("bedrock"))();
  const [{ url, headers, body }] = calls;
  const [, scope, names, signature] = /Credential=KEY1\/(\S+), SignedHeaders=(\S+), Signature=(\w+)/.exec(
    headers.authorization,
  );
  expect(scope).toMatch(/^\d{8}\/eu-west-1\/bedrock\/aws4_request$/);
  const signed = names.split(";").map((name) => `${name}:${headers[name]}\n`);
  const request = ["POST", url, "", signed.join(""), names, hash("sha256", body)].join("\n");
  const subject = ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, hash("sha256", request)].join("\n");
  const mac = [...scope.split("/"), subject].reduce(
    (key, part) => createHmac("sha256", key).update(part).digest(),
    "AWS4secret",
  );
  expect(signature).toBe(mac.toString("hex"));
});

it("repeats no token or header in a refusal, and then reads the credentials again", async () => {
  const profile = (key: string) =>
    `[default]\naws_access_key_id=${key}\naws_secret_access_key=s\naws_session_token=session-${key}`;
  file("credentials", profile("OLD"));
  const call = await caller("bedrock", { modelHeaders: { "x-team": "Bearer team-secret" } });
  refusal = { status: 403, message: (headers) => `Expired: ${headers["x-amz-security-token"]}, team-secret` };
  expect(await call()).toMatchObject({ kind: "auth", message: expect.stringContaining("Expired: [key], [key].") });
  file("credentials", profile("NEW"));
  refusal = undefined;
  expect((await call()).text).toBe("Hi.");
  expect(calls[1].headers["x-amz-security-token"]).toBe("session-NEW");
});

it.each([
  [400, "auth"],
  [503, "outage"],
])("takes a token service's %d for %s, and sends nothing until it answers", async (status, kind) => {
  const call = await caller("vertex");
  tokenStatus = status;
  expect(await call()).toMatchObject({ kind, message: expect.stringContaining("Google Cloud gave no credentials") });
  expect(calls).toEqual([]);
  tokenStatus = 200;
  expect((await call()).text).toBe("Hi.");
});

it("says what to do when there are no credentials, and asks for none beside a key", async () => {
  vi.stubEnv("AWS_CONTAINER_CREDENTIALS_FULL_URI", undefined);
  expect(await (await caller("bedrock"))()).toMatchObject({
    kind: "auth",
    message: expect.stringContaining("or set OPENAI_API_KEY"),
  });
  await (await caller("azure", { openaiApiKey: "key" }))();
  expect([issued, calls[0].headers["api-key"], calls[0].headers.authorization]).toEqual([0, "key", undefined]);
});
