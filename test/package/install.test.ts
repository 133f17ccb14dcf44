// Both ways to install cuebus, each from a repository that holds only what git would, and run far from any checkout.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { cacheFolder } from "@cuebus/deploy/tools";
import { afterAll, beforeAll, expect, test } from "vitest";
import { newSubnet, startProcess } from "../deploy/containers.ts";
import { newFolder, type Provider, shell, startProvider } from "../support/index.ts";

const CHECKOUT = join(import.meta.dirname, "../..");
const SLOW = 600_000;

const folder = newFolder();
const [clone, cache, global, project] = ["clone", "cache", "global prefix", "project"].map((name) =>
  join(folder, name),
);
const inherited = Object.entries(process.env).filter(([name]) => !/^(OPENAI_|ANTHROPIC_|CUEBUS_|VITEST)/.test(name));
let env: NodeJS.ProcessEnv;
let provider: Provider;

async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 24 })).stdout;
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

function countLines() {
  const job = provider.job({
    steps: [shell("wc -l < notes.txt")],
    answer: (self) => `${self.results[0]?.trim()} lines`,
  });
  writeFileSync(join(project, "notes.txt"), "a\nb\nc\n");
  return ["run", "--file", "notes.txt", job.prompt];
}

test("npm pack gives a package whose command runs a task", { timeout: SLOW }, async () => {
  const [{ filename, files }] = JSON.parse(await run(clone, "npm", "pack", "--json", "--pack-destination", folder));
  const paths = files.map(({ path }) => path);
  expect(paths).toEqual(expect.arrayContaining(["LICENSE", "dist/services/console/dist/app.js"]));
  expect(paths.filter((path) => /\.test\.|node_modules|\/testing\//.test(path))).toEqual([]);

  writeFileSync(join(project, "package.json"), "{}");
  await run(project, "npm", "install", join(folder, filename));
  expect(await run(project, join(project, "node_modules/.bin/cuebus"), ...countLines())).toBe("3 lines\n");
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
    expect(await run(project, cuebus, ...countLines(), "--url", `${address}:7420`)).toBe("3 lines\n");
  } finally {
    await server.stop();
  }
  // The same source makes the same build, however it came.
  expect(readdirSync(join(cache, "cuebus/builds"))).toHaveLength(1);

  rmSync(join(global, "lib/node_modules/cuebus/dist"), { recursive: true });
  await expect(run(project, cuebus, "--version")).rejects.toThrow("with its scripts allowed");
});
