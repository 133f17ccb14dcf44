// GitHub's description and both MCP reference servers, in whole tasks.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startSite } from "@cuebus/registry-service/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { call, delegate, eventsOf, newFolder, shell, textOf } from "../support/index.ts";
import { EVERYTHING, FILESYSTEM, github, nodeServer, startApiStack } from "./stack.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const folder = newFolder();
let stack, site, before;

async function run(script, options) {
  const job = stack.provider.job(script);
  const task = await stack.submit(job, options);
  await task.result();
  return { job, task };
}

async function firstRequest() {
  const { job } = await run({});
  const { tools, messages } = job.exchanges[0].request;
  const [system, ...rest] = messages.map(textOf);
  return { functions: JSON.stringify(tools), system, brief: rest.join("\n").replace(job.prompt, "") };
}

beforeAll(async () => {
  [stack, site] = await Promise.all([startApiStack(), startSite()]);
  before = await firstRequest();
  const [operations] = await Promise.all([
    stack.register("github", github(site.url), "github-token-9d2f6b1a"),
    stack.register("everything", nodeServer(EVERYTHING)),
    stack.register("filesystem", nodeServer(FILESYSTEM, folder)),
  ]);
  expect(operations).toBeGreaterThan(1_000);
});
afterAll(async () => {
  await Promise.all([stack.stop(), site.stop()]);
  rmSync(folder, { recursive: true });
});

test("they leave the functions and the system text as they were, and add under 60 tokens to the brief", async () => {
  const after = await firstRequest();
  expect([after.functions, after.system]).toEqual([before.functions, before.system]);
  expect(after.brief).toContain("everything, filesystem, github");
  // Counted at two bytes a token, where English has about four.
  expect((Buffer.byteLength(after.brief) - Buffer.byteLength(before.brief)) / 2).toBeLessThan(60);
});

test("a task calls both MCP servers", async () => {
  writeFileSync(join(folder, "in.txt"), "from the host");
  const steps = [
    shell(`api call everything get-sum '{"a":2,"b":40}'`),
    shell(`api call filesystem read_text_file '{"path":"${folder}/in.txt"}'`),
    shell(`api call filesystem write_file '{"path":"${folder}/out.txt","content":"from the task"}'`),
  ];
  const { job, task } = await run({ steps }, { allow: ["filesystem.write_file"] });
  expect(job.results.slice(0, 2)).toEqual([expect.stringContaining("is 42"), expect.stringContaining("from the host")]);
  expect(readFileSync(join(folder, "out.txt"), "utf8")).toBe("from the task");
  expect((await eventsOf(task, "outsideCall")).map(({ target, writes, outcome }) => [target, writes, outcome])).toEqual(
    [
      ["everything.get-sum", false, "done"],
      ["filesystem.read_text_file", false, "done"],
      ["filesystem.write_file", true, "done"],
    ],
  );
});

test("an MCP tool's image becomes a file, and no prompt holds its base64", async () => {
  const script = (language, code) =>
    `${language} '${code.replace("ARGS", `"filesystem", "read_media_file", {"path": "${folder}/in.png"}`)}'`;
  const png = Buffer.from(PIXEL, "base64");
  writeFileSync(join(folder, "in.png"), png);
  const steps = [
    shell(`api call filesystem read_media_file '{"path":"${folder}/in.png"}'`),
    ({ results }) => call("file_read", { path: /"data": "(.*)"/.exec(results[0])[1] }),
    shell(
      `rm -r ~/downloads; ${script("python3 -c", 'from cuebus_api import *; r = request(ARGS); print(len(r.data["content"][0]["data"]), len(open(r.files[0], "rb").read()), r.note)')}`,
    ),
    shell(
      `rm -r ~/downloads; ${script("node -e", 'require("cuebus-api").request(ARGS).then((r) => console.log(r.data.content[0].data.length, fs.statSync(r.files[0]).size, r.note))')}`,
    ),
  ];
  const { job } = await run({ steps });
  expect(job.results[0]).toMatch(/^\[image\/png, 70 bytes: .*\.png]\n{/);
  expect(job.results[1]).toContain("png image, 70 bytes");
  for (const printed of job.results.slice(2)) expect(printed).toContain(`${PIXEL.length} ${png.length} [image/png`);
  expect(job.results.join()).not.toContain(PIXEL);
});

test("the registry agent searches in its own context, and its example can be run as it is", async () => {
  const child = stack.provider.job({
    goal: "Find how to list a repository's tags.",
    steps: [shell("api search list repository tags"), shell("api help github repos/list-tags")],
    answer: ({ results }) => /^Example: (.*)$/m.exec(results[1])[1],
  });
  const steps = [delegate(child, { agent: "registry" }), ({ results }) => shell(/api call .*'/.exec(results[0])[0])];
  const { job } = await run({ steps });
  expect(child.lastPrompt).toContain("You are the registry agent");
  expect(child.results[0]).toContain("github repos/list-tags  GET /repos/{owner}/{repo}/tags");
  expect(job.lastPrompt).not.toContain("GET /repos");
  expect(site.requests).toMatchObject([
    { url: "/repos/OWNER/REPO/tags", headers: { authorization: "Bearer github-token-9d2f6b1a" } },
  ]);
});

test("the reference server on Streamable HTTP is called again after it has restarted", async () => {
  const spare = await startSite();
  spare.stop();
  // It would listen on every interface.
  const onLoopback = `data:text/javascript,import { Server } from "node:net"; const { listen } = Server.prototype;
    Server.prototype.listen = function (port, done) { return listen.call(this, Number(port), "127.0.0.1", done); };`;
  async function start() {
    const options = { env: { PORT: String(spare.port) }, stdio: ["ignore", "ignore", "pipe"] };
    const server = spawn(process.execPath, ["--import", onLoopback, EVERYTHING, "streamableHttp"], options);
    onTestFinished(() => void server.kill("SIGKILL"));
    await once(server.stderr, "data");
    return server;
  }
  const first = await start();
  await stack.register("remote", { $case: "mcpHttp", value: { url: `${spare.url}/mcp` } });
  const echo = shell(`api call remote echo '{"message":"hello"}'`);
  async function afterRestart() {
    first.kill("SIGKILL");
    await once(first, "exit");
    await start();
    return echo;
  }
  const { job } = await run({ steps: [echo, afterRestart] });
  expect(job.results.map((text) => text.trim())).toEqual([
    "Echo: hello",
    expect.stringMatching(/^\[.*new session with remote.* is gone]\nEcho: hello$/),
  ]);
});
