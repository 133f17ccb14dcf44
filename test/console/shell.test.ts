import * as api from "@cuebus/protocol/api";
import { expect, test } from "vitest";
import { visitConsole } from "./visit.ts";

const ui = visitConsole({ parts: ["gateway"] });
const { open, press, follow, sees } = ui;
const sections = () => ui.page.getByRole("navigation", { name: "Sections" }).getByRole("link");

test("a key is offered the pages that it may see, and a narrow window folds them into a menu", async () => {
  await ui.page.goto(ui.origin);
  await sees("API key");
  await ui.audit("sign-in");

  const tenants = ui.stack.client.service(api.TenantServiceService);
  const { secret } = await tenants.createKey({ user: `a-user-with-a-${"very-".repeat(20)}long-name` });
  await open("/keys", secret);
  await sees("This key may not see this page");
  expect(await sections().allInnerTexts()).not.toContain("Keys");
  await ui.audit("shell-closed-page");

  await open("/nowhere");
  await sees("There is no such page");
  await ui.page.setViewportSize({ width: 390, height: 844 });
  await expect.poll(() => sections().allInnerTexts()).toEqual(["Tasks", "Needs you"]);
  await press("Menu");
  await ui.audit("shell-menu");
  await follow("Webhooks");
  await ui.page.getByRole("heading", { name: "Webhooks", exact: true }).waitFor();
  await expect.poll(() => sections().count()).toBe(2);
});
