import { allPages } from "@cuebus/client/source";
import * as api from "@cuebus/protocol/api";
import { readSubmission, taskKeyOf } from "@cuebus/task";
import { Client, credentials, Metadata } from "@grpc/grpc-js";
import { afterAll, beforeAll, expect, test } from "vitest";
import { refusalOf, startTestGateway, TEST_KEY, type TestGateway } from "../testing/index.ts";
import { feedbackTable } from "./feedback.ts";

let rig: TestGateway;
beforeAll(async () => {
  rig = await startTestGateway({ settings: { maxUploadMb: 1, maxUploadEntries: 20 } });
});
afterAll(() => rig.stop());

const part = ($case, value, filename = "") => ({ content: { $case, value }, filename });
const message = { parts: [part("text", "Hello")] };
const submissionOf = (id, tenant = "default") => readSubmission(rig.bus, taskKeyOf(tenant, id));
const nested = (levels) => (levels === 0 ? {} : { not: nested(levels - 1) });

function rawCall(path, bytes, headers = {}) {
  const client = new Client(rig.gateway.address, credentials.createInsecure());
  const metadata = Metadata.fromHttp2Headers({ authorization: `Bearer ${TEST_KEY}`, ...headers });
  const same = (value) => value;
  return new Promise((resolve) => {
    client.makeUnaryRequest(path, same, same, bytes, metadata, (error, response) => resolve(error ?? response));
  }).finally(() => client.close());
}

test.each([
  ["no message", { message: undefined }, "EMPTY_MESSAGE", "empty"],
  ["blank text", { message: { parts: [part("text", " \n")] } }, "EMPTY_MESSAGE", "empty"],
  ["a URL", { message: { parts: [part("url", "cuebus:answer")] } }, "URL_NOT_FETCHED", "Send the file"],
  [
    "a file with no name",
    { message: { parts: [...message.parts, part("raw", Buffer.of(1))] } },
    "INVALID_FIELD",
    "filename",
  ],
  [
    "a file outside",
    { message: { parts: [...message.parts, part("raw", Buffer.of(1), "../x")] } },
    "BAD_UPLOAD_PATH",
    "leads out",
  ],
  [
    "too many bytes of files",
    { message: { parts: [...message.parts, part("raw", Buffer.alloc(2 ** 21), "x")] } },
    "UPLOAD_TOO_LARGE",
    "1048576",
  ],
  ["an unknown agent", { config: { agent: "registry" } }, "INVALID_FIELD", "A task can start with: executor, planner."],
  ["an unknown policy", { config: { approval: 9 } }, "INVALID_FIELD", "config.approval"],
  [
    "no steps",
    { config: { limits: { maxSteps: 0 } } },
    "INVALID_FIELD",
    "config.limits.max_steps must be more than zero",
  ],
  ["a cost that is no number", { config: { limits: { maxCostUsd: Number.NaN } } }, "INVALID_FIELD", "max_cost_usd"],
  ["a time in the past", { config: { limits: { maxTime: { seconds: -1 } } } }, "INVALID_FIELD", "max_time"],
  [
    "a URL for a host",
    { config: { allowHosts: ["a.test", "https://b.test/"] } },
    "INVALID_FIELD",
    "config.allow_hosts[1] must be HOST",
  ],
  ["a port out of range", { config: { allowHosts: ["a.test:70000"] } }, "INVALID_FIELD", "allow_hosts[0]"],
  ["a line break in a name", { config: { user: "a\nb" } }, "INVALID_FIELD", "control character"],
  ["a wrong schema", { config: { outputSchema: { type: "sentence" } } }, "INVALID_SCHEMA", "not a valid JSON Schema"],
  ["a deep schema", { config: { outputSchema: nested(30) } }, "INVALID_SCHEMA", "30 levels"],
  ["a bottomless schema", { config: { outputSchema: nested(200) } }, "MALFORMED_REQUEST", "recursion"],
  ["long instructions", { config: { instructions: "x".repeat(300_000) } }, "TOO_LARGE", "262144 bytes"],
  ["large metadata", { metadata: { note: "x".repeat(20_000) } }, "TOO_LARGE", "metadata"],
  ["a long text", { message: { parts: [part("text", "x".repeat(2 ** 24 + 1))] } }, "TOO_LARGE", "16777216 bytes"],
  ["a follow-up of nothing", { continueTaskId: "*.>" }, "TASK_NOT_FOUND", "no task"],
])("a task with %s is refused with the cause", async (_, request, reason, text) => {
  const client = await rig.clientWith({ tenantId: "careless" });
  await expect(client.tasks.createTask({ message, ...request })).rejects.toMatchObject({
    reason,
    message: expect.stringContaining(text),
  });
  expect((await client.tasks.listTasks({})).totalSize).toBe(0);
});

test("a schema at the deepest that is taken can be read back", async () => {
  const task = await rig.client.submit("Deep.", { schema: nested(29) });
  expect((await task.get()).config?.outputSchema).toEqual(nested(29));
});

