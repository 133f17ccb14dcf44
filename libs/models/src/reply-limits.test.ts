import { describe, expect, test } from "vitest";
import { createModels } from "./index.ts";
import { ReplyMeter } from "./reply-limits.ts";
import { magnifyReplies, startEndlessServer } from "./testing/index.ts";

const PIECE = "x".repeat(2 ** 14);
const PROMPT = { functions: [], messages: [{ role: "user", text: "Go." }], cacheKey: "k" };

const frame = (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
const chat = (delta) => ({ choices: [{ delta }] });
const block = (delta) => ({ type: "content_block_delta", index: 0, delta });

const EVENTS = {
  chat: {
    text: () => chat({ content: PIECE }),
    reasoning: () => chat({ reasoning_details: [{ type: "reasoning.encrypted", data: PIECE }] }),
    arguments: () => chat({ tool_calls: [{ index: 0, function: { arguments: PIECE } }] }),
    calls: (index) => chat({ tool_calls: [{ index, id: `c${index}`, function: { name: "glob" } }] }),
  },
  openai: {
    text: () => ({ type: "response.output_text.delta", delta: PIECE }),
    reasoning: () => ({ type: "response.output_item.done", item: { type: "reasoning", encrypted_content: PIECE } }),
    arguments: () => ({ type: "response.function_call_arguments.delta", delta: PIECE }),
    calls: () => ({ type: "response.output_item.added", item: { type: "function_call" } }),
  },
  anthropic: {
    text: () => block({ text: PIECE }),
    reasoning: () => block({ thinking: PIECE }),
    arguments: () => block({ partial_json: PIECE }),
    calls: (index) => ({ type: "content_block_start", index, content_block: { type: "tool_use" } }),
  },
};

async function failureOf(provider, piece, options?) {
  using _ = magnifyReplies(16);
  await using server = await startEndlessServer(piece, options);
  const models = createModels({ provider, model: "m", openaiBaseUrl: server.url, anthropicBaseUrl: server.url });
  const { signal } = new AbortController();
  const error = await models.complete(await models.describe(), PROMPT, { signal }).catch((error) => error);
  await Promise.all(server.closed);
  return `${error.kind}: ${error.message}`;
}

describe.each(Object.entries(EVENTS))("%s", (provider, events) => {
  test.each(Object.entries(events))("a stream of %s without end is ended", async (name, event) => {
    const what = name === "calls" ? "4,096 calls" : "16,777,216 characters";
    expect(await failureOf(provider, (index) => frame(event(index)))).toMatch(RegExp(`^reply_too_large: .*${what}`));
  });

  test.each([
    ["one line", PIECE, {}],
    ["comments", `: ${PIECE}\n\n`, {}],
    ["a JSON body", PIECE, { type: "application/json" }],
    ["an error's body", PIECE, { status: 500 }],
  ])("so is %s without end", async (_, piece, options) => {
    expect(await failureOf(provider, () => piece, options)).toMatch(/^reply_too_large: .*bytes with no event/);
  });
});

test.each([
  [1, 8_192, "65,536 events"],
  [1, 128_000, "128,000 events"],
  [1, 1e6, "500,000 events"],
  [2 ** 20, 128_000, "201,326,592 bytes"],
])("events of %i bytes that add nothing to the reply have a limit in a window of %i", (bytes, window, expected) => {
  const meter = new ReplyMeter("host", window);
  let excess: Error | undefined;
  for (let n = 0; n < 1e6 && !excess; n++) excess = meter.addBytes(bytes) ?? meter.addEvent({ chars: 0, calls: 0 });
  expect(excess?.message).toContain(expected);
});
