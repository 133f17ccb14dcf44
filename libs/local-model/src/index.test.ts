import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { DEFAULT_LOCAL_MODEL, localModelStatus, startLocalModel } from "./index.ts";
import { folderWith } from "./testing/folder.ts";
import { startHub } from "./testing/loopback-hub.ts";
import { tinyModel } from "./testing/tiny-model.ts";

// Stands in for the model. The real llama-server runs in the live test.
const SERVING = `
require("http").createServer((request, response) => {
  response.statusCode = request.headers.authorization === "Bearer " + process.env.LLAMA_API_KEY ? 200 : 401;
  response.end(JSON.stringify(process.argv));
}).listen(process.argv[process.argv.indexOf("--port") + 1], "127.0.0.1");`;

async function setUp({ server = SERVING, ...model } = {}) {
  const programs = await folderWith({
    "llama-server": `#!${process.execPath}\nif (process.argv[2] === "--version") console.log("version: 1 (a)"); else {${server}}`,
    "llama-quantize": '#!/bin/sh\ncp "$1" "$2"',
  });
  const hub = await startHub(tinyModel(model));
  vi.stubEnv("CUEBUS_LLAMA_SERVER", join(programs, "llama-server"));
  vi.stubEnv("XDG_CACHE_HOME", await folderWith());
  vi.stubEnv("HF_ENDPOINT", `${hub.endpoint}/`);
  vi.stubEnv("HF_TOKEN", "");
  return { hub, programs };
}

async function start(options = {}) {
  const local = await startLocalModel({ model: "acme/tiny", onProgress() {}, ...options });
  onTestFinished(local.stop);
  const response = await fetch(local.baseUrl, { headers: { authorization: `Bearer ${local.apiKey}` } });
  return { ...local, commandLine: (await response.json()).join(" ") };
}

afterEach(() => vi.unstubAllEnvs());

test("a repository is served on loopback, with a key that is not on the command line, until it is stopped", async () => {
  const { hub } = await setUp();
  expect(await localModelStatus()).toMatchObject({ model: DEFAULT_LOCAL_MODEL, ready: false });
  expect(hub.requests).toEqual([]);
  const local = await start();
  expect(local).toMatchObject({ model: "acme/tiny", window: 2048 });
  expect(local.baseUrl).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/v1$/);
  expect(local.commandLine).toContain("--ctx-size 2048");
  expect(local.commandLine).not.toContain(local.apiKey);
  expect(local.commandLine).not.toContain("--chat-template-file");
  expect(await localModelStatus("acme/tiny")).toMatchObject({ ready: true });
  await local.stop();
  await expect(fetch(local.baseUrl)).rejects.toThrow();
});

test.each([
  [{ config: { model_type: "smollm3" } }, "smollm3.jinja"],
  [{ template: "<|im_start|>" }, "chatml.jinja"],
])("%j gets %s", async (model, template) => {
  await setUp(model);
  expect((await start()).commandLine).toContain(`--chat-template-file ${join(import.meta.dirname, template)}`);
});

test("a model that cannot be shown functions is refused", async () => {
  await setUp({ template: "[INST]" });
  await expect(start()).rejects.toThrow("no place for functions");
});

test("bad settings name the cause and the way to a provider", async () => {
  await setUp();
  const folder = await folderWith({ "page.gguf": "<html>not found</html>" });
  await expect(start({ model: join(folder, "absent.gguf") })).rejects.toThrow(/no model file at.*\n.*OPENAI_API_KEY/);
  await expect(start({ model: join(folder, "page.gguf") })).rejects.toThrow("cannot be read as a GGUF model");
  await expect(start({ contextWindow: 4096 })).rejects.toThrow("takes from 1 to 2048 tokens");
  expect(await localModelStatus(join(folder, "page.gguf"))).toMatchObject({ ready: false });
});

test("a server that fails to load is reported with its last words", async () => {
  await setUp({ server: 'console.error("unknown architecture"); process.exitCode = 1;' });
  await expect(start()).rejects.toThrow(/status 1 while loading acme\/tiny\.\nunknown architecture/);
});

test("an abort during loading ends the server", async () => {
  const server = 'require("fs").writeFileSync(__dirname + "/pid", String(process.pid)); setInterval(() => {}, 1000);';
  const { programs } = await setUp({ server });
  const stop = new AbortController();
  const outcome = start({ signal: stop.signal }).catch((error) => error);
  const pid = () => readFile(join(programs, "pid"), "utf8").then(Number, () => 0);
  await expect.poll(pid).toBeGreaterThan(0);
  stop.abort("enough");
  expect(await outcome).toBe("enough");
  const serverPid = await pid();
  expect(() => process.kill(serverPid, 0)).toThrow("ESRCH");
});
