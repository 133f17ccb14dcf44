import { randomBytes } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { inspectGguf } from "./inspect-gguf.ts";
import { parseModelSource } from "./model-source.ts";
import { ensureModel, findModel } from "./store.ts";
import { folderWith } from "./testing/folder.ts";
import { startHub } from "./testing/loopback-hub.ts";
import { tinyModel } from "./testing/tiny-model.ts";

const WEIGHTS = randomBytes(100_000);
const GGUF = { "tiny-Q8_0.gguf": WEIGHTS };

async function setUp(files, behaviour) {
  const hub = await startHub(files, behaviour);
  const folder = await folderWith();
  const programs = await folderWith({ copy: '#!/bin/sh\ncp "$1" "$2"', fail: "#!/bin/sh\necho no room >&2; exit 3" });
  const progress = [];
  const ensure = ({ model = "acme/tiny", token, quantiser = "copy", ...rest } = {}) =>
    ensureModel(parseModelSource(model), {
      folder,
      hub: { endpoint: hub.endpoint, token },
      quantiser: join(programs, quantiser),
      onProgress: (step) => progress.push(step),
      ...rest,
    });
  return { hub, folder, progress, ensure };
}

test("a model is fetched once, with the token and with progress, and then needs no network", async () => {
  const { hub, progress, ensure } = await setUp(GGUF);
  const file = await ensure({ token: "hf_test" });
  expect((await readFile(file)).equals(WEIGHTS)).toBe(true);
  expect(progress.at(-1)).toEqual({ label: "Downloading acme/tiny", done: 100_000, total: 100_000 });
  expect(new Set(hub.requests.map(({ authorization }) => authorization))).toEqual(new Set(["Bearer hf_test"]));
  hub.requests.length = 0;
  expect(await ensure()).toBe(file);
  expect(hub.requests).toEqual([]);
});

test("the token does not follow a redirect to another server", async () => {
  const storage = await startHub(GGUF);
  const location = `${storage.endpoint}/acme/tiny/resolve/c0ffee/tiny-Q8_0.gguf`;
  const { ensure } = await setUp(GGUF, { intercept: (response) => response.writeHead(302, { location }).end() });
  await ensure({ token: "hf_test" });
  expect(storage.requests).toEqual([{ path: "tiny-Q8_0.gguf", range: undefined, authorization: undefined }]);
});

test("a connection that keeps breaking is resumed each time", async () => {
  let answers = 0;
  // A reader that is slow loses what it had buffered when the socket breaks, so every other answer is merely short.
  const intercept = (response, rest) => {
    if (answers++ % 2) response.end(rest.subarray(0, 20_000));
    else response.write(rest.subarray(0, 20_000), () => response.socket.end());
    return true;
  };
  const { hub, ensure } = await setUp(GGUF, { intercept });
  expect((await readFile(await ensure())).equals(WEIGHTS)).toBe(true);
  expect(hub.downloads().at(-1).range).toMatch(/^bytes=[89]\d{4}-$/);
});

test.each([
  ["honours", (response, rest) => response.end(rest)],
  ["ignores", (response) => response.writeHead(200).end(WEIGHTS)],
])("an interrupted download is finished by the next call, from a server that %s ranges", async (_, answerRange) => {
  const intercept = (response, rest, from) => {
    if (from > 0) answerRange(response, rest);
    else response.write(rest.subarray(0, 1_000));
    return true;
  };
  const { hub, folder, ensure } = await setUp(GGUF, { intercept });
  const stop = new AbortController();
  const onProgress = ({ done }) => done === 1_000 && stop.abort();
  await expect(ensure({ signal: stop.signal, onProgress })).rejects.toThrow("aborted");
  expect(await findModel(folder, parseModelSource("acme/tiny"))).toBeUndefined();
  expect((await readFile(await ensure())).equals(WEIGHTS)).toBe(true);
  expect(hub.downloads().map(({ range }) => range)).toEqual([undefined, "bytes=1000-"]);
});

test.each([
  ["weights", GGUF],
  ["small files", tinyModel()],
])("damaged %s are never used, and the next call fetches them anew", async (_, files) => {
  let damage = true;
  const { ensure } = await setUp(files, {
    intercept: (response, rest) => damage && response.end(Buffer.alloc(rest.length)),
  });
  await expect(ensure()).rejects.toThrow("does not match its published checksum");
  damage = false;
  expect(await ensure()).toMatch(/Q8_0\.gguf$/);
});

test("a server that keeps failing is given up on", async () => {
  const { hub, ensure } = await setUp(GGUF, { intercept: (response) => response.writeHead(503).end() });
  await expect(ensure()).rejects.toThrow(/answered 503.*next run resumes/);
  expect(hub.downloads()).toHaveLength(3);
});

test("an unknown repository, a refusal and a hub that is down each say so", async () => {
  const { hub, ensure } = await setUp(GGUF, { intercept: (response) => response.writeHead(403).end() });
  await expect(ensure({ model: "acme/absent" })).rejects.toThrow(/answered 404\. Check the model's name/);
  await expect(ensure()).rejects.toThrow(/answered 403.*set HF_TOKEN/);
  expect(hub.downloads()).toHaveLength(1);
  hub.server.close().closeAllConnections();
  await expect(ensure()).rejects.toThrow(`Could not reach ${hub.endpoint}`);
});

test("a model too large for the disk is refused before its download", async () => {
  const { hub, ensure } = await setUp(GGUF, { claimedSize: 8e15 });
  await expect(ensure()).rejects.toThrow("needs 8000000.0 GB of free space");
  expect(hub.downloads()).toEqual([]);
});

test("of two callers at once, one downloads and the other waits", async () => {
  const waiting = Promise.withResolvers();
  const { hub, ensure } = await setUp(GGUF, {
    intercept: (response, rest) => waiting.promise.then(() => response.end(rest)),
  });
  const onProgress = ({ label }) => label.startsWith("Waiting") && waiting.resolve();
  const [first, second] = await Promise.all([ensure({ onProgress }), ensure({ onProgress })]);
  expect(first).toBe(second);
  expect(hub.downloads()).toHaveLength(1);
});

test("all shards of a model are fetched, and the first is loaded", async () => {
  const { ensure } = await setUp({ "q/t-Q8_0-00002-of-00002.gguf": "b", "q/t-Q8_0-00001-of-00002.gguf": "a" });
  const file = await ensure();
  expect(basename(file)).toBe("t-Q8_0-00001-of-00002.gguf");
  expect(await readdir(dirname(file))).toHaveLength(2);
});

test("safetensors are converted, a failed quantisation costs no second download, and only the result is kept", async () => {
  const { hub, folder, ensure } = await setUp(tinyModel());
  await expect(ensure({ quantiser: "fail" })).rejects.toThrow(/status 3:\nno room/);
  expect(await inspectGguf(await ensure())).toEqual({ trainedWindow: 2048, ourTemplate: undefined });
  expect(hub.downloads()).toHaveLength(5);
  expect((await readdir(folder, { recursive: true })).sort()).toEqual([
    "acme+tiny",
    "acme+tiny.lock",
    "acme+tiny/Q8_0.gguf",
  ]);
});

test("another architecture is refused before its weights are fetched", async () => {
  const { hub, ensure } = await setUp(tinyModel({ config: { model_type: "gemma" } }));
  await expect(ensure()).rejects.toThrow('not "gemma"');
  expect(hub.downloads().filter(({ path }) => path.endsWith(".safetensors"))).toEqual([]);
});
