import { testLog } from "@cuebus/actors/testing";
import { apiTable, beginAuthorization, finishAuthorization, listApis } from "@cuebus/registry";
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { startRegistry } from "../index.ts";
import { described, NOTES_API, SECRET_KEY, startRig, startSite } from "../testing/index.ts";
import {
  browse,
  OWN_CLIENT,
  protect,
  REDIRECT_URL,
  SERVICE_CLIENT,
  startIssuer,
  startProtectedMcp,
} from "../testing/oauth-site.ts";

const MASKED = /^Bearer \[secret]\*+\s*$/;
const [rig, issuer] = await Promise.all([startRig(), startIssuer()]);
const tokenUrl = `${issuer.url}/token`;
afterAll(() => Promise.all([rig.stop(), issuer.stop()]));
beforeEach(() => void Object.assign(issuer, { grants: [], before: undefined, expiresIn: 3_600, denies: false }));

const outcomes = () => issuer.grants.splice(0).map(({ grant_type, error }) => error ?? grant_type);
const secured = (flows, more) => ({
  ...NOTES_API,
  security: [{ auth: ["notes"] }],
  components: { securitySchemes: { auth: { type: "oauth2", flows } } },
  ...more,
});

async function stopping(starting) {
  const started = await starting;
  onTestFinished(() => started.stop());
  return started;
}

const echoSite = async () => protect(await stopping(startSite(({ headers }) => headers.authorization)), issuer);

function later(seconds) {
  const { now } = Date;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + seconds * 1e3);
  onTestFinished(() => clock.mockRestore());
}

function begin(tenant, more) {
  const request = { tenant: tenant.name, byOperator: true, name: "tools", description: "", redirectUrl: REDIRECT_URL };
  return beginAuthorization(rig.bus, { ...request, oauth: {}, ...more });
}

const finish = (tenant, session, callbackUrl, byOperator = true) =>
  finishAuthorization(rig.bus, { tenant: tenant.name, byOperator, session, callbackUrl });

async function signIn(tenant, more) {
  const { authorizationUrl, session } = await begin(tenant, more);
  return finish(tenant, session, await browse(authorizationUrl));
}

async function signedIn(more, kind) {
  const [tenant, site] = [rig.newTenant(), await stopping(startProtectedMcp(issuer, kind))];
  const record = await signIn(tenant, { source: { kind: "mcp_http", url: site.url }, ...more });
  return { tenant, site, record, task: await tenant.newTask({ approve: "never" }) };
}

test("a service's token comes as its description says, is kept, and is renewed before it expires and on a 401", async () => {
  const [tenant, site] = [rig.newTenant(), await echoSite()];
  const description = secured({ clientCredentials: { tokenUrl, scopes: { notes: "", admin: "" } } });
  const record = await tenant.registerOpenApi("notes", description, site.url, { oauth: SERVICE_CLIENT });
  expect(issuer.grants).toMatchObject([{ asked: "notes" }]);
  expect(record).toMatchObject({ oauth: { tokenOrigin: issuer.url } });
  expect(record.missingCredentials).toBeUndefined();
  for (const secret of [SERVICE_CLIENT.clientSecret, issuer.grants[0].access_token]) {
    expect(JSON.stringify(record)).not.toContain(secret);
  }
  const task = await tenant.newTask({ approve: "never" });
  expect((await task.call("notes", "listNotes")).text).toMatch(MASKED);
  expect(outcomes()).toEqual(["client_credentials"]);

  issuer.valid.clear();
  const written = await task.call("notes", "createNote", { body: { a: 1 } });
  expect([written.status, written.text]).toEqual([200, expect.stringMatching(MASKED)]);
  expect(site.requests.slice(1).map(({ body }) => String(body))).toEqual(['{"a":1}', '{"a":1}']);
  expect(outcomes()).toEqual(["client_credentials"]);

  later(3_550);
  expect((await task.call("notes", "listNotes")).text).toMatch(MASKED);
  expect([outcomes(), site.requests.length]).toEqual([["client_credentials"], 4]);

  site.answer = () => site.requests.map(({ headers }) => headers.authorization).join("\n");
  await rig.restart();
  for (const line of (await task.call("notes", "listNotes")).text.split("\n")) expect(line).toMatch(MASKED);
  expect((await task.call("notes", "listNotes", { q: SERVICE_CLIENT.clientSecret })).call.reason).toBe(
    "SECRET_OUTBOUND",
  );
});

