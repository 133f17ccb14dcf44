import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connectBus } from "@cuebus/actors";
import { startTestBus, testLog } from "@cuebus/actors/testing";
import { CuebusClient } from "@cuebus/client/source";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startGateway } from "./gateway.ts";
import { refusalOf, startTestGateway, TEST_KEY } from "./testing/index.ts";

let nats: Awaited<ReturnType<typeof startTestBus>>;
beforeAll(async () => {
  nats = await startTestBus();
});
afterAll(() => nats.stop());

async function start(options = {}) {
  const rig = await startTestGateway({ bus: nats.bus, ...options });
  onTestFinished(() => rig.stop());
  return rig;
}

test("a gateway that cannot start says why", async () => {
  const { gateway } = await start();
  const failure = (options) =>
    startGateway({ bus: nats.bus, log: testLog, address: "127.0.0.1:0", apiKey: TEST_KEY, ...options });
  await expect(failure({ address: gateway.address })).rejects.toThrow(
    `Cannot listen for gRPC on ${gateway.address}: the port is in use.`,
  );
  await expect(failure({ address: "7420" })).rejects.toThrow("is not HOST:PORT");
  await expect(failure({ apiKey: "" })).rejects.toThrow("The API key must be");
  await expect(failure({ settings: { tlsCert: "alone.pem" } })).rejects.toThrow("both a certificate and a key");
  const notPem = import.meta.filename;
  await expect(failure({ settings: { tlsCert: notPem, tlsKey: notPem } })).rejects.toThrow(
    "Cannot use the TLS certificate",
  );
});

test("with a certificate it speaks TLS and nothing else", async () => {
  const folder = mkdtempSync(join(tmpdir(), "cuebus-tls-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [tlsCert, tlsKey] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost";
  execFileSync("openssl", [...request.split(" "), "-out", tlsCert, "-keyout", tlsKey], { stdio: "ignore" });
  const { gateway, client: plain } = await start({ settings: { tlsCert, tlsKey } });
  const url = gateway.address.replace("127.0.0.1", "localhost");
  const secure = new CuebusClient({ url, apiKey: TEST_KEY, tls: { ca: readFileSync(tlsCert) } });
  onTestFinished(() => secure.close());
  expect(await refusalOf(secure.tasks.listTasks({}))).toBe("accepted");
  expect(await refusalOf(plain.tasks.listTasks({}))).toBe("UNAVAILABLE ");
});

test("a gateway that stops sends watchers away at once, and lets an upload finish", async () => {
  const { gateway, client, httpUrl } = await start();
  const watcher = (await client.submit("Wait.")).events();
  await watcher.next();
  const headers = { authorization: `Bearer ${TEST_KEY}`, "content-type": "application/json" };
  let stopped: Promise<void> | undefined;
  async function* slowly() {
    yield { item: { $case: "task", value: { message: { parts: [{ content: { $case: "text", value: "Last." } }] } } } };
    await client.tasks.listTasks({});
    stopped = gateway.stop({ graceMs: 60_000 });
    expect(await refusalOf(watcher)).toBe("UNAVAILABLE SHUTTING_DOWN");
    const late = await fetch(`${httpUrl}/cuebus.v1.TaskService/ListTasks`, { method: "POST", headers, body: "{}" });
    expect(late.status).toBe(503);
    yield { item: { $case: "file", value: { path: "a" } } };
    yield { item: { $case: "done", value: true } };
  }
  expect((await client.tasks.createTaskWithFiles(slowly())).task?.title).toBe("Last.");
  await stopped;
});

test("a store that is nearly full refuses new tasks clearly, and serves those that it has", async () => {
  const roomy = await start();
  const content = randomBytes(2 ** 20);
  const task = await roomy.client.submit("Large.", { files: [{ path: "data", content }], requestId: "large" });
  const bus = await connectBus({ url: nats.url, storeLimitMb: 1 });
  onTestFinished(() => bus.close());
  const { client } = await start({ bus });
  expect(await refusalOf(client.submit("More."))).toBe("RESOURCE_EXHAUSTED STORE_FULL");
  expect((await client.submit("Large.", { requestId: "large" })).id).toBe(task.id);
  await client.task(task.id).cancel();
  await client.task(task.id).delete();
  await expect.poll(() => refusalOf(client.submit("More."))).toBe("accepted");
});
