// Runs the commands of examples/README.md as they are written, but for a mark in the task that selects its script.
// The two programs there run where their clients are installed: test/package/install.test.ts and test/package/python.test.ts.
import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { folderWith, ROOT } from "../cli/helpers.ts";
import { CUEBUS, call, delegate, type Job, type Stack, shell, startStack } from "../support/index.ts";

let stack: Stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack.stop());

async function runExample(heading: string, job: Job): Promise<{ stdout: string; cwd: string }> {
  const cwd = folderWith();
  cpSync(join(ROOT, "examples"), cwd, { recursive: true });
  const [, command] = new RegExp(`## ${heading}\n.*?\`\`\`sh\n(.*?)\`\`\``, "s").exec(
    readFileSync(join(cwd, "README.md"), "utf8"),
  );
  const script = `cuebus() { "$NODE" "$BIN" "$@"; }\n${command.replace('"', `"${job.prompt} `)}`;
  const { PATH, HOME, XDG_CACHE_HOME } = process.env;
  const gateway = { CUEBUS_URL: stack.address, CUEBUS_API_KEY: stack.apiKey, CUEBUS_HOME: join(cwd, "home") };
  const env = { PATH, HOME, XDG_CACHE_HOME, ...gateway, NODE: process.execPath, BIN: CUEBUS };
  const { stdout } = await promisify(execFile)("bash", ["--norc", "-c", script], { cwd, env });
  return { stdout, cwd };
}

const lastOutput = ({ results }: Job): string => results.at(-1).trim();

test("a log is asked about", async () => {
  const steps = [shell("awk '$9 >= 500 { print $7 }' access.log | sort | uniq -c | sort -rn | head -1")];
  const { stdout } = await runExample("Ask about a log", stack.provider.job({ steps, answer: lastOutput }));
  expect(stdout).toBe("11 /api/checkout\n");
});

test("a bug is fixed, and only the changed file is saved", async () => {
  const check = shell("cd durations && python3 -m unittest");
  const edit = call("file_edit", { path: "durations/durations.py", old: "(\\d)", new: "(\\d+)" });
  const job = stack.provider.job({ steps: [check, edit, check] });
  const { cwd } = await runExample("Fix a bug", job);
  expect(job.results[0]).toContain("3600 != 5400");
  expect(job.results[2]).toMatch(/Ran 2 tests.*\nOK/s);
  expect(readdirSync(join(cwd, "out/durations"))).toEqual(["durations.py"]);
  expect(readFileSync(join(cwd, "out/durations/durations.py"), "utf8")).toContain("(\\d+)");
});

test("two tables are reconciled by a planner", async () => {
  const program = `FNR == 1 { next } NR == FNR { paid[$2] += $3; next } $3 > paid[$1] { print $1, $3 - paid[$1] }`;
  const executor = stack.provider.job({
    steps: [shell(`awk -F, '${program}' payments.csv orders.csv`)],
    answer: lastOutput,
  });
  const planner = stack.provider.job({
    steps: [delegate(executor)],
    result: (self) =>
      [...lastOutput(self).matchAll(/^(\d+) (\d+)$/gm)].map(([, order, cents]) => ({
        order: Number(order),
        missing_cents: Number(cents),
      })),
  });
  const { stdout } = await runExample("Reconcile two tables", planner);
  expect(JSON.parse(stdout)).toEqual([
    { order: 1003, missing_cents: 2400 },
    { order: 1004, missing_cents: 1000 },
  ]);
});
