// Both ways to install cuebus, and the TypeScript client from its path. Each starts from a repository that holds only
// what git would, and runs far from any checkout.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { oneOfEach } from "@cuebus/documents/testing";
import { cacheFolder } from "@cuebus/tools";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { newSubnet, startProcess } from "../deploy/containers.ts";
import { newFolder, type Provider, shell, startProvider, startStack } from "../support/index.ts";

const CHECKOUT = join(import.meta.dirname, "../..");
const SLOW = 600_000;

const folder = newFolder();
const [clone, cache, global, project] = ["clone", "cache", "global prefix", "project"].map((name) =>
  join(folder, name),
);
const inherited = Object.entries(process.env).filter(([name]) => !/^(OPENAI_|ANTHROPIC_|CUEBUS_|VITEST)/.test(name));
let env: NodeJS.ProcessEnv;
let provider: Provider;

const withOutput = (error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`));

async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 24 }).catch(withOutput)).stdout;
}

beforeAll(async () => {
  provider = await startProvider();
  const path = (process.env.PATH ?? "").split(":").filter((entry) => !entry.startsWith(CHECKOUT));
  env = {
    ...Object.fromEntries(inherited),
    ...provider.env,
    PATH: path.join(":"),
    XDG_CACHE_HOME: cache,
    CUEBUS_HOME: join(folder, "home"),
    npm_config_audit: "false",
  };
  // A cache of its own, but for the programs, which take a minute to fetch.
  for (const path of [join(cache, "cuebus"), join(cacheFolder(), "tools"), project])
    mkdirSync(path, { recursive: true });
  symlinkSync(join(cacheFolder(), "tools"), join(cache, "cuebus/tools"));

  const files = await run(CHECKOUT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of files.split("\0").filter((name) => name && existsSync(join(CHECKOUT, name)))) {
    cpSync(join(CHECKOUT, file), join(clone, file));
  }
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-qm", "test"]]) await run(clone, "git", ...args);
}, SLOW);

afterAll(async () => {
  await provider.close();
  rmSync(folder, { recursive: true, force: true });
}, SLOW);

/** With a schema, whose checks start the processes of the pool of jobs. */
function countLines(command = "wc -l < notes.txt") {
  const job = provider.job({
    steps: [shell(command)],
    result: ({ results }) => ({ lines: Number(results[0]) }),
  });
  writeFileSync(join(project, "notes.txt"), "a\nb\nc\n");
  writeFileSync(join(project, "schema.json"), '{ "type": "object", "required": ["lines"] }');
  return ["run", "--file", "notes.txt", "--schema", "schema.json", job.prompt];
}

test("npm pack gives a package whose command runs a task and reads every format", { timeout: SLOW }, async () => {
  const [{ filename, files }] = JSON.parse(await run(clone, "npm", "pack", "--json", "--pack-destination", folder));
  const paths = files.map(({ path }) => path);
  expect(paths).toEqual(expect.arrayContaining(["LICENSE", "dist/services/console/dist/app.js"]));
  expect(paths.filter((path) => /\.test\.|node_modules|\/testing\//.test(path))).toEqual([]);

  writeFileSync(join(project, "package.json"), "{}");
  await run(project, "npm", "install", join(folder, filename));
  // Chinese, for which a PDF needs the character maps of its parser's package.
  const documents = oneOfEach("报销");
  for (const [name, content] of Object.entries(documents)) writeFileSync(join(project, name), content);
  const packed = ["a.pdf", "a.docx", "a.xlsx", "a.pptx"];
  const task = [
    ...countLines(`doc2text ${packed.join(" ")} | grep -c 报销`),
    ...packed.flatMap((name) => ["--file", name]),
  ];
  expect(JSON.parse(await run(project, "node_modules/.bin/cuebus", ...task))).toEqual({ lines: 4 });
  const added = await run(project, "node_modules/.bin/cuebus", "knowledge", "add", ...Object.keys(documents));
  expect(added.match(/ added .*\(1 passage\)/g)).toHaveLength(7);
});

test("the TypeScript client installs from its path, and its examples compile and run", { timeout: SLOW }, async () => {
  const app = join(folder, "app");
  cpSync(join(clone, "examples"), app, { recursive: true });
  writeFileSync(join(app, "package.json"), '{ "type": "module" }');
  await run(app, "npm", "install", "--install-links", join(clone, "libs/client"), "zod@4", "@types/node@24");

  const stack = await startStack();
  onTestFinished(() => stack.stop());
  const job = () =>
    stack.provider.job({
      steps: [shell(`awk '$9 >= 500 { print $7 }' access.log | sort | uniq -c | sort -rn | head -1 | tee report.md`)],
      result: ({ results }) => {
        const [failures, path] = results[0].trim().split(" ");
        return { path, failures: Number(failures) };
      },
    });
  const [, inManual] = /```ts\n(.*?)```/s.exec(readFileSync(join(clone, "docs/clients.md"), "utf8"));
  const sources = { "manual.ts": inManual, "report.ts": readFileSync(join(app, "report.ts"), "utf8") };
  for (const [name, source] of Object.entries(sources)) {
    writeFileSync(join(app, name), source.replace("Which path", `${job().prompt} Which path`));
  }
  writeFileSync(join(app, "wrong.ts"), `${inManual}\n// @ts-expect-error\n(await task.result()).failures.length;`);
  const strictly = "--noEmit --strict --module nodenext --target es2023 --types node".split(" ");
  await run(app, join(CHECKOUT, "node_modules/.bin/tsc"), ...strictly, "wrong.ts", ...Object.keys(sources));

  const settings = [`CUEBUS_URL=${stack.address}`, `CUEBUS_API_KEY=${stack.apiKey}`];
  const printedBy = (name) => run(app, "env", ...settings, process.execPath, name);
  expect(await printedBy("manual.ts")).toMatch(/toolCallFinished\n.*{ path: '\/api\/checkout', failures: 11 }\n$/s);
  expect(await printedBy("report.ts")).toMatch(
    /^step 1: shell\n.*\/api\/checkout failed 11 times. Saved: report.md\n$/s,
  );
  expect(readFileSync(join(app, "out/report.md"), "utf8").trim()).toBe("11 /api/checkout");
});

test("npm install from a git URL gives a command that serves tasks and the console", { timeout: SLOW }, async () => {
  await run(project, "npm", "install", "--global", "--prefix", global, `git+${pathToFileURL(clone)}`);
  rmSync(clone, { recursive: true });

  const cuebus = join(global, "bin/cuebus");
  const address = newSubnet()(0);
  env.CUEBUS_API_KEY = "a-key-that-is-long-enough-to-take";
  const server = startProcess(cuebus, ["serve", "--grpc", `${address}:7420`, "--http", `${address}:7421`], env);
  try {
    await server.until(async () => (await fetch(`http://${address}:7421/readyz`)).ok);
    expect(await (await fetch(`http://${address}:7421/`)).text()).toContain("console/app.js");
    expect((await fetch(`http://${address}:7421/console/app.js`)).headers.get("content-type")).toContain("javascript");
    const answer = await run(project, cuebus, ...countLines(), "--url", `${address}:7420`);
    expect(JSON.parse(answer)).toEqual({ lines: 3 });
  } finally {
    await server.stop();
  }
  // The same source makes the same build, however it came.
  expect(readdirSync(join(cache, "cuebus/builds"))).toHaveLength(1);

  rmSync(join(global, "lib/node_modules/cuebus/dist"), { recursive: true });
  await expect(run(project, cuebus, "--version")).rejects.toThrow("with its scripts allowed");
});
