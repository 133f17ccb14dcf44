import { describe, expect, it } from "vitest";
import { mendFor } from "./mend.ts";
import { arranged, optionalFields, without } from "./rules.ts";
import { converse, promptOf } from "./testing/conversation.ts";

const image = { mediaType: "image/png", base64: "UE5H" };

/** Three steps with reasoning, each with two images. The provider has taken all but the last two. */
async function refusedWith(error, spec = {}, api = "chat") {
  const talk = await converse({ api, spec: { takesImages: true, maxOutputTokens: 32_000, ...spec } });
  for (let n = 0; n < 3; n++) {
    await talk.step({ reasoning: "Look.", calls: [{ name: "shell" }] });
    talk.messages.at(-1).images = [image, image];
  }
  talk.messages[0].breakpoint = true;
  const prompt = promptOf(talk.messages);
  const failure = await talk.failure({
    error: { status: 400, ...(typeof error === "string" ? { message: error } : error) },
  });
  return { failure, prompt, model: talk.model, mend: mendFor(failure, talk.model, prompt) };
}

const rules = (rules) => ({ model: { rules } });
const omits = (name) => rules({ omit: expect.arrayContaining([name]) });
const limit = (maxOutputTokens) => ({ model: { maxOutputTokens }, movesPrefix: false });
const extra = { type: "extra_forbidden", loc: ["body", "stream_options"], msg: "Extra inputs are not permitted" };

it.each([
  ["Unexpected role 'user' after role 'tool'", rules({ noUserAfterResult: true })],
  [{ status: 500, message: "Conversation roles must alternate user/assistant/…" }, rules({ noUserAfterUser: true })],
  ["System role not supported", rules({ noSystemRole: true })],
  ["Tool call id was call_1 but must be a-z, A-Z, 0-9, with a length of 9.", rules({ callIds: "nine_alphanumeric" })],
  ["thinking is enabled but reasoning_content is missing at index 2", rules({ reasoningStandIn: " " })],
  ["Function call is missing a thought_signature", rules({ signatureField: "extra_content" })],
  ["Could not process image", { dropsImages: { from: 4, to: 6 } }],
  [{ status: 500, message: "failed to process inputs: png: invalid format" }, { dropsImages: { from: 4, to: 6 } }],
  ["Request contains an invalid argument.", { dropsImages: { from: 4, to: 6 } }],
  [
    "Too many images provided. This model supports up to 5 images",
    { dropsImages: { to: 1 }, ...rules({ maxImages: 5 }) },
  ],
  [
    { status: 404, message: "No endpoints found that support image input" },
    { dropsImages: { from: 0, to: 6 }, model: { takesImages: false } },
  ],
  [{ status: 413, message: "image exceeds 5 MB maximum" }, { dropsImages: { from: 0, to: 3 } }],
  ["Invalid `signature` in `thinking` block", { dropsReasoning: true }],
  ["Reasoning may not be sent back.", rules({ noPastReasoning: true })],
  ["'messages.2': property 'reasoning_content' is unsupported", omits("reasoning_content")],
  [
    { status: 422, body: { detail: [{ ...extra, input: "an image" }] } },
    { ...omits("stream_options"), movesPrefix: false },
  ],
  ['"llama3.2" does not support thinking', omits("reasoning_effort"), { reasoningEffort: "low" }],
  ["This model does not support prompt caching", omits("prompt_cache_breakpoint"), { cache: "breakpoints" }],
  ["system.0.cache_control: Extra inputs are not permitted", omits("cache_control"), {}, "anthropic"],
  [
    "adaptive thinking is not supported on this model",
    omits("thinking"),
    { rules: { thinking: "adaptive" } },
    "anthropic",
  ],
  ["Unsupported parameter: 'reasoning.effort'", omits("reasoning"), { reasoningEffort: "low" }, "responses"],
  [
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    rules({ outputLimitField: "max_completion_tokens" }),
  ],
  ["Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", limit(8_192)],
  ["max_tokens: 32000 > 4096, which is the maximum for claude-3-haiku-20240307", limit(4_096), {}, "anthropic"],
  ["max_tokens is too large", limit(16_000)],
  [
    "This model's maximum context length is 32768 tokens. However, you requested 33000 tokens (1000 in the messages, 32000 in the completion).",
    limit(8_192),
  ],
])("mends %j", async (error, expected, ...rest) => {
  expect((await refusedWith(error, rest[0], rest[1])).mend).toMatchObject(expected);
});

