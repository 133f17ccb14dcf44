// Follows "A new function" of docs/contributing.md in a copy of the code, and runs a task on that copy.
import { execFile } from "node:child_process";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, ROOT } from "../cli/helpers.ts";
import { call, ownEnvironment, startProvider } from "../support/index.ts";

function changedCopy(): string {
  const copy = folderWith({ "three.txt": "a\nb\nc\n" });
  // The packages find each other by relative links, which in the copy lead to the copy.
  for (const name of ["libs", "services", "package.json"]) {
    const filter = (path: string) => !path.endsWith("libs/client-python");
    cpSync(join(ROOT, name), join(copy, name), { recursive: true, verbatimSymlinks: true, filter });
  }
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  const page = readFileSync(join(ROOT, "docs/contributing.md"), "utf8");
  for (const [, path, code] of page.matchAll(/```ts\n\/\/ (libs\/functions\/\S+)\n(.*?)```/gs)) {
    const file = join(copy, path);
    writeFileSync(file, path.endsWith("/list.ts") ? readFileSync(file, "utf8").replace("]);", `${code}]);`) : code);
  }
  return copy;
}

test("a new function is one file and one line, whether the sandbox or the agent runs it", async () => {
  const cwd = changedCopy();
  const provider = await startProvider();
  onTestFinished(() => provider.close());
  const job = provider.job({
    steps: [
      call("count_lines", { path: "three.txt" }),
      call("count_lines", { path: "missing.txt" }),
      call("count_lines", { file: "three.txt" }),
      call("local_time", { zone: "Asia/Tokyo" }),
      call("local_time", { zone: "Nowhere" }),
    ],
  });
  const env = { ...ownEnvironment(), ...provider.env, CUEBUS_HOME: join(cwd, "home") };
  const command = ["services/cli/src/main.ts", "run", "--no-review", "--file", "three.txt", job.prompt];
  const { stderr } = await promisify(execFile)(process.execPath, command, { cwd, env });

  expect(job.results).toEqual([
    "3\n",
    expect.stringMatching(/missing.txt: No such file/),
    expect.stringMatching(/^Nothing ran: wrong arguments. count_lines takes path\./),
    expect.stringMatching(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d GMT\+09:00$/),
    expect.stringMatching(/^local_time failed: .*Nowhere/),
  ]);
  expect(job.lastPrompt).toContain("Count the lines of a file.");
  expect(job.lastPrompt).toMatch(/You may call: .*, count_lines, local_time\./);
  expect(stderr).toMatch(/count_lines three.txt\n.*local_time Asia\/Tokyo\n/s);
});
