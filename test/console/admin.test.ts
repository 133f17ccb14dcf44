import { readFile } from "node:fs/promises";
import { CuebusClient } from "@cuebus/client/source";
import { forgetUser, ledgerOf } from "@cuebus/ledger";
import { ApprovalPolicy, KeyRight, KeyScope } from "@cuebus/protocol/api";
import { startRegistry } from "@cuebus/registry-service";
import type { Locator } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { runHere } from "../cli/helpers.ts";
import { startReceiver } from "../support/receiver.ts";
import { visitConsole } from "./visit.ts";

const ui = visitConsole({ parts: ["gateway", "executor"] });
const { open, press, sees, follow, region } = ui;

const LONG = "Zürich-quarterly-reconciliation-".repeat(4);
const OPERATOR = KeyScope.KEY_SCOPE_OPERATOR;

const field = (label: string | RegExp): Locator => ui.page.getByLabel(label, { exact: true });
const item = (text: string): Locator => ui.page.getByRole("article").filter({ hasText: text });
const refresh = () => ui.page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
const cells = (row: Locator): Promise<string[]> => row.getByRole("cell").allInnerTexts();
const stored = () => ui.page.evaluate(() => JSON.stringify([sessionStorage, localStorage, location.href]));
const cli = async (...args: string[]): Promise<string> =>
  (await runHere(args, { CUEBUS_URL: ui.stack.address, CUEBUS_API_KEY: ui.stack.apiKey })).stdout;

/** The gateway does the next such call, and its reply is lost. */
const loseReply = (method: string) =>
  ui.page.route(`**/${method}`, (route) => route.fetch().then(() => route.abort()), { times: 1 });

function clientWith(apiKey: string): CuebusClient {
  const client = new CuebusClient({ url: ui.stack.address, apiKey });
  onTestFinished(() => client.close());
  return client;
}

function record(payer: object, day: string | undefined, costUsd: number | undefined, isEstimate = false) {
  const call = { tenant: "acme", root: "executor", agent: "executor", since: Date.now(), ...payer };
  const usage = { inputTokens: 12_000, outputTokens: 3_000, cacheReadTokens: 8_000, costUsd };
  const model = costUsd === undefined ? "local" : "large";
  return ledgerOf(ui.stack.bus).begin(call)({ model, usage, isEstimate }, day ? Date.parse(day) : Date.now());
}

