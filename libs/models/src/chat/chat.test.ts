import { describe, expect, it } from "vitest";
import { converse } from "../testing/conversation.ts";

const chunk = (delta, finish_reason = null) => ({ choices: [{ delta, finish_reason }] });
const part = (args, name?, id?, index?) => ({ index, id, function: { name, arguments: args } });
const streamOf = (...parts) => ({ events: [...parts.map((one) => chunk({ tool_calls: [one] })), chunk({}, "stop")] });
const [A, B] = ['{"a":1}', '{"b":2}'];

describe("calls from compatible servers", () => {
  it.each([
    ["no index", [part(A, "f", "x"), part(B, "f", "y")]],
    ["a reused index", [part("", "f", "x", 0), part(A, "", "", 0), part("", "f", "y", 0), part(B, "", "", 0)]],
    ["no index and empty ids", [part(A, "f", ""), part(B, "f", "")]],
    ["one id under two indexes", [part(A, "f", "x", 0), part(B, "f", "x", 1)]],
    ["one id under one index", [part(A, "f", "x", 0), part(B, "f", "x", 0)]],
    [
      "id and name in every part",
      [part('{"a"', "f", "x", 0), part(":1}", "f", "x", 0), part("", "f", "x", 0), part(B, "f", "y", 1)],
    ],
    ["a new id in every part", [part('{"a"', "f", "x", 0), part(":1}", "", "y", 0), part(B, "f", "z", 1)]],
    [
      "interleaved parts",
      [part("", "f", "x", 0), part("", "f", "y", 1), part(A, null, null, 0), part(B, null, null, 1)],
    ],
    ["arguments as objects", [part({ a: 1 }, "f", "x", 0), part({ b: 2 }, "f", "y", 1)]],
  ])("with %s", async (_quirk, parts) => {
    const talk = await converse({});
    const { calls } = await talk.step(streamOf(...parts));
    expect(calls.map((call) => call.name + call.arguments)).toEqual([`f${A}`, `f${B}`]);
    expect(new Set(calls.map((call) => call.providerId).filter(Boolean)).size).toBe(2);
  });
});

it("replays a signature that came by itself, and a stand-in once it is stale", async () => {
  const talk = await converse({});
  const extra_content = { google: { thought_signature: "sig" } };
  await talk.step(streamOf(part(A, "f", "x"), { index: 5, extra_content }, part(B, "f", "y")));
  const signatures = async () => {
    await talk.step("Done.");
    return talk.lastBody().messages[2].tool_calls.map((call) => call.extra_content?.google.thought_signature);
  };
  expect(await signatures()).toEqual(["sig", undefined]);
  talk.messages[2].stale = true;
  expect(await signatures()).toEqual(["skip_thought_signature_validator", undefined]);
});

it("joins OpenRouter's reasoning details, and stores the reasoning once", async () => {
  const talk = await converse({ settings: { dialect: "openrouter" } });
  const detail = (fields) =>
    chunk({ reasoning: fields.text, reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }] });
  await talk.step({
    events: [
      detail({ text: "One " }),
      detail({ text: "two" }),
      detail({ signature: "sig" }),
      chunk({ content: "Hi" }, "stop"),
    ],
  });
  await talk.step("Done.");
  expect(talk.lastBody().messages[2]).toEqual({
    role: "assistant",
    content: "Hi",
    reasoning_details: [{ type: "reasoning.text", index: 0, text: "One two", signature: "sig" }],
  });
});

it("always gives DeepSeek a reasoning_content", async () => {
  const talk = await converse({ settings: { dialect: "deepseek" } });
  await talk.step({ calls: [{ name: "shell" }] });
  await talk.step("Done.");
  expect(talk.lastBody().messages[2].reasoning_content).toBe("");
});

it.each([
  [{}, {}],
  [{ usage: { prompt_tokens: 0, completion_tokens: 0 } }, {}],
  [
    { usage: { prompt_tokens: 9, completion_tokens: 2, prompt_tokens_details: null } },
    { inputTokens: 9, outputTokens: 2 },
  ],
  [{ usage: { prompt_tokens: 9, completion_tokens: 2, total_tokens: 15 } }, { inputTokens: 9, outputTokens: 6 }],
  [{ usage: { prompt_tokens: 9, prompt_cache_hit_tokens: 4 } }, { inputTokens: 9, cacheReadTokens: 4 }],
  [{ timings: { cache_n: 0 } }, { cacheReadTokens: 0 }],
])("reads the usage %j", async (last, usage) => {
  const talk = await converse({});
  expect((await talk.step({ events: [chunk({ content: "Hi" }, "stop"), last] })).usage).toStrictEqual(usage);
});

it.each([
  ["outage", [chunk({ content: "No finish reason" })]],
  ["outage", [chunk({ content: "Hi" }, "error")]],
  ["outage", [{ choices: "none" }]],
  ["rate_limit", [{ choices: [{ error: { code: 429, message: "Slow down" } }] }]],
  ["overflow", [{ error: { code: 400, type: "exceed_context_size_error", message: "Too long" } }]],
  ["rejected", [{ object: "error", code: 400, message: "Bad" }]],
])("finds the %s in %j", async (kind, events) => {
  const talk = await converse({});
  expect(await talk.failure({ events })).toMatchObject({ kind });
});

it("reads the answer of a server that does not stream", async () => {
  const talk = await converse({});
  const body = {
    choices: [{ message: { content: "Whole.", tool_calls: [part(A, "f", "x")] }, finish_reason: "stop" }],
  };
  expect(await talk.step({ error: { status: 200, body } })).toMatchObject({
    text: "Whole.",
    calls: [{ arguments: A }],
  });
});

it("sends an unknown server one system message, and no field that it may not know", async () => {
  const talk = await converse({});
  talk.messages.unshift({ role: "system", text: "You are an agent.", breakpoint: true });
  await talk.step("Done.");
  expect(Object.keys(talk.lastBody())).toEqual(["model", "stream", "stream_options", "tools", "messages"]);
  expect(talk.lastBody().messages[0]).toEqual({ role: "system", content: "You are an agent.\n\nBe brief." });
});

it("marks a part of the system message with cache_control for Claude through OpenRouter", async () => {
  const talk = await converse({
    settings: { dialect: "openrouter", model: "anthropic/claude-sonnet-5" },
  });
  talk.messages.unshift({ role: "system", text: "Shared.", breakpoint: true });
  await talk.step("Done.");
  expect(talk.lastBody().messages[0].content).toEqual([
    { type: "text", text: "Shared.", cache_control: { type: "ephemeral" } },
    { type: "text", text: "\n\nBe brief." },
  ]);
});

it("keeps to OpenAI's own fields and lengths", async () => {
  const talk = await converse({ settings: { dialect: "openai", maxOutputTokens: 99, reasoningEffort: "none" } });
  await talk.step({ calls: [{ name: "shell", id: "x".repeat(41) }] });
  talk.server.enqueue("Done.");
  await talk.complete({ cacheKey: "k".repeat(65) });
  expect(talk.lastBody()).toMatchObject({ max_completion_tokens: 99, reasoning_effort: "none" });
  expect(talk.lastBody().prompt_cache_key).toHaveLength(64);
  expect(talk.lastBody().messages[3].tool_call_id).toBe("call_0");
});
