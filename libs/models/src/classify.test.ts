import { expect, it } from "vitest";
import { classify } from "./classify.ts";

const endpoint = { baseUrl: "http://models.test", host: "models.test", apiKey: "sk-secret-key" };
const of = (status, error, headers = {}) => classify(endpoint, { status, headers, body: { error } });

it.each([
  ["This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.", 8192, 9000],
  [
    "This model's maximum context length is 8192 tokens. However, you requested 9500 tokens (9000 in the messages, 500 in the completion).",
    8192,
    9000,
  ],
  ["This model's maximum context length is 8192 tokens. However, your request has 9000 input tokens.", 8192, 9000],
  [
    "This endpoint's maximum context length is 8192 tokens. However, you requested about 9500 tokens (9000 of text input, 500 in the output).",
    8192,
    9000,
  ],
  ["The decoder prompt (length 9000) is longer than the maximum model length of 8192.", 8192, 9000],
  ["The input (9000 tokens) is longer than the model's context length (8192 tokens).", 8192, 9000],
  ["prompt is too long: 210,000 tokens > 200,000 maximum", 200_000, 210_000],
  ["input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000", 200_000, 190_000],
  ["The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).", 1_048_576, 1_200_000],
  ["This model's maximum prompt length is 8192 but the request contains 9000 tokens.", 8192, 9000],
  ["request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it", 8192, 9000],
  ["Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 45000.", 30_000, 45_000],
  [
    "Trying to keep the first 9000 tokens when context the overflows. However, the model is loaded with context length of only 4096 tokens, which is not enough.",
    4096,
    9000,
  ],
  [
    "The number of tokens to keep from the initial prompt is greater than the context length (n_keep: 9000>= n_ctx: 4096).",
    4096,
    9000,
  ],
  ["Invalid request: Your request exceeded model token limit: 262144 (requested: 265424)", 262_144, 265_424],
  ["invalid params, context window exceeds limit (2013)", undefined, undefined],
  ["prompt token count of 9000 exceeds the limit of 8192", 8192, 9000],
  ["Prompt contains 9000 tokens and 0 draft tokens, too large for model with 8192 maximum context length", 8192, 9000],
  ["Range of input length should be [1, 30720]", 30_720, undefined],
  ["Your input exceeds the context window of this model.", undefined, undefined],
])("reads the overflow %s", (message, window, promptTokens) => {
  for (const status of [400, undefined])
    expect(of(status, { message })).toMatchObject({ kind: "overflow", window, promptTokens });
});

it("reads llama-server's counts from its fields", () => {
  const error = { type: "exceed_context_size_error", message: "Too long", n_prompt_tokens: 9000, n_ctx: 8192 };
  expect(of(400, error)).toMatchObject({ kind: "overflow", window: 8192, promptTokens: 9000 });
});