test("bytes that are no request, and a call with no key, get an ErrorInfo", async () => {
  const { path } = api.TaskServiceService.getTask;
  const malformed = await rawCall(path, Buffer.of(0x0a, 0xff));
  expect(malformed.code).toBe(3);
  expect(malformed.metadata.get("grpc-status-details-bin").toString()).toMatch(
    /google\.rpc\.ErrorInfo.*MALFORMED_REQUEST.*cuebus/s,
  );
  expect((await rawCall(path, Buffer.alloc(0), { authorization: "" })).metadata.get("cuebus-reason")).toEqual([
    "KEY_MISSING",
  ]);
});

test("what a caller asks for is journaled, with the tenant's instructions first and the caller's trace", async () => {
  await rig.client.tenants.updateTenant({ instructions: "Be brief." });
  const request = api.CreateTaskRequest.fromPartial({
    message: {
      parts: [part("text", "Count:"), part("data", { rows: [1] }), part("raw", Buffer.from("a"), "in/a.txt")],
    },
    config: {
      instructions: "In French.",
      allowHosts: ["*.Bücher.test:8443", "[::1]"],
      limits: { maxTime: { seconds: 1, nanos: 5e8 } },
    },
  });
  const { path, requestSerialize, responseDeserialize } = api.TaskServiceService.createTask;
  const traceparent = `00-${"1".repeat(32)}-${"2".repeat(16)}-01`;
  const { task } = responseDeserialize(await rawCall(path, requestSerialize(request), { traceparent }));
  expect(await submissionOf(task.id)).toMatchObject({
    text: 'Count:\n\n{"rows":[1]}',
    instructions: ["Be brief.", "In French."],
    allowHosts: ["*.xn--bcher-kva.test:8443", "[::1]"],
    limits: { timeMs: 1_500 },
    files: ["in/"],
    review: true,
    byOperator: true,
    traceParent: traceparent,
  });
  expect(task.config.instructions).toBe("In French.");
});

test("a follow-up takes what it leaves out from the earlier task, but no operator vouches for its hosts", async () => {
  const user = await rig.clientWith({});
  const config = { instructions: "In French.", allowHosts: ["a.test"], review: false, unattended: true, user: "u1" };
  const first = await user.submit("First.", {
    ...config,
    limits: { maxSteps: 5, maxTokens: 9 },
    schema: { type: "number" },
  });
  expect(await refusalOf(user.submit("Too soon.", { continueTaskId: first.id }))).toBe(
    "FAILED_PRECONDITION TASK_NOT_FINISHED",
  );
  await first.cancel();
  const second = await (
    await rig.client.submit("Second.", { continueTaskId: first.id, limits: { maxSteps: 7 } })
  ).get();
  expect(second).toMatchObject({
    contextId: first.id,
    continuedTaskId: first.id,
    limits: { maxSteps: 7, maxTokens: 9 },
  });
  expect(second.config).toMatchObject({ ...config, outputSchema: undefined });
  expect((await submissionOf(second.id)).byOperator).toBe(false);
});

test("a repeated request id makes one task and one message, also when the calls cross", async () => {
  const [task, ...others] = await Promise.all(
    [1, 2, 3].map((n) => rig.client.submit(`Take ${n}.`, { requestId: "once" })),
  );
  expect(others.map(({ id }) => id)).toEqual([task.id, task.id]);
  await Promise.all([1, 2].map(() => rig.client.tasks.sendMessage({ taskId: task.id, message, requestId: "twice" })));
  await task.cancel();
  await task.cancel();
  const kinds = (await Array.fromAsync(task.events())).map(({ kind }) => kind.$case);
  expect(kinds).toEqual(["messageAdded", "statusChanged", "messageAdded", "statusChanged"]);
  expect(await refusalOf(task.send("Late."))).toBe("FAILED_PRECONDITION TASK_FINISHED");
});

test("an upload that is out of order, short or broken off makes no task", async () => {
  const client = await rig.clientWith({ tenantId: "uploader" });
  const [task, data] = [
    { item: { $case: "task", value: { message } } },
    { item: { $case: "data", value: Buffer.of(1) } },
  ];
  const file = (sizeBytes = 0) => ({ item: { $case: "file", value: { path: "a", sizeBytes } } });
  for (const items of [[], [file()], [task, data], [task, file(), task]]) {
    expect(await refusalOf(client.tasks.createTaskWithFiles(items))).toBe("INVALID_ARGUMENT UPLOAD_OUT_OF_ORDER");
  }
  const done = { item: { $case: "done", value: true } };
  for (const items of [[task], [task, file(), data], [task, file(2), data, done]]) {
    expect(await refusalOf(client.tasks.createTaskWithFiles(items))).toBe("INVALID_ARGUMENT UPLOAD_INCOMPLETE");
  }
  for (const sent of [[task], [task, file(), data]]) {
    async function* brokenOff() {
      yield* sent;
      // By the time that two later calls are answered, the gateway waits for more of this one.
      await client.tenants.getTenant({});
      await client.tenants.getTenant({});
      throw new Error("The disk is gone.");
    }
    await expect(client.tasks.createTaskWithFiles(brokenOff())).rejects.toThrow("The disk is gone.");
  }
  const whole = await client.tasks.createTaskWithFiles([task, file(1), data, done]);
  expect((await client.tasks.listTasks({})).tasks.map(({ id }) => id)).toEqual([whole.task?.id]);
});