test("usage has the ledger's figures by day and by user, says what is not exact, and shows and sets caps", async () => {
  const { client, bus } = ui.stack;
  const operator = await client.keys.create({ tenantId: "acme", scope: OPERATOR });
  await open("/usage", operator.secret);
  await sees("No calls in these days");
  await ui.audit("usage-empty");

  await Promise.all([
    record({ user: "ann", labels: { customer: "=1+1" } }, "2026-03-02", 40),
    record({ user: "ann", agent: "planner" }, "2026-03-04", 2.5, true),
    record({ user: "ann" }, undefined, 2),
    record({ user: "bob" }, "2026-03-05", undefined),
    record({ user: "eve" }, "2026-03-09", 30),
    record({ user: LONG }, "2026-03-09", 20),
    record({}, "2026-03-31", 10),
    ...Array.from({ length: 60 }, (_, n) => record({ user: `user-${n}` }, `2026-03-${10 + (n % 20)}`, 0.25)),
  ]);
  await forgetUser(bus, "acme", "eve");
  await cli("tenants", "limit", "acme", "--spend", "50/day");
  await field("From").fill("2026-03-01");
  await field("To").fill("2026-03-31");
  await sees("$117.50", region("By day"));
  await sees("Estimated: 1 call, $2.50 in all");
  await sees("not in the cost: 1 call");
  await sees("50 of 65");
  const rows = region("Breakdown").getByRole("row");
  expect(await cells(rows.nth(1))).toEqual(["ann\n1 estimated", "2", "24,000", "16,000", "6,000", "$42.50"]);
  expect((await cells(rows.nth(2)))[0]).toBe("Erased");
  const range = ["--tenant", "acme", "--since", "2026-03", "--until", "2026-03"];
  const total = (await cells(rows.last())).slice(1).join(" ");
  expect((await cli("usage", "--by", "user", ...range)).replace(/ +/g, " ")).toContain(`Total ${total}`);

  const chart = ui.page.getByRole("slider", { name: "Cost by day" });
  const after = async (key: string) => chart.press(key).then(() => chart.getAttribute("aria-valuetext"));
  expect(await after("Home")).toBe("2026-03-01: No calls");
  expect(await after("ArrowRight")).toBe("2026-03-02: $40.00 · 1 call · 12,000 tokens in, 3,000 out");

  await press("Set caps");
  await field("Tenant, a day").fill("60");
  await field("Each user, a day").fill("2");
  await press("Save");
  await sees("The service caps this tenant at $50 a day");
  await ui.audit("usage-caps");
  await field("Tenant, a day").fill("5");
  await press("Save");
  await sees("$2.00 spent · $3.00 left", item("Tenant: $5.00 a day"));
  await field("Balance of").fill("ann");
  await sees("Reached", item("User ann"));
  await ui.audit("usage-long");
  await press("Set caps");
  await field("Tenant, a day").fill("");
  await press("Save");
  await sees("Set by the service", item("Tenant: $50.00 a day"));

  await field("Find a row").fill("BOB");
  await sees("1 of 1");
  expect((await cells(rows.nth(1))).at(-1)).toBe("Unknown");
  await follow("bob");
  await ui.page.getByRole("slider", { name: "Tokens by day" }).waitFor();
  await sees("Cost unknown · 1 call (1 unpriced)");
  await follow("Show every user");
  await follow("Label");
  await field("Label's key").fill("customer");
  await sees("=1+1");
  const [download] = await Promise.all([ui.page.waitForEvent("download"), press("Download CSV")]);
  const csv = await readFile(await download.path(), "utf8");
  expect(csv).toContain(`"'=1+1",1,12000,`);
  expect(csv).toBe(`\ufeff${await cli("usage", "--by", "metadata.customer", "--csv", ...range)}`);

  await open("/usage", (await client.keys.create({ tenantId: "acme", user: "ann" })).secret);
  await sees("$2.00 spent · $0.00 left");
  await sees("$2.00", region("By day"));
  expect(await ui.page.locator("body").innerText()).not.toMatch(/Set caps|Tenant:|Keys|Webhooks/);
});

test("a key's secret survives Esc and a lost reply's key is named, not revoked; an edit keeps the rest", async () => {
  const { client } = ui.stack;
  const working = async () => (await Array.fromAsync(client.keys.list({ tenantId: "shop" }))).slice(1);
  const operator = await client.keys.create({ tenantId: "shop", scope: OPERATOR, name: "admin" });
  await open("/keys");
  await sees("No keys have been made");
  await ui.audit("keys-empty");
  await field("Shown tenant").selectOption("shop");
  await press("Create a key");
  await field(/^Name/).fill(LONG);
  await field("User").fill("ann");
  expect(await field(/^approve/).isChecked()).toBe(false);
  await field(/^read /).check();
  await ui.page.getByText("Ceiling").first().click();
  await field("Only these models").fill("scripted, large");
  await field("Max steps").fill("40");
  await ui.audit("keys-create");

  await loseReply("CreateKey");
  await press("Create");
  await sees("A reply was lost");
  // The page cannot tell it from one that someone else made meanwhile, so it only names it.
  const [stray] = await working();
  await sees(`seems to have made the key ${stray.id}`);
  await client.keys.revoke(stray.id);

  const reply = Promise.withResolvers<void>();
  await ui.page.route("**/CreateKey", (route) => reply.promise.then(() => route.continue()), { times: 1 });
  await press("Create");
  await ui.page.keyboard.press("Escape");
  await follow("Usage");
  reply.resolve();
  await follow("See its secret");
  const secret = await ui.page.getByText(/^cuebus_/).innerText();
  await ui.page.keyboard.press("Escape");
  await field("Shown tenant").selectOption("shop");
  await sees("only the models scripted, large · at most 40 steps a task");
  await sees(secret);
  await ui.audit("keys-long");
  expect(await stored()).not.toContain(secret);
  expect((await clientWith(secret).usage()).total.calls).toBe(0);
  const [made] = await working();
  const rights = [KeyRight.KEY_RIGHT_INSTRUCT, KeyRight.KEY_RIGHT_READ];
  expect(await working()).toMatchObject([{ user: "ann", scope: KeyScope.KEY_SCOPE_USER, rights }]);

  await open("/keys", operator.secret);
  await press("Edit");
  expect(await ui.page.content()).not.toContain(secret);
  await field("Max steps").fill("");
  await field("Only these hosts").fill("none");
  const approval = ApprovalPolicy.APPROVAL_POLICY_ALWAYS;
  await client.keys.limit(made.id, { may: ["budget"], ceiling: { approval, limits: { maxCostUsd: 3 } } });
  await refresh();
  await expect.poll(() => field("Max cost, $").inputValue()).toBe("3");
  await press("Save");
  await sees("only the models scripted, large · no hosts · asks before every command · at most $3.00 a task");
  await sees("budget, instruct, read");

  await press("Revoke", item("This key"));
  await sees("This is the key that you are using");
  await press("Revoke it");
  await sees("You have revoked the key that you were using");
});