test("a host and an MCP server take client credentials too, and a server that refuses every token gets few", async () => {
  const [tenant, host, mcp] = [rig.newTenant(), await echoSite(), await stopping(startProtectedMcp(issuer))];
  await tenant.register("host", { kind: "host", url: host.url }, { oauth: { ...SERVICE_CLIENT, issuer: issuer.url } });
  await tenant.register("tools", { kind: "mcp_http", url: mcp.url }, { oauth: SERVICE_CLIENT });
  expect(issuer.grants.splice(0)).toMatchObject([{ asked: undefined }, { asked: "notes", resource: mcp.url }]);
  const task = await tenant.newTask();
  expect((await task.http("GET", `${host.url}/a`)).text).toMatch(MASKED);
  expect((await task.call("tools", "read")).text).toMatch(MASKED);
  host.answer = (_, response) => void response.writeHead(401).end();
  for (const _ of [1, 2, 3]) expect((await task.http("GET", `${host.url}/a`)).status).toBe(401);
  expect(outcomes()).toEqual(["client_credentials"]);
});

test("a token endpoint that wants the secret in the body, and answers loosely, is understood", async () => {
  const site = await stopping(
    startSite(({ url, body, headers }, response) => {
      if (url !== "/v1/token") return headers.authorization;
      const fields = new URLSearchParams(String(body));
      if (!fields.has("client_secret")) return void response.writeHead(400).end('{"message":"missing client id"}');
      return { access_token: `for-${fields.get("audience")}-0123`, expires_in: "60", scope: ["a"], id_token: "x" };
    }),
  );
  const oauth = { ...SERVICE_CLIENT, tokenParameters: { audience: "notes" } };
  const tenant = rig.newTenant();
  await tenant.registerOpenApi("notes", secured({ clientCredentials: { tokenUrl: "token" } }), `${site.url}/v1`, {
    oauth,
  });
  await (await tenant.newTask()).call("notes", "listNotes");
  expect(site.requests.at(-1).headers.authorization).toBe("Bearer for-notes-0123");
});

test("a client that is refused, or whose secret could go astray, is not registered", async () => {
  const tenant = rig.newTenant();
  const add = (url, oauth, more) =>
    tenant
      .registerOpenApi("x", secured({ clientCredentials: { tokenUrl: url } }, more), issuer.url, {
        oauth: { ...SERVICE_CLIENT, ...oauth },
      })
      .catch(({ message }) => message);
  expect(await add(tokenUrl, { clientSecret: "not-the-secret" })).toContain("refused the client: invalid_client");
  expect(await add(tokenUrl, { scopes: ["admin"] })).toMatch(/invalid_scope.*were: admin\. Give others with --scope/);
  issuer.grants = [];
  // 127.0.0.1 by another spelling, so that nothing would leave this machine if a rule failed.
  const elsewhere = tokenUrl.replace("127.0.0.1", "[::ffff:127.0.0.1]");
  expect(await add(elsewhere)).toContain("is plain HTTP");
  expect(await add(elsewhere.replace("http", "https"))).toContain("is at a private address");
  expect(await add(elsewhere, {}, { servers: [{ url: "https://vendor.invalid" }] })).toContain("the base URL replaces");
  expect(await add("https://auth.invalid/token")).toContain("looks like a placeholder");
  expect(await add(`${issuer.url}/{tenant}/token`)).toContain("has a variable");
  expect(await add(undefined)).toContain("names no token URL. Give the token URL with --token-url.");
  expect([issuer.grants, await listApis(rig.bus, tenant.name)]).toEqual([[], []]);

  const echo = await stopping(
    startSite(({ body }, response) => void response.writeHead(400).end(JSON.stringify({ error: String(body) }))),
  );
  expect(await add(echo.url, { clientSecret: "echoed-secret" })).not.toContain("echoed-secret");
});

test.each(["json", "sse"])("a server (%s) that asks for OAuth says so, and a person signs in", async (kind) => {
  const { tenant, site, record, task } = await signedIn({}, kind);
  await expect(tenant.register("other", { kind: "mcp_http", url: site.url })).rejects.toMatchObject({
    kind: "invalid",
    reason: "OAUTH_REQUIRED",
    message: expect.stringContaining("cuebus api add other --mcp URL --oauth"),
  });
  expect(record).toMatchObject({ operationCount: 2, oauth: { scopes: ["notes", "offline_access"] } });
  expect(issuer.grants).toMatchObject([{ resource: site.url, code_verifier: expect.any(String) }]);
  expect((await task.call("tools", "read")).text).toMatch(MASKED);
  issuer.valid.clear();
  expect((await task.call("tools", "write")).text).toMatch(MASKED);
  expect([outcomes(), site.received("tools/call").length]).toEqual([["authorization_code", "refresh_token"], 2]);
});

