// Each replica has a connection and telemetry of its own, so it knows of the others only what the journals say.
import { once } from "node:events";
import { createServer } from "node:http";
import { connectBus } from "@cuebus/actors";
import { startExecutor } from "@cuebus/executor";
import { createLogger } from "@cuebus/system";
import { startTelemetry } from "@cuebus/telemetry";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import {
  atOnce,
  type Common,
  call,
  delegate,
  gate,
  requestsOf,
  type Stack,
  shell,
  startStack,
} from "../support/index.ts";
import { pathsOf, startCollector } from "./collector.ts";

let stack: Stack;
let common: Common;
let collector: Awaited<ReturnType<typeof startCollector>>;
let front: Awaited<ReturnType<typeof startTelemetry>>;

beforeAll(async () => {
  [stack, collector] = await Promise.all([startStack({ parts: ["gateway", "sandbox"] }), startCollector()]);
  await stack.start("telemetry", async (given) => {
    common = given;
    front = await startTelemetry({ ...given, settings: { otlpEndpoint: collector.url } });
    return front;
  });
});

afterAll(async () => {
  await stack.stop();
  collector.close();
});

async function startReplica(settings: object = {}, log = common.log) {
  const bus = await connectBus({ url: stack.natsUrl });
  const telemetry = await startTelemetry({ bus, log, settings: { otlpEndpoint: collector.url, ...settings } });
  const worker = await startExecutor({ ...common, bus, slots: 7 });
  let stopped: Promise<void> | undefined;
  const stop = () => (stopped ??= worker.stop({ graceMs: 0 }).then(telemetry.stop));
  onTestFinished(() => stop().then(() => bus.close()));
  return { telemetry, stop };
}

async function metricsOf(telemetry: typeof front): Promise<Record<string, number>> {
  const lines = (await telemetry.metrics()).body.split("\n").filter((line) => line.startsWith("cuebus_"));
  return Object.fromEntries(lines.map((line) => [line.replace(/ \S+$/, ""), Number(line.split(" ").at(-1))]));
}

async function traceOf(task: string) {
  await expect.poll(() => collector.spansOf(task).map(({ name }) => name)).toContain("task");
  return collector.spansOf(task);
}

async function submitOverHttp(text: string, traceparent: string): Promise<string> {
  const server = createServer(stack.gateway.handleHttp).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const response = await fetch(`http://127.0.0.1:${server.address().port}/cuebus.v1.TaskService/CreateTask`, {
    method: "POST",
    headers: { authorization: `Bearer ${stack.apiKey}`, "content-type": "application/json", traceparent },
    body: JSON.stringify({ message: { parts: [{ text }] } }),
  });
  return (await response.json()).task.id;
}

test("a task that moves between replicas is one trace, and each step is counted once", async () => {
  const first = await startReplica({ otlpHeaders: "x-team=agents" });
  const child = stack.provider.job({ steps: [shell("echo a secret; exit 1")] });
  const job = stack.provider.job({
    steps: [delegate(child, { context: "shared" }), call("ask_user", { question: "Go on?" }), call("made_up", {})],
  });
  const task = await stack.submit(job);
  await requestsOf(task);
  await first.stop();
  const second = await startReplica();
  await task.answer("Yes.");
  await task.result();
  await second.stop();

  const spans = await traceOf(task.id);
  const root = "task > invoke_agent executor";
  const fork = `${root} > execute_tool delegate > invoke_agent executor`;
  expect(pathsOf(spans)).toEqual(
    [
      ["task", "task > queue", "task > wait_for_person question", root, Array(4).fill(`${root} > chat scripted`)],
      ["delegate", "ask_user", "unknown"].map((name) => `${root} > execute_tool ${name}`),
      [fork, Array(2).fill(`${fork} > chat scripted`)],
      [`${fork} > execute_tool shell`, `${fork} > execute_tool shell > sandbox`],
    ]
      .flat(2)
      .sort(),
  );
  expect(new Set(spans.map(({ trace }) => trace)).size).toBe(1);
  expect(new Set(spans.map(({ id }) => id)).size).toBe(spans.length);
  const named = (name: string) => spans.find((span) => span.name === name);
  // The first replica began this call and the second ended it.
  expect(named("execute_tool ask_user")?.start).toBeLessThanOrEqual(named("wait_for_person question")?.start ?? 0);
  expect(named("execute_tool ask_user")?.start).toBeGreaterThan(named("task")?.start ?? Infinity);
  expect(named("execute_tool shell")?.error).toBe("CALL_FAILED");
  expect(named("task")).toMatchObject({ parent: "", resource: { "service.name": "cuebus" } });
  expect(spans.find(({ attributes }) => attributes["cuebus.step"] === 4)?.attributes).toMatchObject({
    "gen_ai.operation.name": "chat",
    "gen_ai.conversation.id": task.id,
    "gen_ai.request.model": "scripted",
    "gen_ai.response.model": "scripted",
    "gen_ai.response.id": "scripted",
    "server.address": "127.0.0.1",
    "gen_ai.response.finish_reasons": ["stop"],
    "gen_ai.usage.input_tokens": job.exchanges[3]?.tokens,
    "gen_ai.usage.cache_read.input_tokens": job.exchanges[3]?.cached,
  });
  expect(JSON.stringify(spans)).not.toContain("a secret");
  expect(collector.requests).toContainEqual({
    path: "/v1/traces",
    headers: expect.objectContaining({ "x-team": "agents" }),
  });

  const [before, after] = [await metricsOf(first.telemetry), await metricsOf(second.telemetry)];
  const exchanges = [...job.exchanges, ...child.exchanges];
  const total = (name: string) => (before[name] ?? 0) + (after[name] ?? 0);
  const sum = (field: "tokens" | "cached") => exchanges.reduce((n, exchange) => n + exchange[field], 0);
  expect(total('cuebus_tokens_total{model="scripted",kind="input"}')).toBe(sum("tokens"));
  expect(total('cuebus_tokens_total{model="scripted",kind="cache_read"}')).toBe(sum("cached"));
  expect(total('cuebus_step_duration_seconds_count{role="executor"}')).toBe(6);
  expect(total('cuebus_cache_share_ratio_count{model="scripted"}')).toBe(6);
  expect(total('cuebus_unpriced_calls_total{model="scripted"}')).toBe(6);
  expect(after).toMatchObject({
    'cuebus_prefix_breaks_total{cause="unplanned"}': 0,
    'cuebus_function_duration_seconds_count{function="unknown",outcome="error"}': 1,
  });
  expect(await metricsOf(front)).toMatchObject({ 'cuebus_tasks_ended_total{state="completed",reason=""}': 1 });
});

