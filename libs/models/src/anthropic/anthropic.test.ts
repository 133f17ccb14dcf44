import { expect, it } from "vitest";
import { converse } from "../testing/conversation.ts";

const stop = (stop_reason, more = {}) => ({ type: "message_delta", delta: { stop_reason, ...more } });

it("replays interleaved blocks in the order in which they came", async () => {
  const talk = await converse({ api: "anthropic" });
  const blocks = [
    { type: "redacted_thinking", data: "opaque" },
    { type: "text", text: "First." },
    { type: "tool_use", id: "a", name: "shell", input: { n: 1 } },
    { type: "text", text: "Second." },
    { type: "tool_use", id: "b", name: "shell", input: {} },
  ];
  const events = blocks.map((content_block, index) => ({ type: "content_block_start", index, content_block }));
  expect((await talk.step({ events: [...events, stop("tool_use")] })).text).toBe("First.\n\nSecond.");
  talk.messages.push({ role: "user", text: "Hurry." });
  await talk.step("Done.");
  const [, assistant, user] = talk.lastBody().messages;
  expect(assistant.content).toEqual(blocks);
  expect(user.content.map((block) => block.type)).toEqual(["tool_result", "tool_result", "text"]);
});

it.each([
  [undefined, undefined, undefined],
  ["none", { type: "disabled" }, undefined],
  ["minimal", { type: "adaptive" }, { effort: "low" }],
  ["max", { type: "adaptive" }, { effort: "max" }],
])("asks for the effort %s", async (reasoningEffort, thinking, config) => {
  const talk = await converse({ api: "anthropic", settings: { reasoningEffort } });
  await talk.step("Done.");
  expect([talk.lastBody().thinking, talk.lastBody().output_config]).toEqual([thinking, config]);
});

it.each([
  ["model_context_window_exceeded", "overflow"],
  ["schema_enforcement_failed", "rejected"],
  ["pause_turn", "outage"],
])("throws away a reply that stopped with %s", async (reason, kind) => {
  const talk = await converse({ api: "anthropic" });
  expect(await talk.failure({ events: [stop(reason)] })).toMatchObject({ kind });
});

it("gives the explanation of a refusal as its text", async () => {
  const talk = await converse({ api: "anthropic" });
  const events = [stop("refusal", { stop_details: { explanation: "Not allowed." } })];
  expect(await talk.step({ events })).toMatchObject({ finish: "refusal", text: "Not allowed." });
});

it("keeps a long number in an input that comes whole", async () => {
  const talk = await converse({ api: "anthropic" });
  const content_block = { type: "tool_use", id: "a", name: "shell", input: { n: JSON.rawJSON("9007199254740993") } };
  const { calls } = await talk.step({ events: [{ type: "content_block_start", content_block }, stop("tool_use")] });
  expect(calls[0].arguments).toBe('{"n":9007199254740993}');
});

it("never prefills", async () => {
  const talk = await converse({ api: "anthropic" });
  talk.messages.push({ role: "assistant", text: "So far", calls: [] });
  expect((await talk.step("Done.")).text).toBe("Done.");
});
