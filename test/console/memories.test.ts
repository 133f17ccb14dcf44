import { KnowledgeSettings, startKnowledge, startKnowledgeAgent } from "@cuebus/knowledge-service";
import * as api from "@cuebus/protocol/api";
import { expect, test } from "vitest";
import { newFolder } from "../support/index.ts";
import { visitConsole } from "./visit.ts";

const ui = visitConsole();
const { job, open, press, sees } = ui;

test("a proposed memory is edited and accepted, and another is rejected", async () => {
  const { stack } = ui;
  const { client } = stack;
  const settings = KnowledgeSettings.parse({});
  await stack.start("knowledge", (common) => startKnowledge({ ...common, settings, folder: newFolder() }));
  await stack.start("reviews", (common) => startKnowledgeAgent({ ...common, settings }));
  const memories = ["Worker 17 is off limits.", "Likes tabs."].map((text) => ({
    text,
    quote: "Leave worker 17 alone.",
  }));
  stack.provider.options.fault = (request) =>
    request.response_format && { reply: { content: JSON.stringify({ memories }) } };
  await client.submit(job({}).prompt, { review: true });
  const stored = async () => (await client.service(api.MemoryServiceService).listMemories({})).memories;
  await expect.poll(stored).toHaveLength(2);

  await open("/memories");
  const texts = ui.page.getByRole("textbox", { name: "Memory" });
  await texts.nth(1).waitFor();
  await texts.first().fill("Never restart worker 17.");
  await ui.page.getByRole("button", { name: "Accept" }).first().click();
  await ui.page.getByRole("button", { name: "Forget" }).waitFor();
  await press("Reject");
  await sees("Nothing to review");
  expect(await stored()).toMatchObject([
    { text: "Never restart worker 17.", state: api.MemoryState.MEMORY_STATE_ACCEPTED },
  ]);
});
