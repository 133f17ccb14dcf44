// Connect's own client, as a check of our side of its protocol.
import { Code, type ConnectError, createClient } from "@connectrpc/connect";
import { compressionBrotli, compressionGzip, createConnectTransport } from "@connectrpc/connect-node";
import { TaskServiceService } from "@cuebus/protocol/api";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startTestGateway, TEST_KEY, type TestGateway } from "../testing/index.ts";

const headers = { authorization: `Bearer ${TEST_KEY}` };

let rig: TestGateway;
beforeAll(async () => {
  rig = await startTestGateway();
});
afterAll(() => rig.stop());

function clientOf(options) {
  const transport = createConnectTransport({ baseUrl: rig.httpUrl, httpVersion: "1.1", ...options });
  return createClient(TaskServiceService.getTask.descriptor.parent, transport);
}

const refusalOf = (call: Promise<unknown>) =>
  call.catch(({ code, metadata, details }: ConnectError) => [code, metadata.get("cuebus-reason"), details[0].type]);

test.each([
  ["JSON", { useBinaryFormat: false }],
  ["JSON and brotli", { useBinaryFormat: false, sendCompression: compressionBrotli }],
  ["bytes and gzip", { useBinaryFormat: true, sendCompression: compressionGzip }],
])("a client that sends %s uploads, reads, downloads and is refused", async (_, options) => {
  const client = clientOf(options);
  const instructions = "Be brief. ".repeat(500);
  const data = Buffer.alloc(700_000, "é");
  async function* items() {
    const message = { parts: [{ content: { case: "text", value: "Hello" } }] };
    yield { item: { case: "task", value: { message, config: { instructions } } } };
    yield { item: { case: "file", value: { path: "a" } } };
    yield { item: { case: "data", value: data } };
    yield { item: { case: "done", value: true } };
  }
  const taskId = (await client.createTaskWithFiles(items(), { headers })).task.id;
  let encoding: unknown;
  const onHeader = (received: Headers) => {
    encoding = received.get("content-encoding");
  };
  const { task } = await client.getTask({ taskId }, { headers, onHeader, timeoutMs: 60_000 });
  expect([task.config.instructions, encoding]).toEqual([instructions, "gzip"]);
  const pieces = await Array.fromAsync(client.readArtifact({ taskId, artifactId: "file:a" }, { headers }));
  expect(Buffer.concat(pieces.map((piece) => piece.data)).equals(data)).toBe(true);

  const notFound = [Code.NotFound, "TASK_NOT_FOUND", "google.rpc.ErrorInfo"];
  expect(await refusalOf(client.getTask({}, { headers }))).toEqual(notFound);
  expect(await refusalOf(Array.fromAsync(client.watchTask({}, { headers })))).toEqual(notFound);
});

test("a stream ends when the time that its caller gave it has run out", async () => {
  const watching = clientOf({}).watchEvents({}, { headers: { ...headers, "connect-timeout-ms": "50" } });
  const [code, reason] = await refusalOf(Array.fromAsync(watching));
  expect([code, reason]).toEqual([Code.DeadlineExceeded, "DEADLINE_EXCEEDED"]);
});
