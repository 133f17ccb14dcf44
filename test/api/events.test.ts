import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { testLog } from "@cuebus/actors/testing";
import { allPages, CuebusClient } from "@cuebus/client/source";
import { KeyScope, TaskState, TenantServiceService } from "@cuebus/protocol/api";
import { sweep } from "@cuebus/retention";
import { TaskViews } from "@cuebus/task";
import { ensureTool } from "@cuebus/tools";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { atOnce, call, delegate, eventsOf, gate, requestsOf, type Stack, shell, startStack } from "../support/index.ts";

let stack: Stack;
beforeAll(async () => {
  stack = await startStack({ isPatient: true });
});
afterAll(() => stack.stop());

const lineOf = ({ agent, kind }) => `${agent?.id ?? "-"} ${kind.$case}`;

/** The responses of the feed, up to the end of a task. */
async function feedUntil(taskId, request) {
  const responses = [];
  for await (const response of stack.client.tasks.watchEvents(request)) {
    const { event } = response;
    if (event) responses.push(response);
    if (event?.taskId === taskId && event.kind?.value.status?.state === TaskState.TASK_STATE_COMPLETED) break;
  }
  return responses;
}

async function feedCursor(request = {}) {
  for await (const { cursor } of stack.client.tasks.watchEvents(request)) return cursor;
}

test("a task's events tell its story, and any cursor gives exactly the rest", async () => {
  const child = stack.provider.job({ answer: "Counted." });
  const steps = [
    { ...shell("echo hi > a.txt"), text: "Writing." },
    delegate(child),
    call("ask_user", { question: "More?" }),
  ];
  const task = await stack.submit(stack.provider.job({ steps }));
  await requestsOf(task);
  const waiting = await task.get();
  await task.answer("No.");
  const events = await Array.fromAsync(task.events());

  const step = ["root modelCallStarted", "root modelCallFinished"];
  const story = events.map(lineOf).filter((line) => line !== "- statusChanged");
  expect(story).toEqual([
    ...["- messageAdded", "root agentStarted"],
    ...[...step, "root messageAdded", "root toolCallStarted", "root toolCallFinished"],
    ...[
      ...step,
      "root toolCallStarted",
      "2 agentStarted",
      "2 messageAdded",
      "2 modelCallStarted",
      "2 modelCallFinished",
    ],
    ...["2 messageAdded", "2 agentFinished", "root toolCallFinished"],
    ...[...step, "root toolCallStarted", "root inputRequested", "root inputResolved", "root toolCallFinished"],
    ...[...step, "root messageAdded", "root agentFinished", "- artifactUpdated", "- artifactUpdated"],
  ]);
  expect((await eventsOf(task, "statusChanged")).map(({ status }) => status?.state)).toEqual([1, 2, 6, 2, 3]);
  for (const [index, { cursor }] of events.entries()) {
    expect(await Array.fromAsync(task.events({ after: cursor }))).toEqual(events.slice(index + 1));
  }
  expect(lineOf((await Array.fromAsync(task.events({ after: waiting.lastCursor })))[0])).toBe("root inputResolved");
  expect((await task.get()).lastCursor).toBe(events.at(-1)?.cursor);
  const pages = allPages(
    (pageToken) => stack.client.tasks.listTaskEvents({ taskId: task.id, pageSize: 3, pageToken }),
    (page) => page.events,
  );
  expect(await Array.fromAsync(pages)).toEqual(events);
  const said = allPages(
    (pageToken) =>
      stack.client.tasks.listTaskEvents({ taskId: task.id, conversationOnly: true, pageSize: 1, pageToken }),
    (page) => page.events,
  );
  expect(await Array.fromAsync(said)).toEqual(events.filter((event) => /^- message|input/.test(lineOf(event))));

  const other = await (await stack.submit(stack.provider.job({}))).get();
  for (const after of [other.lastCursor, await feedCursor(), `1${waiting.lastCursor}`, "7", "..", "-1.0.x"]) {
    await expect(task.events({ after }).next()).rejects.toMatchObject({
      code: "INVALID_ARGUMENT",
      reason: "INVALID_CURSOR",
    });
  }
});

test("each event arrives once and in order while the gateway restarts", async () => {
  const holds = [gate(), gate()];
  const steps = holds.map((hold) => () => hold.pass().then(() => atOnce(shell("echo 1"), shell("echo 2"))));
  const after = await feedCursor();
  const task = await stack.submit(stack.provider.job({ steps }));
  const [live, fed] = [Array.fromAsync(task.events()), feedUntil(task.id, { afterCursor: after })];
  for (const hold of holds) {
    await hold.reached;
    await stack.stopPart("gateway");
    hold.open();
    await stack.start("gateway");
  }
  await task.result();
  const events = await Array.fromAsync(task.events());
  expect(await live).toEqual(events);
  expect((await fed).map(({ event }) => event).filter(({ taskId }) => taskId === task.id)).toEqual(events);
});

