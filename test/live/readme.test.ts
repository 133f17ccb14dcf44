import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { newFolder, spawnCuebus } from "../support/index.ts";

const ROOT = join(import.meta.dirname, "../..");
const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("with no provider configured, the README's task gets its right answer from commands", async () => {
  const [, file, question] = /^npm start -- run --file (\S+) "(.*)"$/m.exec(read("README.md"));
  const env = { CUEBUS_HOME: newFolder() };
  onTestFinished(() => rmSync(env.CUEBUS_HOME, { recursive: true }));

  const run = spawnCuebus(["run", "--file", file, question], env, ROOT);
  const status = await run.exited;
  console.log(run.stderr + run.stdout);

  expect(status).toBe(0);
  const posts = read(file).match(/"POST /g).length;
  expect(run.stdout).toMatch(new RegExp(`\\b${posts}\\b`));
  expect(run.stderr).toMatch(/shell|grep/);
});
