// What must hold on every API.
import { Reply } from "@cuebus/protocol";
import * as fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { createModels, ModelError } from "./index.ts";
import { converse, promptOf } from "./testing/conversation.ts";

const MARKER = /"(cache_control|prompt_cache_breakpoint)"/g;
const call = { name: "shell", arguments: '{"command":"wc -l"}' };
const closed = { type: "object", properties: { n: { type: "number" } }, required: ["n"], additionalProperties: false };
const formatOf = (body) => body.response_format?.json_schema ?? body.text?.format ?? body.output_config?.format;

describe.each(["chat", "responses", "anthropic"] as const)("%s", (api) => {
  it("streams a reply with parallel calls, and prices its usage", async () => {
    const prices = { input: 2, output: 10, cacheRead: 0.2, cacheWrite: 2.5 };
    const talk = await converse({ api, spec: { prices } });
    const usage = { input: 1000, output: 100, cacheRead: 600, cacheWrite: 200 };
    const reply = await talk.step({ text: "a😀b", reasoning: "Hmm, so.", calls: [call, call], usage });

    expect(Reply.parse(reply)).toMatchObject({
      text: "a😀b",
      finish: "stop",
      calls: [0, 1].map((n) => ({ providerId: `call_0_${n}`, ...call })),
      usage: { inputTokens: 1000, outputTokens: 100, cacheReadTokens: 600, cacheWriteTokens: 200 },
    });
    expect(reply.usage.costUsd).toBeCloseTo((200 * 2 + 600 * 0.2 + 200 * 2.5 + 100 * 10) / 1e6, 12);
    expect(talk.deltas.map(({ kind, text }) => `${kind}:${text}`)).toEqual([
      "reasoning:Hmm,",
      "reasoning: so.",
      "text:a",
      "text:😀b",
    ]);
    expect(JSON.stringify(reply.native)).not.toMatch(/wc -l|😀/);
  });

  it("gives no cost for a model of unknown price, and reuses its connection", async () => {
    const talk = await converse({ api });
    expect((await talk.step("One.")).usage).not.toHaveProperty("costUsd");
    for (let n = 0; n < 9; n++) await talk.step("More.");
    expect(talk.server.connections()).toBeLessThanOrEqual(2);
  });

  it.each(["length", "refusal"] as const)("reports the finish %s", async (finish) => {
    const talk = await converse({ api });
    expect(await talk.step({ text: "I can", finish })).toMatchObject({ text: "I can", finish });
  });

  it("keeps any history acceptable, each request extending the last", async () => {
    const text = fc.constantFrom("", " \n", "Done.", "half \ud83d", "\\ud83d", "汉字");
    const anyCall = fc.record({
      id: fc.constantFrom("", "call_0", "call_1", "functions.shell:0", "x".repeat(90)),
      name: fc.constantFrom("shell", "no such.function", "n".repeat(70)),
      arguments: fc.constantFrom("", "{}", '{"a":', "[1]", "null", '{"a":"\\ud83d"}', '{"a":"\ud83d"}', "\udc00"),
    });
    const reply = fc.record({
      text,
      calls: fc.array(anyCall, { maxLength: 3 }),
      reasoning: fc.constantFrom(undefined, "", "Let me see."),
      finish: fc.constantFrom("stop", "length"),
    });
    const steps = fc.array(fc.tuple(reply, text), { minLength: 2, maxLength: 6 });
    const property = fc.asyncProperty(steps, fc.constantFrom("prefix", "breakpoints"), async (steps, cache) => {
      const talk = await converse({ api, spec: { cache } });
      for (const [reply, result] of steps) {
        talk.messages.forEach((message, index) => {
          message.breakpoint = index === 0 || index === talk.messages.length - 1;
        });
        await talk.step(reply, result);
      }
      expect(talk.server.rejections).toEqual([]);
      talk.server.requests.reduce((last, next) => {
        expect(next.pieces.slice(0, last.pieces.length)).toEqual(last.pieces);
        return next;
      });
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it("sends the same bytes from another replica", async () => {
    const talk = await converse({ api });
    await talk.step({ reasoning: "Hmm.", calls: [{ ...call, id: "" }] });
    talk.server.enqueue("A", "B");
    await talk.complete();
    const other = createModels({ ...talk.server.settings, reasoningEffort: "high", maxOutputTokens: 7 });
    await other.complete(talk.model, promptOf(talk.messages), { signal: new AbortController().signal });
    expect(talk.server.requests[2].raw).toBe(talk.server.requests[1].raw);
  });

  it("replays reasoning, but not once it is stale or the model has changed", async () => {
    const talk = await converse({ api });
    await talk.step({ reasoning: "Secret plan.", text: "Looking.", calls: [call] });
    talk.server.enqueue("A", "B", "C");
    await talk.complete();
    talk.model.name = "another";
    await talk.complete();
    talk.model.name = "scripted";
    talk.messages[1].text = "A summary.";
    Object.assign(talk.messages[2], { stale: true, text: "Shorter." });
    await talk.complete();

    expect(talk.server.rejections).toEqual([]);
    expect(talk.server.requests.map(({ raw }) => raw.includes("Secret plan."))).toEqual([false, true, false, false]);
    expect(talk.server.requests[3].raw).toContain("Shorter.");
  });

  it("goes on without reasoning that the provider refuses", async () => {
    const talk = await converse({ api });
    await talk.step({ reasoning: "Secret plan.", calls: [call] });
    talk.server.enqueue({ error: { status: 400, message: "Invalid signature." } }, "Done.");
    expect((await talk.completeMending()).text).toBe("Done.");
    expect(talk.server.requests[2].raw).not.toContain("Secret plan.");
  });

  it.each([
    ["breakpoints", ["Be brief.", "result 3", "result 4", "result 5"]],
    ["prefix", []],
  ])("with a %s cache marks %j", async (cache, expected) => {
    const talk = await converse({ api, spec: { cache } });
    for (let n = 0; n < 6; n++) await talk.step({ calls: [call] }, `result ${n}`);
    for (const message of talk.messages) message.breakpoint = true;
    await talk.step("Done.");
    const { raw } = talk.server.requests.at(-1);
    const marked = [...raw.matchAll(MARKER)].map(({ index }) => /"([^"]*)",$/.exec(raw.slice(0, index))[1]);
    expect(marked).toEqual(expected);
  });

  it.each([true, false])("sends images only to a model that takes them: %s", async (takesImages) => {
    const talk = await converse({ api, spec: { takesImages } });
    await talk.step({ calls: [call, call] });
    talk.messages[3].images = [
      { mediaType: "image/png", base64: "UE5H" },
      { mediaType: "image/tiff", base64: "VElG" },
    ];
    await talk.step("Seen.");
    const { raw } = talk.server.requests[1];
    expect([raw.includes("UE5H"), raw.includes("cannot see this image/png")]).toEqual([takesImages, !takesImages]);
    expect(raw).not.toContain("VElG");
  });

  describe.each([true, false])("a response schema, with functions: %s", (hasFunctions) => {
    const rest = hasFunctions ? {} : { functions: [] };

    it("is enforced where it qualifies", async () => {
      const talk = await converse({ api, script: ['{"n":1}'] });
      expect((await talk.complete({ ...rest, responseSchema: closed })).text).toBe('{"n":1}');
      expect(formatOf(talk.lastBody())).toMatchObject({ schema: closed, ...(api !== "anthropic" && { strict: true }) });
      expect(JSON.stringify(talk.lastBody().tool_choice ?? "").includes("none")).toBe(hasFunctions);
    });

    it.each([
      { type: "object", properties: { note: { type: "string", maxLength: 5 } } },
      { type: "array", items: closed },
      { oneOf: [closed, { type: "null" }] },
      {},
    ])("reaches the model whatever it is: %j", async (responseSchema) => {
      const talk = await converse({ api, script: ["```json\n[]\n```"] });
      expect((await talk.completeMending({ ...rest, responseSchema })).text).toBe("[]");
      const fenced = JSON.stringify(`\`\`\`json\n${JSON.stringify(responseSchema)}\n\`\`\``).slice(1, -1);
      const format = formatOf(talk.lastBody());
      if (format) expect(format).toMatchObject({ schema: responseSchema, strict: false });
      else expect(talk.server.requests[0].raw).toContain(fenced);
    });

    it("goes as text when the provider refuses it", async () => {
      const talk = await converse({ api, script: [{ error: { status: 400, message: "Too complex." } }, "{}"] });
      await talk.completeMending({ ...rest, responseSchema: closed });
      expect(formatOf(talk.lastBody())).toBeUndefined();
      expect(talk.server.requests[1].raw).toContain("```json");
    });
  });

  it.each(["cut", "end", "error", "stall"] as const)("takes a stream's %s for an outage", async (fault) => {
    const settings = fault === "stall" ? { stallTimeoutMs: 50 } : {};
    const talk = await converse({ api, settings });
    // The calls put the stream's midpoint inside the text.
    const error = await talk.failure({
      text: "Half a reply",
      fault,
      calls: api === "chat" ? [] : [{ ...call, arguments: "" }],
    });
    expect(error).toBeInstanceOf(ModelError);
    expect(error).toMatchObject({ kind: "outage", message: expect.stringContaining(new URL(talk.server.url).host) });
  });

  it("waits out a slow start, however short the stall limit, but not for ever", async () => {
    const slow = () => new Promise((resolve) => setTimeout(resolve, 100, { events: [] }));
    const patient = await converse({ api, script: [slow], settings: { stallTimeoutMs: 1 } });
    await expect(patient.complete()).rejects.toThrow(/ended the stream/);
    const talk = await converse({ api, script: () => new Promise(() => {}), settings: { firstOutputTimeoutMs: 50 } });
    await expect(talk.complete()).rejects.toMatchObject({ kind: "outage", timedOut: true });
  });

  it("throws the signal's reason, before, while waiting and in mid-stream", async () => {
    const talk = await converse({
      api,
      script: [() => new Promise(() => {}), { text: "Half", calls: [call], fault: "stall" }],
    });
    await expect(talk.complete({}, AbortSignal.abort("early"))).rejects.toBe("early");
    for (const progress of [() => talk.server.requests.length, () => talk.deltas.length]) {
      const controller = new AbortController();
      const pending = talk.complete({}, controller.signal);
      await expect.poll(progress).toBeGreaterThan(0);
      controller.abort("cancelled");
      await expect(pending).rejects.toBe("cancelled");
    }
  });

  it("makes one attempt, and passes on Retry-After", async () => {
    const talk = await converse({ api });
    const error = await talk.failure({
      error: { status: 429, message: "Timed out.", headers: { "retry-after": "90" } },
    });
    expect(error).toMatchObject({ kind: "rate_limit", retryAfterMs: 90_000 });
    expect(talk.server.requests).toHaveLength(1);
  });

  it("reports an overflow", async () => {
    const talk = await converse({ api, window: 10 });
    await expect(talk.complete()).rejects.toMatchObject({
      kind: "overflow",
      window: api === "responses" ? undefined : 10,
    });
  });

  it("names the setting of a wrong key, and never the key", async () => {
    const talk = await converse({ api, settings: { openaiApiKey: "sk-wrong-key", anthropicApiKey: "sk-wrong-key" } });
    const error = await talk.failure("Unused.");
    expect(error).toMatchObject({ kind: "auth", message: expect.stringMatching(/\[key\].* Check \w+_API_KEY/) });
    expect(error.message).not.toContain("sk-wrong-key");
  });

  it("says that a closed port cannot be reached", async () => {
    const talk = await converse({ api });
    await talk.server.close();
    const message = expect.stringMatching(/^127\.0\.0\.1:\d+ cannot be reached: .*ECONNREFUSED/);
    await expect(talk.complete()).rejects.toMatchObject({ kind: "unreachable", message });
  });

  it.each([
    { status: 200, headers: { "content-type": "text/html" }, body: "<html>Welcome</html>" },
    { status: 307, headers: { location: "/elsewhere" } },
    { status: 404 },
  ])("blames the base URL for %j", async (error) => {
    const talk = await converse({ api });
    expect(await talk.failure({ error })).toMatchObject({
      kind: "rejected",
      message: expect.stringContaining("base URL"),
    });
    expect(talk.server.rejections).toEqual([]);
  });

  it("takes nothing from the environment", async ({ onTestFinished }) => {
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ["OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "ANTHROPIC_AUTH_TOKEN"]) vi.stubEnv(name, "ambient");
    for (const name of ["OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"]) vi.stubEnv(name, "x-extra: ambient");
    const talk = await converse({ api });
    await talk.step("Hello.");
    expect(JSON.stringify(talk.server.requests[0].headers)).not.toContain("ambient");
  });
});

it("takes a copy of the stand-in for an empty reply as empty", async () => {
  const talk = await converse({});
  await talk.step("");
  expect((await talk.step(({ body }) => body.messages[2].content)).text).toBe("");
});

it("pauses a task whose provider is no longer configured", async () => {
  const talk = await converse({ api: "chat", spec: { provider: "local" } });
  await expect(talk.complete()).rejects.toMatchObject({
    kind: "auth",
    message: expect.stringContaining("local model"),
  });
});
