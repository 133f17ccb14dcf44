import { createServer } from "node:http";
import { startRegistry } from "@cuebus/registry-service";
import { startIssuer, startProtectedMcp } from "@cuebus/registry-service/testing/oauth";
import { expect, onTestFinished, test } from "vitest";
import { visitConsole } from "./visit.ts";

const ui = visitConsole();
const { open, press, sees } = ui;

test("an API is registered with its secrets, listed and removed, and an MCP server is signed in to", async () => {
  await ui.stack.start("registry", (common) => startRegistry({ ...common, secretKey: "a key for this test" }));
  const paths = { "/pets": { get: { operationId: "listPets", responses: { 200: { description: "Pets" } } }, put: 7 } };
  const description = JSON.stringify({ openapi: "3.1.0", info: { title: "Pet shop", version: "1" }, paths });
  await using server = createServer((_, response) => response.end(description));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  await open("/apis");
  await press("Register an API");
  await ui.page.getByLabel("Name").fill("pets");
  await ui.page.getByLabel("URL").fill(`http://127.0.0.1:${server.address().port}/openapi.json`);
  await ui.page.getByLabel(/^Secret/).fill("the-first-secret");
  await press("Add another secret");
  await ui.page.getByLabel("Secret 2").fill("the-second-secret");
  await ui.page.getByLabel("Sent as").last().fill("header:X-Key");
  await press("Register");
  await sees("1 operation · bearer, header credentials");
  await ui.page.getByText("1 operation skipped").click();
  await sees("expected object, received number");
  await press("Remove");
  await press("Remove it");
  await sees("No APIs are registered");

  const issuer = await startIssuer();
  const site = await startProtectedMcp(issuer);
  onTestFinished(() => [issuer.stop(), site.stop()]);
  await press("Register an API");
  await ui.page.getByLabel("Name").fill("tools");
  await ui.page.getByLabel("Kind").selectOption("MCP server");
  await ui.page.getByLabel("URL").fill(site.url);
  await press("Register");
  await sees(`2 operations · OAuth credential from ${issuer.url}`);
  expect(ui.page.url()).toBe(`${ui.origin}/#/apis`);
  ui.faults = ui.faults.filter((fault) => !fault.startsWith(issuer.url));
});
