import { CuebusClient } from "@cuebus/client/source";
import * as api from "@cuebus/protocol/api";
import { expect, test } from "vitest";
import { visitConsole } from "./visit.ts";

// With no worker, a task stays as it is until it is canceled.
const ui = visitConsole({ parts: ["gateway"] });
const { open, press, sees } = ui;
const ZURICH = "Quarterly invoice reconciliation for Zürich";

const rows = () => ui.page.locator("tbody tr");
const row = (title) => rows().filter({ has: ui.page.getByRole("link", { name: title, exact: true }) });
const titles = () => rows().getByRole("link").allTextContents();
const filter = () => ui.page.getByLabel("Filter by title");
const states = () => ui.page.getByRole("navigation", { name: "State" });
const refresh = () => ui.page.evaluate(() => dispatchEvent(new Event("visibilitychange")));

test("the filter is what the address says, and finds words in any order, and ids", async () => {
  await open("/tasks");
  await sees("No tasks yet");
  await ui.audit("tasks-empty");
  const first = await ui.stack.submit(ZURICH);
  await first.cancel();
  const long = `${"Donaudampfschifffahrt".repeat(6)} and ${"so on ".repeat(9)}`.trim();
  await ui.stack.submit(long);
  await ui.stack.submit("And in French?", { continueTaskId: first.id });
  await expect.poll(titles).toEqual(["And in French?", long, ZURICH]);
  await ui.audit("tasks-long");

  const expectView = (q, state, found) =>
    expect
      .poll(async () => [
        await filter().inputValue(),
        new URLSearchParams(ui.page.url().split("?")[1]).get("q") ?? "",
        await states().locator("[aria-current=true]").innerText(),
        await titles(),
      ])
      .toEqual([q, q, state, found]);
  await filter().pressSequentially("zurich invoice");
  await expectView("zurich invoice", "All", [ZURICH]);
  await states().getByText("Running").click();
  await expectView("zurich invoice", "Running", []);
  await sees("No task matches");
  await filter().fill(first.id.slice(0, 8));
  await expectView(first.id.slice(0, 8), "Running", ["And in French?"]);
  await sees(`Follow-up to ${ZURICH}`);
  await ui.page.goBack();
  await expectView("zurich invoice", "All", [ZURICH]);
  await ui.page.goForward();
  await expectView(first.id.slice(0, 8), "Running", ["And in French?"]);
  await ui.page.goto(`${ui.origin}/#/tasks?q=donau&state=no-such-state`);
  await expectView("donau", "All", [long]);
  await ui.page.getByRole("navigation", { name: "Sections" }).getByText("Tasks").click();
  await expectView("", "All", ["And in French?", long, ZURICH]);
});

test("no row moves under a pointer, a deep refresh is small, and Back or a reload finds the list as it was left", async () => {
  const { secret } = await ui.stack.client.service(api.TenantServiceService).createKey({ tenantId: "many" });
  const client = new CuebusClient({ url: ui.stack.address, apiKey: secret });
  const [old, older] = [await client.submit("Old"), await client.submit("Older")];
  await Promise.all(Array.from({ length: 50 }, (_, n) => client.submit(`Order ${n}`)));
  const newest = await client.submit("Newest");
  await open("/tasks", secret);

  await row("Newest").hover();
  const before = await titles();
  await Promise.all([client.submit("Intruder"), newest.cancel()]);
  await sees("Show 1 newer task");
  await sees("Canceled", row("Newest"));
  expect(await titles()).toEqual(before);
  await ui.page.mouse.move(0, 0);
  await expect.poll(titles).toContain("Intruder");

  await press("Show 4 more tasks");
  await row("Older").getByRole("link").click();
  await ui.page.getByRole("heading", { name: "Older" }).waitFor();
  await old.cancel();
  await old.delete();
  await client.submit("Latecomer");
  await ui.page.goBack();
  await sees("Deleted", row("Old"));
  expect(await rows().count()).toBe(54);
  const focused = await ui.page.evaluate(() => {
    const { top, bottom } = document.activeElement.getBoundingClientRect();
    return { href: document.activeElement.getAttribute("href"), isInView: top > 0 && bottom < innerHeight };
  });
  expect(focused).toEqual({ href: `#/tasks/${older.id}`, isInView: true });

  const asking = ui.page.waitForRequest((sent) => sent.postData()?.includes("taskIds"));
  await refresh();
  const { taskIds } = (await asking).postDataJSON();
  expect([taskIds.length, taskIds.includes(older.id)]).toEqual([5, true]);
  await press("Show 1 newer task");
  await expect.poll(async () => (await titles())[0]).toBe("Latecomer");

  await press("Show 4 more tasks");
  await row("Older").waitFor();
  const main = ui.page.getByRole("main");
  const scrolled = await main.evaluate((box) => {
    box.scrollTop = box.scrollHeight;
    return box.scrollTop;
  });
  await ui.page.waitForFunction((top) => history.state.scrollTop === top, scrolled);
  await ui.page.reload();
  await row("Older").waitFor();
  expect(await main.evaluate((box) => box.scrollTop)).toBe(scrolled);
  client.close();
});