test("a watcher that stops reading holds the gateway's reading back, and then misses nothing", async () => {
  const hold = gate();
  const task = await stack.submit(stack.provider.job({ answer: () => hold.pass().then(() => "Done.") }));
  await hold.reached;
  const { journals } = stack.bus;
  const follow = journals.follow.bind(journals);
  let recordsRead = 0;
  const spy = vi.spyOn(journals, "follow").mockImplementationOnce(async function* (...args) {
    for await (const record of follow(...args)) {
      recordsRead++;
      yield record;
    }
  });
  const slow = task.events();
  const { value: first } = await slow.next();
  spy.mockRestore();

  const MESSAGES = 150;
  for (let index = 0; index < MESSAGES; index++) await task.send(`${index} ${"x".repeat(60_000)}`);
  await task.cancel();
  const events = await Array.fromAsync(task.events());
  // A whole second reader has come and gone, and what was read for the first is only what its buffers take.
  expect(recordsRead).toBeGreaterThan(0);
  expect(recordsRead).toBeLessThan(MESSAGES * 0.8);
  expect([first, ...(await Array.fromAsync(slow))]).toEqual(events);
  expect(recordsRead).toBeGreaterThan(MESSAGES);
});

test("deltas come only to those who ask, within their call, and add up to the message", async () => {
  const hold = gate();
  const answer = "The quick brown fox jumps over the lazy dog. ".repeat(5);
  const task = await stack.submit(stack.provider.job({ answer: () => hold.pass().then(() => answer) }));
  const streams = [true, false].map((includeDeltas) =>
    stack.client.tasks.watchTask({ taskId: task.id, includeDeltas }),
  );
  await Promise.all(streams.map((stream) => stream.next()));
  hold.open();
  const [asked, plain] = await Promise.all(streams.map((stream) => Array.fromAsync(stream, ({ item }) => item)));
  expect(asked.filter(({ $case }) => $case === "event")).toEqual(plain);
  const kinds = asked.map(({ $case, value }) => value.kind?.$case ?? $case).join(" ");
  expect(kinds).toMatch(
    /^((?!delta).)* modelCallStarted( statusChanged| delta)* delta( statusChanged)? modelCallFinished messageAdded((?!delta).)*$/,
  );
  const deltas = asked.filter(({ $case }) => $case === "delta").map(({ value }) => value);
  const { message } = (await eventsOf(task, "messageAdded")).at(-1);
  expect(new Set(deltas.map(({ messageId }) => messageId))).toEqual(new Set([message.messageId]));
  expect(deltas.map(({ content }) => content.value).join("")).toBe(answer);
  expect(deltas.map(({ number }) => number)).toEqual(deltas.map((_, index) => index + 1));
});

test("a task, argument and answer of over 4 MiB go by reference, in responses that a default client takes", async () => {
  const large = (letter) => `${letter}😀\n`.repeat(4_300_000 / 6);
  const args = JSON.stringify({ path: "large.txt", content: large("w") });
  const job = stack.provider.job({ steps: [call("file_write", args)], answer: large("a") });
  const text = `${job.prompt}\n${large("t")}`;
  const task = await stack.submit(text);
  const { status, artifacts } = await task.wait();
  expect(status?.message?.parts.map(({ content }) => content)).toEqual([{ $case: "url", value: "cuebus:answer" }]);
  expect(artifacts.map(({ artifactId }) => artifactId)).toEqual(["answer", "file:large.txt"]);

  const [[asked, answered], [{ toolCall }]] = [
    await eventsOf(task, "messageAdded"),
    await eventsOf(task, "toolCallStarted"),
  ];
  expect([asked.truncated, answered.truncated, toolCall.truncated]).toEqual([true, true, true]);
  const wholes = {
    answer: large("a"),
    "file:large.txt": large("w"),
    "outcome:root": large("a"),
    [`message:${asked.message.messageId}`]: text,
    [`message:${answered.message.messageId}`]: large("a"),
    [`call:${toolCall.id}`]: args,
  };
  for (const [id, whole] of Object.entries(wholes)) expect((await task.readText(id)) === whole, id).toBe(true);
});

test("grpcurl submits and watches a task through reflection alone", async () => {
  const { path } = await ensureTool("grpcurl");
  async function grpcurl(method, request, key = stack.apiKey) {
    const args = [
      "-plaintext",
      "-H",
      `authorization: Bearer ${key}`,
      "-d",
      JSON.stringify(request),
      stack.address,
      method,
    ];
    return (await promisify(execFile)(path, args)).stdout;
  }
  const message = { parts: [{ text: stack.provider.job({ answer: "Forty-two." }).prompt }] };
  const { task } = JSON.parse(await grpcurl("cuebus.v1.TaskService/CreateTask", { message, request_id: "by-grpcurl" }));
  expect(await grpcurl("cuebus.v1.TaskService/WatchTask", { task_id: task.id })).toMatch(
    /TASK_STATE_COMPLETED.*Forty-two\./s,
  );
  expect(await grpcurl("grpc.health.v1.Health/Check", {}, "none")).toContain('"SERVING"');
  await expect(grpcurl("cuebus.v1.TaskService/ListTasks", {}, "wrong")).rejects.toThrow(
    /Unauthenticated.*google.rpc.ErrorInfo/s,
  );
});

