// A whole task at each provider, imitated by a server that refuses what the real one is known to.
import { crc32, deflateSync } from "node:zlib";
import { IMITATIONS, startModelServer } from "@cuebus/models/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { eventsOf, gate, startStack } from "../support/index.ts";

const WINDOW = 16_000;
const STEERING = "Count only the errors.";
const SCHEMA = {
  type: "object",
  properties: { errors: { type: "integer" } },
  required: ["errors"],
  additionalProperties: false,
};
const READS = 7;

function png() {
  const chunk = (type, data) => {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    bytes.writeUInt32BE(data.length);
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
    return bytes;
  };
  const grey32 = Buffer.from([0, 0, 0, 32, 0, 0, 0, 32, 8, 0, 0, 0, 0]);
  const chunks = [chunk("IHDR", grey32), chunk("IDAT", deflateSync(Buffer.alloc(33 * 32))), chunk("IEND", Buffer.of())];
  return Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), ...chunks]);
}

const IMAGE = png();
const logOf = (n) => ({ path: `${n}.log`, content: `worker ${n} answered with status 200 in 31 ms\n`.repeat(160) });
const FILES = [{ path: "chart.png", content: IMAGE }, ...Array.from({ length: READS }, (_, n) => logOf(n))];

const read = (path) => ({ name: "file_read", arguments: { path } });
const misfit = { calls: [{ name: "submit_result", arguments: { result: { errors: "none" } } }] };

/** After two results that do not fit, the third is asked for with a response format. */
function scriptOf(hold) {
  const steps = [
    { text: "First the chart.", calls: [read("chart.png"), read("0.log")] },
    { calls: [read("1.log")] },
    ...Array.from({ length: READS - 2 }, (_, n) => ({ calls: [read(`${n + 2}.log`)] })),
    misfit,
    misfit,
    { text: '{"errors":0}' },
  ];
  return steps.map((step, n) => async () => {
    if (n === 1) await hold.pass();
    // A model need not reason at every step.
    return n === 3 ? step : { ...step, reasoning: `Thought ${n}.` };
  });
}

/** Whether a request has the reasoning of the reply before it. Gemini gives only a signature. */
function hasLastReasoning(requests, n) {
  const { raw, body } = requests[n];
  const signature = body.messages?.findLast(({ tool_calls }) => tool_calls)?.tool_calls[0].extra_content?.google;
  return signature ? /^[\da-f]{64}$/.test(signature.thought_signature) : raw.includes(`Thought ${n - 1}.`);
}

const servers = {};
let stack;
beforeAll(async () => {
  const [providers, catalog] = [{}, {}];
  for (const [name, imitates] of Object.entries(IMITATIONS)) {
    const server = await startModelServer({ imitates, window: WINDOW });
    servers[name] = server;
    const { dialect, headers } = imitates;
    // At any address but OpenAI's own, that dialect means Chat Completions.
    const api = name === "openai" ? "openai" : undefined;
    providers[name] = { baseUrl: server.url, apiKey: server.apiKey, dialect, headers, api };
    // Only its owner knows what a server of one's own has loaded.
    const isOwn = ["ollama", "lmstudio", "vllm"].includes(name);
    catalog[`${name}/${imitates.model}`] = {
      window: WINDOW,
      maxOutputTokens: 2_000,
      ...(isOwn && { takesImages: true }),
    };
  }
  stack = await startStack({ models: { providers, catalog }, parts: ["gateway", "sandbox", "executor"] });
});
afterAll(() => Promise.all([stack.stop(), ...Object.values(servers).map((server) => server.close())]));

describe.each(Object.entries(IMITATIONS))("%s", (name, imitation) => {
  test("takes a task with an image, a steering message, a compaction and a schema", async () => {
    const { requests, rejections, enqueue } = servers[name];
    const hold = gate();
    enqueue(...scriptOf(hold));
    // These have no listed price, and say what each call cost.
    const isBilled = ["openrouter", "litellm"].includes(imitation.dialect);
    const task = await stack.submit("Count the errors in the logs.", {
      model: `${name}/${imitation.model}`,
      files: FILES,
      schema: SCHEMA,
      unattended: true,
      limits: isBilled ? { maxCostUsd: 1 } : {},
    });
    const ended = task.wait();
    if (await Promise.race([hold.reached.then(() => true), ended.then(() => false)])) await task.send(STEERING);
    hold.open();
    const { status } = await ended;
    expect(rejections).toEqual([]);
    expect(await task.result(), JSON.stringify(status)).toEqual({ errors: 0 });
    expect(await eventsOf(task, "recovered")).toEqual([]);
    expect(JSON.stringify(await eventsOf(task, "messageAdded"))).not.toContain("Thought");

    expect(requests[1].raw.includes(IMAGE.toString("base64"))).toBe(imitation.seesImages);
    expect(requests[2].raw).toContain(STEERING);
    expect(requests.at(-1).raw).toContain("Give your result now");
    const { steps } = await stack.client.tasks.explainTask({ taskId: task.id });
    const causes = steps.map(({ miss }) => miss?.cause);
    const compacted = causes.indexOf("compaction");
    expect(compacted).toBeGreaterThan(4);
    expect(causes).not.toContain("unplanned");

    expect(hasLastReasoning(requests, 2)).toBe(true);
    expect(hasLastReasoning(requests, compacted)).toBe(!imitation.bindsReasoning);

    if (imitation.cachesAtMarks) {
      for (let n = 1; n < compacted; n++) {
        expect(steps[n].usage.cacheReadTokens).toBeGreaterThan(0.95 * steps[n - 1].usage.inputTokens);
      }
    }
    if (isBilled) expect((await task.get()).usage.costUsd).toBeGreaterThan(0);
  });

  test("refuses a request that breaks any one of its rules", async () => {
    const { url, requests, rejections } = servers[name];
    rejections.length = 0;
    for (const { spoil } of imitation.rules) {
      const { host, connection, "content-length": length, ...headers } = requests[4].headers;
      const sent = { headers, body: JSON.parse(requests[4].raw) };
      spoil(sent);
      const response = await fetch(new URL(imitation.path, url), {
        method: "POST",
        headers,
        body: JSON.stringify(sent.body),
      });
      await response.body?.cancel();
    }
    expect(rejections).toEqual(imitation.rules.map(({ says }) => says));
  });
});
