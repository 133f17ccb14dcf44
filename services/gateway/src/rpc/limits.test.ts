// The limits of docs/configuration.md: a request at one is taken, and one past it is refused with its name.
import * as api from "@cuebus/protocol/api";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startTestGateway, type TestGateway } from "../testing/index.ts";
import { KIB, MIB } from "./limits.ts";
import { pageSizeOf } from "./paging.ts";

let rig: TestGateway;
let ended: string;
beforeAll(async () => {
  rig = await startTestGateway();
  ended = (await create({})).task.id;
  await rig.client.tasks.cancelTask({ taskId: ended });
});
afterAll(() => rig.stop());

const x = (count: number) => "x".repeat(count);
/** A character need not be one byte, nor one unit of UTF-16. */
const chars = (count: number) => "🙂".repeat(count);
const part = ($case, value, filename = "") => ({ content: { $case, value }, filename });
const saying = (text: string) => ({ parts: [part("text", text)] });
const nested = (levels: number) => (levels === 1 ? {} : { not: nested(levels - 1) });
/** Names that take `bytes` with a comma between them. */
const listOf = (bytes: number) => [...Array(1_310).fill(x(49)), x(bytes - 65_500)];
const message = saying("Hello");

const create = (request) => rig.client.tasks.createTask({ message, ...request });
const withFile = (path: string) => create({ message: { parts: [...message.parts, part("raw", Buffer.of(1), path)] } });
const memories = () => rig.client.service(api.MemoryServiceService);

/** A task that has ended is the sign that the request itself was in order. */
const tell = (method: string, request) =>
  rig.client.tasks[method]({ taskId: ended, ...request }).catch((error) => {
    if (error.reason !== "TASK_FINISHED") throw error;
  });

function uploadWith(requestId: string) {
  const items = [
    { $case: "task", value: { message, requestId } },
    { $case: "done", value: true },
  ];
  return rig.client.tasks.createTaskWithFiles(items.map((item) => ({ item })));
}

test("every call that takes a request id refuses one that is too long", async () => {
  const taking = Object.entries(api)
    .filter(([name]) => name.endsWith("ServiceService"))
    .flatMap(([, service]) => Object.values<api.Rpc>(service))
    .filter(({ descriptor }) => descriptor.input.field.requestId);
  expect(taking.length).toBeGreaterThan(6);
  for (const rpc of taking) {
    const calling = rig.client.service({ rpc }).rpc({ requestId: x(257) });
    await expect(calling).rejects.toThrow("request_id must be at most 256 characters");
  }
});

test.each([
  ["a request id", 256, "request_id", (count) => create({ requestId: chars(count) })],
  ["an upload's request id", 256, "request_id", (count) => uploadWith(chars(count))],
  [
    "the id of a request for input",
    256,
    "input_request_id",
    (count) => tell("answerRequest", { inputRequestId: chars(count), answer: { text: "Yes" } }),
  ],
  ["a task's user", 256, "config.user", (count) => create({ config: { user: chars(count) } })],
  ["a list's user", 256, "user", (count) => rig.client.tasks.listTasks({ user: chars(count) })],
  ["a memory's user", 256, "user", (count) => memories().addMemory({ user: chars(count), text: "Be kind." })],
  ["a key's user", 256, "user", (count) => rig.client.tenants.createKey({ user: chars(count) })],
  ["a key's name", 256, "name", (count) => rig.client.tenants.createKey({ name: chars(count) })],
  ["a model's name", 256, "config.model", (count) => create({ config: { model: chars(count) } })],
  ["a task's text", 16 * MIB, "text", (bytes) => create({ message: saying(x(bytes)) })],
  ["a task's instructions", 256 * KIB, "instructions", (bytes) => create({ config: { instructions: x(bytes) } })],
  [
    "a tenant's instructions",
    256 * KIB,
    "instructions",
    (bytes) => rig.client.tenants.updateTenant({ instructions: x(bytes) }),
  ],
  // On the wire, 23 bytes go around the title.
  ["a schema", 256 * KIB, "schema", (bytes) => create({ config: { outputSchema: { title: x(bytes - 23) } } })],
  ["the nesting of a schema", 30, "schema", (levels) => create({ config: { outputSchema: nested(levels) } })],
  ["metadata", 16 * KIB, "metadata", (bytes) => create({ metadata: { a: x(bytes - '{"a":""}'.length) } })],
  ["allowed APIs", 64 * KIB, "allow", (bytes) => create({ config: { allow: listOf(bytes), allowHosts: ["a.test"] } })],
  ["allowed hosts", 64 * KIB, "allow_hosts", (bytes) => create({ config: { allowHosts: listOf(bytes) } })],
  ["a comment", 16_000, "comment", (count) => tell("setFeedback", { rating: 1, comment: chars(count) })],
  ["a memory", 2_000, "memory", (count) => memories().addMemory({ text: chars(count) })],
  ["a path", 4_000, "path", (bytes) => withFile(`${x(199)}/`.repeat(19) + x(bytes - 3_800))],
  ["the depth of a path", 128, "path", (depth) => withFile(Array(depth).fill("a").join("/"))],
  ["a file's name", 255, "name", (bytes) => withFile(x(bytes))],
])("%s: at most %d", async (_, most, name, call) => {
  await call(most);
  await expect(call(most + 1)).rejects.toMatchObject({
    reason: expect.stringMatching(/^(INVALID_|TOO_LARGE|BAD_UPLOAD_PATH|MEMORY_TOO_LONG)/),
    message: expect.stringMatching(new RegExp(`${name}.* ${most} `)),
  });
});

test("a steering message and an answer have the limit of a task's text", async () => {
  const text = x(16 * MIB + 1);
  await expect(tell("sendMessage", { message: saying(text) })).rejects.toThrow("at most 16777216 bytes");
  await expect(tell("answerRequest", { answer: { text } })).rejects.toThrow("at most 16777216 bytes");
});

test("a query or a document past its limit is refused before any search or parse", async () => {
  const knowledge = rig.client.service(api.KnowledgeServiceService);
  await expect(knowledge.searchDocuments({ query: x(2_001) })).rejects.toThrow("query must be at most 2000 characters");
  await expect(knowledge.addDocument([{ source: "a.txt", sizeBytes: 100 * MIB + 1 }])).rejects.toMatchObject({
    reason: "DOCUMENT_TOO_LARGE",
  });
});

test("a page size past the most is lowered, and one below zero is refused", async () => {
  expect([1_000, 1_001].map((asked) => pageSizeOf(asked))).toEqual([1_000, 1_000]);
  await expect(rig.client.tasks.listTasks({ pageSize: -1 })).rejects.toMatchObject({ reason: "INVALID_PAGE_SIZE" });
});