test("queues, slots and a handover in the middle of a model call all show", async () => {
  const held = gate();
  const task = await stack.submit(stack.provider.job({ answer: () => held.pass().then(() => "Done.") }));
  await expect.poll(() => metricsOf(front)).toMatchObject({ 'cuebus_queue_waiting{role="executor"}': 1 });
  const first = await startReplica();
  await held.reached;
  expect(await metricsOf(first.telemetry)).toMatchObject({
    'cuebus_queue_waiting{role="executor"}': 0,
    'cuebus_slots{role="executor"}': 7,
    'cuebus_slots_used{role="executor"}': 1,
  });
  await first.stop();
  held.open();
  const second = await startReplica();
  await task.result();
  await second.stop();

  expect(await metricsOf(second.telemetry)).toMatchObject({
    'cuebus_takeovers_total{role="executor",cause="handover"}': 1,
  });
  const spans = await traceOf(task.id);
  expect(pathsOf(spans)).toContain("task > takeover");
  expect(spans.filter(({ name }) => name === "chat scripted").map(({ error }) => error)).toEqual([
    "INTERRUPTED",
    undefined,
  ]);
});

test("the caller's trace is joined and its sampling obeyed, whatever our ratio", async () => {
  const replica = await startReplica({ traceRatio: 0, traceContent: true, metricsByTenant: true });
  const job = stack.provider.job({ steps: [atOnce(shell("echo 6x7"), call("glob", { pattern: "*" }))] });
  const [trace, parent] = ["ab".repeat(16), "cd".repeat(8)];
  const unsampled = await submitOverHttp(job.prompt, `00-${trace}-${parent}-00`);
  const malformed = await submitOverHttp(job.prompt, "00-not-a-trace");
  await Promise.all([unsampled, malformed].map((id) => stack.client.task(id).result()));
  const sampled = await submitOverHttp(job.prompt, `00-${trace}-${parent}-01`);
  await stack.client.task(sampled).result();
  await replica.stop();

  const spans = await traceOf(sampled);
  expect(spans.find(({ name }) => name === "task")).toMatchObject({ trace, parent });
  expect(spans.find(({ name }) => name === "execute_tool shell")).toMatchObject({
    trace,
    attributes: {
      "gen_ai.tool.call.arguments": '{"command":"echo 6x7"}',
      "gen_ai.tool.call.result": expect.stringContaining("6x7"),
    },
  });
  expect(collector.spansOf(unsampled)).toEqual([]);
  expect(pathsOf(await traceOf(malformed)).join()).not.toContain("chat");
  expect(await metricsOf(replica.telemetry)).toMatchObject({
    'cuebus_unpriced_calls_total{tenant="default",model="scripted"}': 6,
  });
});

test("a collector that refuses everything costs one warning, and no task", async () => {
  const lines: string[] = [];
  const log = createLogger({ level: "warn", output: { write: (line) => lines.push(line) } });
  const replica = await startReplica({ otlpEndpoint: `${collector.url}/refuse/` }, log);
  expect(await (await stack.submit(stack.provider.job({ answer: "Fine." }))).result()).toBe("Fine.");
  await replica.stop();
  expect(lines).toEqual([expect.stringContaining("Some telemetry was lost")]);
});

test("a tenant's agent has its name, version and model in spans, and its name in no metric", async () => {
  const { telemetry, stop } = await startReplica();
  await stack.client.addAgent("---\nname: refunds\ndescription: Settles refunds.\nmodel: small\n---\n");
  const task = await stack.submit(
    stack.provider.job({ steps: [delegate(stack.provider.job({}), { agent: "refunds" })] }),
  );
  await task.result();
  await stop();
  await stack.client.removeAgent("refunds");
  expect(pathsOf(await traceOf(task.id))).toContain(
    "task > invoke_agent executor > execute_tool delegate > invoke_agent refunds > chat small",
  );
  const { attributes } = collector.spansOf(task.id).find(({ name }) => name === "chat small");
  expect(attributes).toMatchObject({ "gen_ai.agent.name": "refunds", "gen_ai.agent.version": "1" });
  const series = Object.keys(await metricsOf(telemetry));
  expect(series).toContain('cuebus_tokens_total{model="small",kind="input"}');
  expect(series.join()).not.toContain("refunds");
});