it.each([
  ["overflow", 413, {}],
  ["overflow", 500, { message: "Context size has been exceeded." }],
  ["overflow", 400, { message: "Provider returned error", metadata: { raw: "prompt is too long" } }],
  ["quota", 429, { type: "insufficient_quota" }],
  ["quota", 429, { code: "credit_balance_exhausted" }],
  ["quota", 429, { code: "project_spend_limit_exceeded" }],
  ["quota", 429, { code: "organization_usage_limit_exceeded" }],
  ["quota", 429, { type: "rate_limit_error", details: { error_code: "enforced_spend_limit_reached" } }],
  ["quota", 400, { message: "You have reached your specified API usage limits." }],
  ["quota", 402, {}],
  ["quota", 400, { type: "budget_exceeded" }],
  ["quota", 429, { message: "Budget has been exceeded! Current cost: 5.0, Max budget: 1.0" }],
  ["quota", 429, { message: "Rate limit exceeded: free-models-per-day." }],
  [
    "quota",
    429,
    { details: [{ violations: [{ quotaId: "GenerateRequestsPerDayPerProject" }] }, { retryDelay: "9s" }] },
  ],
  ["rate_limit", 429, { message: "Quota exceeded, limit: 10", details: [{ quotaId: "RequestsPerMinutePerProject" }] }],
  ["rate_limit", 429, { message: "On requests per day (RPD): Limit 10000, Used 10000. Please try again in 8.64s." }],
  ["quota", 429, { message: "On tokens per day (TPD): Limit 100000, Used 99000. Please try again in 1h2m3.5s." }],
  ["rate_limit", 429, { message: "You are limited to 20 requests per minute. Upgrade for $9 per month." }],
  ["rate_limit", 429, { message: "Too many concurrent requests. See your usage limits." }],
  ["rate_limit", 429, { message: "Over the limit: 0.5 requests a second" }],
  ["quota", 429, { details: [{ violations: [{ quotaId: "TokensPerMinute" }, { quotaId: "RequestsPerDay" }] }] }],
  ["malformed_reply", 400, { code: "tool_use_failed", failed_generation: "insufficient_quota" }],
  ["malformed_reply", undefined, { code: "tool_use_failed", type: "invalid_request_error" }],
  ["malformed_reply", 500, { message: "error parsing tool call: raw='{', err=unexpected end of JSON input" }],
  ["rejected", 422, { detail: [{ loc: ["body"], input: "the prompt is too long" }] }],
  ["rate_limit", 429, { message: "You exceeded your current quota", status: "RESOURCE_EXHAUSTED" }],
  ["rate_limit", 429, { message: "Rate limit reached on tokens per min: Limit 30000, Used 20000, Requested 15000." }],
  ["rate_limit", 429, { message: "Too many tokens. Reduce the length of the messages, or try again later." }],
  ["rate_limit", undefined, { type: "rate_limit_error" }],
  ["auth", 401, {}],
  ["auth", 403, {}],
  ["auth", 400, { message: "API key not valid. Please pass a valid API key." }],
  ["outage", 408, {}],
  ["outage", 503, { message: "Loading model" }],
  ["outage", 529, { type: "overloaded_error" }],
  ["outage", undefined, { type: "overloaded_error" }],
  ["rejected", 500, { message: "Jinja Exception: roles must alternate" }],
  ["rejected", 403, { code: "content_policy_violation" }],
  ["rejected", 422, "Unknown field"],
  ["rejected", undefined, { type: "invalid_request_error" }],
])("finds %s in %s %j", (kind, status, error) => {
  expect(of(status, error).kind).toBe(kind);
});

it("puts the words that make a rate limit a quota at the start, and sits out a day's allowance that refills", () => {
  const message = `You exceeded your current quota. ${"See the documentation. ".repeat(30)} limit: 0, model: pro`;
  expect(of(429, { message }, { "retry-after": "20" }).message).toMatch(
    /^models\.test .* used up \(HTTP 429, limit: 0\)/,
  );
  const kindAfter = (wait) => of(429, { message: "Limit on tokens per day (TPD)" }, { "retry-after": wait }).kind;
  expect([kindAfter("90"), kindAfter("9000")]).toEqual(["rate_limit", "quota"]);
});

it("reads each form of a wait", () => {
  const wait = (headers, error = {}) => of(429, error, headers).retryAfterMs;
  expect(wait({ "retry-after-ms": "250", "retry-after": "1" })).toBe(250);
  expect(wait({ "retry-after": "1.5" })).toBe(1500);
  expect(wait({ "retry-after": "Thu, 01 Jan 2015 00:00:00 GMT" })).toBe(0);
  expect(wait({ "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" })).toBeGreaterThan(1e9);
  expect(wait({ "retry-after": "soon" })).toBeUndefined();
  expect(wait({}, { details: [{ retryDelay: "37s" }] })).toBe(37_000);
});

it("words a message as one short line, with no key or terminal codes", () => {
  const body = [{ error: { message: `Bad\n\u001b[2J sk-secret-key ${"x".repeat(9000)}` } }];
  const { message } = classify(endpoint, { status: 400, body });
  expect(message).toMatch(/^models\.test rejected the request \(HTTP 400\): Bad \[2J \[key\] x{400,500}\.$/);
});