test("a webhook is added, verifies, says why it fails, and is resumed and removed by an operator alone", async () => {
  const { client } = ui.stack;
  await ui.stack.start("registry", (common) => startRegistry({ ...common, secretKey: "a key for this test" }));
  const receiver = await startReceiver(() => 410);
  onTestFinished(receiver.close);
  const token = "q8Zr2LmX9vT4bN7kP3wYc6Hd";
  await open("/webhooks");
  await sees("There are no webhooks");
  await ui.audit("webhooks-empty");
  await press("Add a webhook");
  await field(/^URL/).fill(`${receiver.url}/${LONG}?token=${token}`);
  await field(/^status_changed/).check();
  await ui.audit("webhooks-add");

  // This time the reply is lost to a reload, so the page never learns of it.
  const added = Promise.withResolvers<unknown>();
  await ui.page.route("**/AddWebhook", (route) => added.resolve(route.fetch()), { times: 1 });
  await press("Add");
  await added.promise;
  await ui.page.reload();
  await press("Add a webhook");
  await press("Add");
  const [stray] = await client.webhooks.list();
  await sees(`seems to have made the webhook ${stray.id}`);
  await client.webhooks.remove(stray.id);
  await press("Add");
  const secret = await ui.page.getByText(/^whsec_/).innerText();
  receiver.trust(secret);
  expect(await stored()).not.toContain(secret);

  await (await ui.stack.submit(ui.job({}))).result();
  await expect.poll(async () => (await client.webhooks.list())[0].error).toBe("HTTP 410 Gone");
  await refresh();
  await sees("HTTP 410 Gone", item("Disabled"));
  await ui.audit("webhooks-long");
  await sees("token=[secret]");
  expect(await ui.page.content()).not.toContain(token);
  await press("Done");
  expect(await ui.page.content()).not.toContain(secret);
  receiver.answer = () => 204;
  await press("Resume");
  await expect.poll(() => JSON.stringify(receiver.posts.at(-1))).toMatch(/COMPLETED.*"isAccepted":true/);
  expect([receiver.unverified, [...new Set(receiver.posts.map(({ type }) => type))]]).toEqual([[], ["status_changed"]]);

  await open("/webhooks", (await client.keys.create({ scope: KeyScope.KEY_SCOPE_READ_ONLY })).secret);
  await sees("read only");
  await sees(`${new URL(receiver.url).origin}/…`);
  expect(await ui.page.content()).not.toContain("quarterly");
  expect(await ui.page.getByRole("main").getByRole("button").count()).toBe(0);
  await open("/webhooks");
  await press("Remove");
  await press("Remove it");
  await sees("There are no webhooks");
});