test("a sign-in is finished only with its own state, issuer, tenant and kind of key, and in time", async () => {
  const [tenant, site] = [rig.newTenant(), await stopping(startProtectedMcp(issuer))];
  const source = { kind: "mcp_http", url: site.url };
  const { authorizationUrl, session } = await begin(tenant, { source });
  const callback = await browse(authorizationUrl);
  await expect(finish(tenant, session, callback.replace("state=", "state=x"))).rejects.toThrow("its state");
  await expect(finish(tenant, session, callback.replace("iss=", "iss=x"))).rejects.toThrow(/issuer/i);
  await expect(finish(rig.newTenant(), session, callback)).rejects.toThrow("Begin again");
  await expect(finish(tenant, session, callback, false)).rejects.toThrow("Begin again");
  issuer.denies = true;
  await expect(signIn(tenant, { source })).rejects.toThrow("access_denied");
  await expect(begin(tenant, { source, byOperator: false })).rejects.toMatchObject({ reason: "PRIVATE_ADDRESS" });
  site.metadata.authorization_servers = [issuer.url.replace("127.0.0.1", "[::ffff:127.0.0.1]")];
  await expect(begin(tenant, { source })).rejects.toThrow("vouch for it with --issuer");
  site.metadata.resource = issuer.url;
  await expect(begin(tenant, { source })).rejects.toThrow(`metadata is for ${issuer.url}`);
  later(16 * 60);
  await expect(finish(tenant, session, callback)).rejects.toThrow("Begin again");
  expect([issuer.grants, await listApis(rig.bus, tenant.name)]).toEqual([[], []]);
});

test("replicas that all need a new token use each refresh token once", async () => {
  const { tenant } = await signedIn();
  for (const _ of [1, 2]) await stopping(startRegistry({ bus: rig.bus, log: testLog, secretKey: SECRET_KEY }));
  const tasks = await Promise.all(Array.from({ length: 8 }, () => tenant.newTask()));
  for (const _ of [1, 2, 3]) {
    issuer.valid.clear();
    const replies = await Promise.all(tasks.map((task) => task.call("tools", "read")));
    for (const { text } of replies) expect(text).toMatch(MASKED);
  }
  expect(outcomes()).toEqual(["authorization_code", "refresh_token", "refresh_token", "refresh_token"]);
});

test("a grant outlives an outage of its server, a replica that stops while renewing, and one that died", async () => {
  const { tenant, task } = await signedIn();
  issuer.before = () => 503;
  later(3_550);
  expect((await task.call("tools", "read")).text).toMatch(MASKED);
  issuer.valid.clear();
  expect(await task.call("tools", "write")).not.toHaveProperty("write");
  expect((await task.call("tools", "read")).text).toContain("gave no token for tools: HTTP 503");

  const [asked, answer] = [Promise.withResolvers(), Promise.withResolvers()];
  issuer.before = () => answer.promise.finally(asked.resolve());
  const calling = task.call("tools", "read");
  await asked.promise;
  const restarting = rig.restart({}, { graceMs: 0 });
  await calling;
  answer.resolve();
  await restarting;

  issuer.valid.clear();
  const renewing = { id: "gone", until: Date.now() + 300 };
  await apiTable(rig.bus, tenant.name).update("tools", (row) => ({ ...row, grant: { ...row.grant, renewing } }));
  expect((await task.call("tools", "read")).text).toMatch(MASKED);
  expect(outcomes()).toEqual(["authorization_code", "refresh_token", "refresh_token"]);
});

test("a revoked grant names the command that mends it, which signs in with the same client", async () => {
  const { tenant, site, task } = await signedIn({ oauth: OWN_CLIENT, description: "Our tools" });
  await issuer.revokeGrant();
  issuer.valid.clear();
  for (const _ of [1, 2]) {
    const reply = await task.call("tools", "write");
    expect(reply).toMatchObject({ status: 401, text: expect.stringContaining("run: cuebus api login tools") });
    expect(reply).not.toHaveProperty("write");
  }
  expect(outcomes()).toEqual(["authorization_code", "invalid_grant"]);
  expect(await signIn(tenant)).toMatchObject({ description: "Our tools", oauth: { redirectUrl: REDIRECT_URL } });
  expect((await task.call("tools", "write")).text).toMatch(MASKED);

  site.answer = (_, response) =>
    void response.writeHead(403, { "www-authenticate": 'Bearer error="insufficient_scope", scope="admin"' }).end();
  expect((await task.call("tools", "read")).text).toContain(
    "login tools --scope notes --scope offline_access --scope admin",
  );
});

test("an API's 401 that names OAuth says what to do, and an MCP server's that does not asks for a key", async () => {
  const [tenant, site] = [rig.newTenant(), await echoSite()];
  await tenant.registerOpenApi("notes", described(NOTES_API.paths), site.url);
  expect((await (await tenant.newTask()).call("notes", "listNotes")).text).toMatch(/asks for OAuth.*--client-id/);
  site.answer = (_, response) => void response.writeHead(401).end("No key");
  await expect(tenant.register("x", { kind: "mcp_http", url: site.url })).rejects.toThrow(
    /--secret-env VAR.\nIt said: No key/,
  );
});
