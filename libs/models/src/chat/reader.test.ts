import { expect, it } from "vitest";
import { converse } from "../testing/conversation.ts";

const chunk = (delta: object, finish_reason: string | null = null) => ({ choices: [{ delta, finish_reason }] });
const counts = { prompt_tokens: 9, completion_tokens: 2 };
const closing = { choices: [], usage: counts };
const known = { inputTokens: 9, outputTokens: 2 };

it.each([
  [{ x_groq: { usage: { ...counts, queue_time: 0.1 } } }, { cacheReadTokens: 0 }],
  [{ choices: [{ usage: { ...counts, cached_tokens: 4 } }] }, { cacheReadTokens: 4 }],
  [{ usage: { ...counts, num_cached_tokens: 4 } }, { cacheReadTokens: 4 }],
  [
    { usage: { ...counts, cache_read_input_tokens: 4, cache_creation_input_tokens: 3 } },
    { cacheReadTokens: 4, cacheWriteTokens: 3 },
  ],
])("reads the counts in %j", async (last, usage) => {
  const talk = await converse({});
  expect((await talk.step({ events: [chunk({ content: "Hi" }, "stop"), last] })).usage).toEqual({ ...known, ...usage });
});

const LISTED = 11;

it.each([
  [{ cost: 0.5, is_byok: false, cost_details: { upstream_inference_cost: 0.5 } }, 0.5],
  [{ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }, 5.25],
  [{ cost: 0, is_byok: true, cost_details: { upstream_inference_cost: null } }, LISTED],
  [{ cost: 0, is_byok: false }, 0],
  [{ cost: 0.5 }, 0.5],
  [{ cost: 0 }, LISTED],
  [{ cost: -1 }, LISTED],
  [{ cost: "dear" }, LISTED],
  [{ cost: { total_cost: 0.5 } }, 0.5],
  [{ cost_in_usd_ticks: 5e9 }, 0.5],
  [{ estimated_cost: 0.5 }, 0.5],
])("takes %j to have cost %d", async (bill, costUsd) => {
  const talk = await converse({ spec: { prices: { input: 1e6, output: 1e6 } } });
  const events = [chunk({ content: "Hi" }, "stop"), { usage: { ...counts, ...bill } }];
  expect((await talk.step({ events })).usage.costUsd).toBe(costUsd);
});

it.each([
  ["closes with its count", [chunk({ content: "Hi" }), closing], 3, { finish: "stop", text: "Hi" }],
  ["has counted up to the limit", [chunk({ content: "Hi" }), closing], 2, { finish: "length" }],
  ["is one whole body", [{ choices: [{ message: { content: "Hi" }, finish_reason: "" }] }], 3, { finish: "stop" }],
  ["counts in every event", [{ ...chunk({ content: "Hi" }), usage: counts }], 3, { kind: "outage" }],
  ["goes on after its count", [chunk({ content: "H" }), closing, chunk({ content: "i" })], 3, { kind: "outage" }],
  ["is only a count", [closing], 3, { kind: "outage" }],
])("judges a stream with no finish reason that %s", async (_, events, maxOutputTokens, outcome) => {
  const talk = await converse({ spec: { maxOutputTokens } });
  expect(await talk.failure({ events })).toMatchObject(outcome);
});

it("keeps a reply, and its usage, that an error follows only to repeat the output limit", async () => {
  const talk = await converse({});
  const error = { ...closing, error: { code: 400, message: "Token limit reached" } };
  expect(await talk.step({ events: [chunk({ content: "Hi" }, "length"), error] })).toMatchObject({
    finish: "length",
    usage: known,
  });
  expect(await talk.failure({ events: [chunk({ content: "Hi" }), error] })).toMatchObject({ kind: "rejected" });
});

it.each(["", "One two"])("replays LiteLLM's thinking blocks, whose signature comes with %j", async (repeated) => {
  const talk = await converse({});
  const block = (fields: object) => chunk({ thinking_blocks: [{ type: "thinking", signature: "", ...fields }] });
  const redacted = { type: "redacted_thinking", data: "x" };
  await talk.step({
    events: [
      ...[block({ thinking: "One " }), block({ thinking: "two" }), block({ thinking: repeated, signature: "sig" })],
      ...[chunk({ thinking_blocks: [redacted] }), block({ thinking: "Cut" }), chunk({ content: "Hi" }, "stop")],
    ],
  });
  await talk.step("Done.");
  expect(talk.lastBody().messages[2].thinking_blocks).toEqual([
    { type: "thinking", thinking: "One two", signature: "sig" },
    redacted,
  ]);
});

it("streams Mistral's thinking as reasoning, and replays it", async () => {
  const talk = await converse({});
  const thinking = (text: string) => ({ type: "thinking", thinking: [{ type: "text", text }] });
  const answer = { type: "text", text: "Hi" };
  await talk.step({
    events: [chunk({ content: [thinking("H")] }), chunk({ content: [thinking("m"), answer] }, "stop")],
  });
  expect(talk.deltas.map(({ kind }) => kind)).toEqual(["reasoning", "reasoning", "text"]);
  await talk.step("Done.");
  expect(talk.lastBody().messages[2].content).toEqual([thinking("Hm"), answer]);
});

it("keeps a long number in arguments that come as an object", async () => {
  const talk = await converse({});
  const call = { id: "x", function: { name: "f", arguments: { id: JSON.rawJSON("9007199254740993") } } };
  const { calls } = await talk.step({ events: [chunk({ tool_calls: [call] }, "stop")] });
  expect(calls[0]?.arguments).toBe('{"id":9007199254740993}');
});

it.each(["chat", "responses", "anthropic"] as const)("keeps who answered, on %s", async (api) => {
  const talk = await converse({ api });
  const { response } = await talk.step("Hi");
  expect(response).toEqual({
    host: new URL(talk.server.url).host,
    id: expect.stringMatching(/0$/),
    model: talk.model.name,
  });
});