test("files are listed in pages by path, and a path is only ever looked up", async () => {
  const paths = ["a/x", "a.b", "a-b/y", "z"];
  const task = await rig.client.submit("Files.", { files: paths.map((path) => ({ path, content: path })) });
  const list = (request) =>
    Array.fromAsync(
      allPages(
        (pageToken) => rig.client.tasks.listFiles({ taskId: task.id, pageSize: 1, pageToken, ...request }),
        (page) => page.files,
      ),
      ({ path }) => path,
    );
  expect(await list({})).toEqual(["a", "a/x", "a-b", "a-b/y", "a.b", "z"]);
  expect(await list({ path: "./a/" })).toEqual(["a", "a/x"]);
  expect(await list({ changedOnly: true })).toEqual([]);
  for (const path of ["missing", "/", "/etc/passwd", "..", "../..", "../z"]) {
    expect(await refusalOf(list({ path }))).toBe("NOT_FOUND FILE_NOT_FOUND");
  }
  expect(await task.readText("cuebus:file:a/x")).toBe("a/x");
  expect(await refusalOf(task.readText("file:a"))).toBe("NOT_FOUND FILE_NOT_FOUND");
});

test("tasks are listed by their last change of state, with filters, and a change between pages repeats none", async () => {
  const client = await rig.clientWith({ tenantId: "lister" });
  const ids = [];
  for (const n of [0, 1, 2, 3]) ids.push((await client.submit(`Résumé ${n}`, { metadata: { odd: String(n % 2) } })).id);
  const list = async (request) => (await client.tasks.listTasks(request)).tasks.map(({ id }) => ids.indexOf(id));
  const first = await client.tasks.listTasks({ pageSize: 2 });
  expect([first.tasks.map(({ id }) => id), first.totalSize]).toEqual([[ids[3], ids[2]], 4]);
  const { status } = await client.task(ids[2]).cancel();
  expect(await list({ pageToken: first.nextPageToken })).toEqual([1, 0]);
  expect(await list({})).toEqual([2, 3, 1, 0]);
  expect(await list({ states: [api.TaskState.TASK_STATE_CANCELED] })).toEqual([2]);
  expect(await list({ metadata: { odd: "1" } })).toEqual([3, 1]);
  expect(await list({ titleContains: "RE\u0301SUME\u0301 1" })).toEqual([1]);
  expect(await list({ titleContains: "1 resume" })).toEqual([1]);
  expect(await list({ titleContains: ids[3].slice(0, 8) })).toEqual([3]);
  expect(await list({ taskIds: [ids[0], "none", ids[3]] })).toEqual([3, 0]);
  expect(await list({ contextId: ids[0] })).toEqual([0]);
  expect(await list({ statusTimeAfter: status?.updateTime })).toEqual([]);
  expect(await refusalOf(list({ pageToken: "nonsense" }))).toBe("INVALID_ARGUMENT INVALID_PAGE_TOKEN");
});

test("a task that has ended can be rated, and goes with its rating when it is deleted", async () => {
  const client = await rig.clientWith({ tenantId: "critic" });
  const [good, bad] = [await client.submit("Good.", { requestId: "good" }), await client.submit("Bad.")];
  expect(await refusalOf(good.rate(5))).toBe("FAILED_PRECONDITION TASK_NOT_FINISHED");
  expect(await refusalOf(good.delete())).toBe("FAILED_PRECONDITION TASK_NOT_FINISHED");
  await Promise.all([good.cancel(), bad.cancel()]);
  expect(await refusalOf(good.rate(6))).toBe("INVALID_ARGUMENT INVALID_FIELD");
  await good.rate(2);
  await bad.rate(1, "Wrong.");
  await good.rate(5, "Right after all.");
  expect((await good.get()).feedback).toMatchObject({ rating: 5, comment: "Right after all." });
  const rated = async (request) =>
    (await client.tasks.listFeedback(request)).tasks.map((task) => [task.title, task.feedback?.rating]);
  expect(await rated({})).toEqual([
    ["Bad.", 1],
    ["Good.", 5],
  ]);
  expect([await rated({ minRating: 4 }), await rated({ maxRating: 2 })]).toEqual([[["Good.", 5]], [["Bad.", 1]]]);

  await good.delete();
  const calls = [good.get(), good.events(), good.delete()];
  expect(await Promise.all(calls.map(refusalOf))).toEqual(Array(3).fill("NOT_FOUND TASK_NOT_FOUND"));
  expect(await rated({})).toEqual([["Bad.", 1]]);
  expect(await feedbackTable(rig.bus, "critic").get(good.id)).toBeUndefined();
  expect((await client.tasks.listTasks({})).totalSize).toBe(1);
  expect(await refusalOf(client.submit("Good.", { requestId: "good" }))).toBe("FAILED_PRECONDITION TASK_DELETED");
});