it.each([
  { status: 404, message: "No such model" },
  { status: 429, message: "Too many images a minute" },
  { status: 503, message: "The image service is down" },
  { status: 400, message: "input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000" },
])("has no mend for %j", async (error) => {
  expect((await refusedWith(error)).mend).toBeUndefined();
});

it.each([
  [{ status: 404, message: "No model thinking-vision is loaded. Try one with reasoning." }, undefined],
  ["The model big-vision-thinking has been retired.", { from: 4, to: 6 }],
  ["Your prompt was flagged. See https://models.test/guides/reasoning#images", { from: 4, to: 6 }],
])("gives up no reasoning, and no image that was taken, for %j", async (error, dropped) => {
  const { mend } = await refusedWith(error, { name: "big-vision-thinking" });
  expect([mend?.model, mend?.dropsReasoning]).toEqual([undefined, undefined]);
  expect(mend?.dropsImages).toEqual(dropped && expect.objectContaining(dropped));
});

it("gives up all reasoning when blocks are refused a second time", async () => {
  const { failure, model, prompt } = await refusedWith("Invalid signature");
  prompt.messages[2].reasoningRefused = true;
  expect(mendFor(failure, model, prompt)).toMatchObject(rules({ noPastReasoning: true }));
});

describe.each(["chat", "responses", "anthropic"])("%s", (api) => {
  it("runs out of mends against a server that refuses everything", async () => {
    const complaints = [
      "roles must alternate; system role not supported; max_tokens is too large; call id: length 9, length 40",
      "Unsupported: max_tokens max_completion_tokens stream_options cache_control store thinking signature",
    ];
    for (const message of complaints) {
      const talk = await converse({
        api,
        script: () => ({ error: { status: 400, message } }),
        spec: { maxOutputTokens: 8_000 },
      });
      await talk.step({ reasoning: "Look.", calls: [{ name: "shell" }] });
      await expect(talk.completeMending()).rejects.toMatchObject({ kind: "rejected" });
      const bodies = talk.server.requests.slice(1).map(({ raw }) => raw);
      expect(bodies.length).toBeGreaterThan(1);
      expect(bodies.length).toBeLessThan(12);
    }
  });
});

it("leaves a field out of the request's own structure, and never out of a schema, arguments or sealed reasoning", () => {
  const theirs = { cache_control: 1, content: [{ cache_control: 1 }], thinking: 1 };
  const kept = [
    { type: "tool_use", input: theirs },
    { type: "thinking", thinking: "Hm." },
  ];
  const body = {
    thinking: { type: "adaptive" },
    reasoning: { effort: "low", summary: "auto" },
    tools: [{ input_schema: theirs, cache_control: {} }],
    messages: [{ role: "user", content: [{ type: "text", cache_control: {} }, ...kept] }],
  };
  expect(optionalFields(body).sort()).toEqual(["cache_control", "reasoning", "reasoning.summary", "thinking"]);
  expect(without(body, ["cache_control", "thinking", "reasoning.summary", "messages"])).toEqual({
    reasoning: { effort: "low" },
    tools: [{ input_schema: theirs }],
    messages: [{ role: "user", content: [{ type: "text" }, ...kept] }],
  });
});

it("joins the messages that a server wants as one", () => {
  const prompt = promptOf(["system", "user", "user"].map((role, n) => ({ role, text: String(n) })));
  const texts = (rules) => arranged(prompt, rules).messages.map(({ role, text }) => `${role} ${text}`);
  expect(texts({ noUserAfterUser: true })).toEqual(["system 0", "user 1\n\n2"]);
  expect(texts({ noSystemRole: true })).toEqual(["user 0\n\n1\n\n2"]);
});
