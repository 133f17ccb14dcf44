import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startTestGateway, TEST_KEY, type TestGateway } from "../testing/index.ts";

const PAGE = { contentType: "text/html", body: Buffer.from("<p>Console") };
const TASK = { message: { parts: [{ text: "Hello" }] } };
const AUTHORIZED = { authorization: `Bearer ${TEST_KEY}` };

let rig: TestGateway;
beforeAll(async () => {
  rig = await startTestGateway({ consoleAssets: async () => new Map([["/", PAGE]]), settings: { maxUploadMb: 4 } });
});
afterAll(() => rig.stop());

const get = (path, headers = AUTHORIZED) => fetch(rig.httpUrl + path, { headers });

function rpc(name, body, headers = {}) {
  return fetch(`${rig.httpUrl}/cuebus.v1.${name}`, {
    method: "POST",
    headers: { ...AUTHORIZED, "content-type": "application/json", ...headers },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
}

function upload(parts, headers = AUTHORIZED) {
  const body = new FormData();
  for (const [name, value, ...path] of parts) body.append(name, path.length > 0 ? new Blob([value]) : value, ...path);
  return fetch(`${rig.httpUrl}/v1/tasks`, { method: "POST", headers, body });
}

async function refusalOf(pending) {
  const response = await pending;
  const { code, details } = await response.json();
  const reason = details?.[0].debug.reason ?? null;
  expect(response.headers.get("cuebus-reason")).toBe(reason);
  return `${response.status} ${code} ${reason}`;
}

test("a task is submitted and read as JSON, and watched as server-sent events", async () => {
  const { task } = await (
    await rpc("TaskService/CreateTask", { ...TASK, request_id: "r", config: { limits: { maxTime: "90s" } } })
  ).json();
  expect(task).toMatchObject({ title: "Hello", status: { state: "TASK_STATE_SUBMITTED" }, limits: { maxTime: "90s" } });
  const stream = await rpc(
    "TaskService/WatchTask",
    { taskId: task.id, afterCursor: task.lastCursor },
    { accept: "text/event-stream" },
  );
  expect(stream.headers.get("content-type")).toBe("text/event-stream");
  await rpc("TaskService/SendMessage", {
    taskId: task.id,
    message: { parts: [{ text: "a\n\nevent: end\r\ndata: b" }] },
  });
  await rpc("TaskService/CancelTask", { taskId: task.id });
  const [steered, ended, ...rest] = (await stream.text()).split("\n\n");
  const [, id, data] = /^id: (.+)\ndata: (.+)$/.exec(steered);
  expect(JSON.parse(data).event).toMatchObject({
    cursor: id,
    messageAdded: { message: { parts: [{ text: "a\n\nevent: end\r\ndata: b" }] } },
  });
  expect(ended).toContain("TASK_STATE_CANCELED");
  expect(rest).toEqual(["event: end\ndata: {}", ""]);
  const resumed = await rpc("TaskService/WatchTask", { taskId: task.id }, { "last-event-id": id });
  expect((await resumed.text()).split("\n\n")).toEqual([ended, ...rest]);
});

test("a refusal has a status, a code and a reason, whichever route gives it", async () => {
  expect(await refusalOf(rpc("TaskService/GetTask", { taskId: "x" }))).toBe("404 not_found TASK_NOT_FOUND");
  expect(await refusalOf(rpc("TaskService/WatchTask", { taskId: "x" }))).toBe("404 not_found TASK_NOT_FOUND");
  expect(await refusalOf(get("/v1/tasks/x/diff"))).toBe("404 not_found TASK_NOT_FOUND");
  expect(await refusalOf(rpc("TaskService/Nothing", {}))).toBe("404 not_found NO_SUCH_PATH");
  expect(await refusalOf(get("/../package.json"))).toBe("404 not_found NO_SUCH_PATH");
});

test("what another site can make a browser send does nothing, and it may read nothing", async () => {
  const site = { origin: "https://elsewhere.test", cookie: `authorization=Bearer ${TEST_KEY}` };
  const calls = [
    rpc("TaskService/CreateTask", TASK, { ...site, authorization: "" }),
    rpc("TaskService/WatchEvents", {}, { ...site, authorization: "" }),
    upload([["task", JSON.stringify(TASK)]], site),
    get(`/v1/tasks/x/file?path=a&key=${TEST_KEY}`, site),
  ];
  expect(await Promise.all(calls.map(refusalOf))).toEqual(Array(4).fill("401 unauthenticated KEY_MISSING"));
  const preflight = await fetch(`${rig.httpUrl}/cuebus.v1.TaskService/CreateTask`, {
    method: "OPTIONS",
    headers: site,
  });
  expect([preflight.ok, preflight.headers.get("access-control-allow-origin")]).toEqual([false, null]);
});

test("the console needs no key, and comes under a strict policy", async () => {
  const page = await get("/?from=bookmark", {});
  expect(await page.text()).toBe("<p>Console");
  expect(page.headers.get("content-security-policy")).toMatch(
    /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'$/,
  );
  expect(page.headers.get("x-content-type-options")).toBe("nosniff");
  expect((await get("/", { "if-none-match": page.headers.get("etag") })).status).toBe(304);
  expect((await get("/", { "if-none-match": '"older"' })).status).toBe(200);
});

test("files go up as a form, and come down as attachments that no browser shows", async () => {
  const files = {
    'in/naïve "日本".html': Buffer.from("<script>"),
    empty: Buffer.alloc(0),
    "100%.bin": randomBytes(1_500_000),
  };
  const parts = Object.entries(files).map(([path, bytes]) => ["file", bytes, path]);
  const { task } = await (await upload([["task", JSON.stringify(TASK)], ...parts])).json();
  for (const [path, bytes] of Object.entries(files)) {
    const response = await get(`/v1/tasks/${task.id}/file?${new URLSearchParams({ path })}`);
    expect(response.headers.get("content-type")).toBe("application/octet-stream");
    expect(decodeURIComponent(response.headers.get("content-disposition"))).toBe(
      `attachment; filename*=UTF-8''${path.split("/").at(-1)}`,
    );
    expect(Buffer.from(await response.arrayBuffer()).equals(bytes)).toBe(true);
  }
  expect(await (await get(`/v1/tasks/${task.id}/artifact?id=message:task`)).text()).toBe("Hello");
});

test("a form's items say what a file's name cannot", async () => {
  const item = (message) => ["item", JSON.stringify(message)];
  const start = [["task", JSON.stringify(TASK)], item({ file: { path: "a%22\\b", mode: 0o755, sizeBytes: 2 } })];
  const rest = [item({ file: { path: "empty", kind: "FILE_KIND_FOLDER" } }), ["file", "plain", "plain"]];
  const { task } = await (await upload([...start, ["content", "hi"], ...rest])).json();
  const { files } = await (await rpc("TaskService/ListFiles", { taskId: task.id })).json();
  expect(files).toMatchObject([
    { path: "a%22\\b", mode: 0o755, sizeBytes: "2" },
    { path: "empty", kind: "FILE_KIND_FOLDER" },
    { path: "plain", sizeBytes: "5" },
  ]);
  expect(await refusalOf(upload(start))).toBe("400 invalid_argument UPLOAD_INCOMPLETE");
  expect(await refusalOf(upload([start[0], ["content", "of nothing"]]))).toBe("400 invalid_argument MALFORMED_FORM");
});

test("a form that is wrong, too large, cut short or broken off makes no task", async () => {
  const client = await rig.clientWith({ tenantId: "browser" });
  const headers = { authorization: `Bearer ${client.apiKey}` };
  const [task, file] = [
    ["task", JSON.stringify(TASK)],
    ["file", "a", "a"],
  ];
  expect(await refusalOf(upload([file, task], headers))).toBe("400 invalid_argument MALFORMED_FORM");
  expect(await refusalOf(upload([task, ["file", "no name"]], headers))).toBe("400 invalid_argument MALFORMED_FORM");
  expect(await refusalOf(upload([task, ["file", "a", "../a"]], headers))).toBe("400 invalid_argument BAD_UPLOAD_PATH");
  expect(await refusalOf(upload([task, ["file", Buffer.alloc(9e6), "a"]], headers))).toBe(
    "429 resource_exhausted UPLOAD_TOO_LARGE",
  );

  const head = (name) => `--b\r\ncontent-disposition: form-data; ${name}\r\n\r\n`;
  const start = `${head('name="task"')}${task[1]}\r\n${head('name="file"; filename="a"')}half of it`;
  const post = { method: "POST", headers: { ...headers, "content-type": "multipart/form-data; boundary=b" } };
  const unreadable = [
    "content-type: text/plain",
    'content-disposition: attachment; filename="b"',
    'content-disposition: form-data; name="file"; filename="b"\r\ncontent-transfer-encoding: base64',
  ].map((lines) => `${start}\r\n--b\r\n${lines}\r\n\r\nYg==\r\n--b--`);
  for (const body of [start, `${start}\r\n--b\r\n`, "no form at all", ...unreadable]) {
    expect(await refusalOf(fetch(`${rig.httpUrl}/v1/tasks`, { ...post, body }))).toBe(
      "400 invalid_argument MALFORMED_FORM",
    );
  }
  const brokenOff = request(`${rig.httpUrl}/v1/tasks`, post);
  brokenOff.write(start);
  await client.tenants.getTenant({});
  await once(brokenOff.destroy(), "error");
  await upload([task, file], headers);
  expect((await client.tasks.listTasks({})).totalSize).toBe(1);
});

test("a refused upload is read to its end, so that its connection serves the next request", async () => {
  const head = (name) => `--b\r\ncontent-disposition: form-data; ${name}\r\n\r\n`;
  const body = `${head('name="task"')}${JSON.stringify(TASK)}\r\n${head('name="file"; filename="a"')}${"a".repeat(9e6)}`;
  const lines = [
    "POST /v1/tasks HTTP/1.1",
    "host: gateway",
    `authorization: ${AUTHORIZED.authorization}`,
    "content-type: multipart/form-data; boundary=b",
    `content-length: ${body.length}`,
  ];
  const connections = Array.from({ length: 4 }, () => connect(new URL(rig.httpUrl).port, "127.0.0.1"));
  for (const socket of connections) {
    socket.write(`${lines.join("\r\n")}\r\n\r\n${body}GET / HTTP/1.1\r\nhost: gateway\r\nconnection: close\r\n\r\n`);
    expect((await text(socket)).match(/HTTP\/1.1 \d+/g)).toEqual(["HTTP/1.1 429", "HTTP/1.1 200"]);
  }
});

test("an upload that repeats a request id is answered, though its files are not read", async () => {
  const parts = [
    ["task", JSON.stringify({ ...TASK, requestId: "again" })],
    ["file", Buffer.alloc(3e6), "a"],
  ];
  const [first, second] = [await (await upload(parts)).json(), await (await upload(parts)).json()];
  expect(second.task).toMatchObject({ id: first.task.id });
});

test("a stream whose key is revoked ends with an error, and not as if it were complete", async () => {
  const client = await rig.clientWith({});
  const stream = await rpc("TaskService/WatchEvents", {}, { authorization: `Bearer ${client.apiKey}` });
  await rig.client.tenants.revokeKey({ keyId: client.keyId });
  expect(await stream.text()).toMatch(/event: error\ndata: \{"code":"unauthenticated".*KEY_REVOKED.*\n\n$/);
});
