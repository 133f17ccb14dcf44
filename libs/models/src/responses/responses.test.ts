import { expect, it } from "vitest";
import { converse } from "../testing/conversation.ts";

it("replays items in order with their ids, and only the phase once they are stale", async () => {
  const talk = await converse({ api: "responses", spec: { reasoningEffort: "high" } });
  await talk.step({ reasoning: "Hmm.", text: "Looking.", calls: [{ name: "shell" }] });
  await talk.step("Done.");
  expect(talk.lastBody()).toMatchObject({ store: false, reasoning: { effort: "high" }, prompt_cache_key: "tenant" });
  expect(talk.lastBody().input.slice(2, 5)).toMatchObject([
    { id: "rs_0", encrypted_content: expect.any(String) },
    { id: "msg_0", phase: "commentary", content: [{ text: "Looking." }] },
    { id: "fc_0_0", call_id: "call_0_0" },
  ]);

  talk.messages[2].stale = true;
  await talk.step("Done.");
  expect(talk.lastBody().input.slice(2, 4)).toEqual([
    { role: "assistant", phase: "commentary", content: "Looking." },
    { type: "function_call", call_id: "call_0_0", name: "shell", arguments: "{}" },
  ]);
});

it("reads a call that was cut off, and drops reasoning that is only an id", async () => {
  const talk = await converse({ api: "responses" });
  const output = [
    { type: "reasoning", id: "rs_9", summary: [] },
    { type: "function_call", id: "fc_9", call_id: "c", name: "shell", arguments: '{"a' },
  ];
  const reply = await talk.step({
    events: [{ type: "response.incomplete", response: { status: "incomplete", output } }],
  });
  expect(reply).toEqual({
    text: "",
    finish: "length",
    usage: {},
    response: { host: new URL(talk.server.url).host },
    calls: [{ providerId: "c", name: "shell", arguments: '{"a' }],
  });
});

it.each([
  ["overflow", { type: "error", code: "context_length_exceeded", message: "Too long." }],
  ["quota", { type: "error", error: { type: "insufficient_quota", message: "Pay." } }],
  ["rate_limit", { type: "response.failed", response: { error: { code: "rate_limit_exceeded", message: "Wait." } } }],
  ["rejected", { type: "response.failed", response: { error: { code: "bio_policy", message: "No." } } }],
])("finds the %s in a stream", async (kind, event) => {
  const talk = await converse({ api: "responses" });
  expect(await talk.failure({ events: [event] })).toMatchObject({ kind });
});