test("the feed filters by agent and kind, resumes within a record, and refuses a cursor that expiry has overtaken", async () => {
  const afterCursor = await feedCursor();
  const child = stack.provider.job({ steps: [atOnce(shell("true"), shell("false"))] });
  const task = await stack.submit(stack.provider.job({ steps: [delegate(child)] }), { agent: "planner" });
  const all = await feedUntil(task.id, { afterCursor });
  const filtered = await feedUntil(task.id, {
    afterCursor,
    agents: ["executor", "task"],
    kinds: ["tool_call_started", "status_changed"],
  });
  const calls = filtered.filter(({ event }) => event.agent);
  expect(calls.map(({ event }) => event.kind.value.toolCall.arguments)).toEqual([
    '{"command":"true"}',
    '{"command":"false"}',
  ]);
  const rest = all.slice(all.findIndex(({ cursor }) => cursor === calls[0].cursor) + 1);
  expect(await feedUntil(task.id, { afterCursor: calls[0].cursor })).toEqual(rest);
  await expect(feedCursor({ kinds: ["tool_call"] })).rejects.toThrow("kinds[0] must be one of status_changed");

  const waiting = await stack.submit(stack.provider.job({ steps: [call("ask_user", { question: "Still there?" })] }));
  await requestsOf(waiting);
  await (await stack.submit(stack.provider.job({}))).result();
  await sweep(stack.bus, new TaskViews(stack.bus), {
    log: testLog,
    retentionDays: 1,
    now: Date.now() + 2 * 86_400_000,
  });
  await expect(feedCursor({ afterCursor })).rejects.toMatchObject({ reason: "CURSOR_EXPIRED" });
  await expect(task.events({ after: rest[0].event.cursor }).next()).rejects.toMatchObject({ code: "NOT_FOUND" });
  // What is left is older than what has expired, and that is no gap for a reader who begins now.
  await waiting.answer("Yes.");
  const [oldest, ...later] = await feedUntil(waiting.id, { fromStart: true });
  expect(await feedUntil(waiting.id, { afterCursor: oldest.cursor })).toEqual(later);
});

test("events stand alone through a follow-up, and the service's operators see another tenant's without their text", async () => {
  const clientOf = async (tenantId, scope) => {
    const { secret } = await stack.client.service(TenantServiceService).createKey({ tenantId, scope });
    const client = new CuebusClient({ url: stack.address, apiKey: secret });
    onTestFinished(() => client.close());
    return client;
  };
  const acme = await clientOf("acme", KeyScope.KEY_SCOPE_OPERATOR);
  const [afterCursor, ownCursor] = [await feedCursor({ allTenants: true }), await feedCursor()];
  const plan = call("update_plan", { steps: [{ id: "SECRET", title: "SECRET" }] });
  const steps = [{ ...plan, text: "SECRET" }, call("ask_user", { question: "SECRET" }), call("SECRET", {})];
  const job = stack.provider.job({ goal: "SECRET", steps, answer: "SECRET" });
  const first = await acme.submit(job.prompt, {
    review: false,
    unattended: true,
    user: "ada",
    metadata: { customer: "c1" },
  });
  await first.result();
  const second = await acme.submit(stack.provider.job({}).prompt, {
    continueTaskId: first.id,
    metadata: { turn: "2" },
  });
  await second.result();

  const events = await Array.fromAsync(second.events());
  const { contextId, usage } = await second.get();
  const whose = { tenantId: "acme", contextId, user: "ada", metadata: { customer: "c1", turn: "2" } };
  expect(events).toMatchObject(
    events.map((_, at) => ({ ...whose, usage: at === events.length - 1 ? usage : undefined })),
  );
  expect(usage.inputTokens).toBeGreaterThan(0);

  const feed = await feedUntil(second.id, { allTenants: true, afterCursor });
  const theirs = feed.map(({ event }) => event).filter(({ tenantId }) => tenantId === "acme");
  const whole = [...(await Array.fromAsync(first.events())), ...events];
  expect(theirs.map(({ cursor, kind }) => [cursor, kind.$case])).toEqual(
    whole.map(({ cursor, kind }) => [cursor, kind.$case]),
  );
  expect(theirs.at(-1)).toMatchObject({ ...whose, usage });
  expect(JSON.stringify(whole)).toContain("SECRET");
  expect(JSON.stringify(theirs)).not.toContain("SECRET");
  expect(await feedUntil(second.id, { allTenants: true, afterCursor: feed[3].cursor })).toEqual(feed.slice(4));
  await expect(feedCursor({ allTenants: true, afterCursor: ownCursor })).rejects.toMatchObject({
    reason: "INVALID_CURSOR",
  });
  for (const client of [acme, await clientOf("default", KeyScope.KEY_SCOPE_READ_ONLY)]) {
    await expect(client.feed({ allTenants: true }).next()).rejects.toMatchObject({ reason: "SCOPE_TOO_NARROW" });
  }
});
