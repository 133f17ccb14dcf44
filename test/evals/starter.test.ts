// The suite that comes with cuebus, played through the real command and the real sandbox.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Summary } from "../../services/cli/src/eval/report.ts";
import { jsonLines, runHere } from "../cli/helpers.ts";
import { newFolder, type Stack, startStack } from "../support/index.ts";
import { playing } from "./players.ts";
import { STARTER_FILE, STARTER_TASKS, STARTER_TEXT } from "./starter.ts";

const folder = newFolder();
let stack: Stack;

beforeAll(async () => {
  const fault = playing((model, words) => {
    const task = STARTER_TASKS.find(({ task }) => words.includes(task));
    return { right: task?.solution, wrong: task?.mistake }[model] ?? [];
  });
  stack = await startStack({ provider: { fault, keepRequests: false } });
});

afterAll(async () => {
  await stack.stop();
  rmSync(folder, { recursive: true });
});

async function play(...args: string[]): Promise<Summary> {
  const env = { CUEBUS_URL: stack.address, CUEBUS_API_KEY: stack.apiKey, CUEBUS_HOME: folder };
  const flags = ["--json", "--context-limit", "4000", "--results", join(folder, "results.jsonl")];
  const { status, stdout, stderr } = await runHere(["eval", ...flags, ...args], env);
  expect(status, stderr).toBe(0);
  return jsonLines(stdout)[0];
}

const verdicts = ({ results }: Summary) => results.map(({ id, outcome, why }) => ({ id, outcome, why }));
const readBack = ({ results }: Summary) => results.filter(({ readBacks }) => readBacks > 0).map(({ id }) => id);
const reduced = ({ results }: Summary) => results.filter((one) => one.compactions + one.summaries).map(({ id }) => id);
const LONG = ["fifteen-rooms", "eighteen-stops", "twenty-riddles", "thirty-letters"];

test("the shipped file is what its source makes", () => {
  expect(STARTER_TASKS.length).toBeGreaterThanOrEqual(20);
  expect(readFileSync(STARTER_FILE, "utf8") === STARTER_TEXT, "Run node test/evals/starter.ts").toBe(true);
});

test("each reference solution passes, and the long ones read back what left the prompt", async () => {
  const summary = await play("--model", "right");
  expect(verdicts(summary)).toEqual(STARTER_TASKS.map(({ id }) => ({ id, outcome: "passed" })));
  expect(reduced(summary)).toEqual(LONG);
  expect(readBack(summary)).toEqual(["long-output", "look-back", ...LONG]);
}, 240_000);

test.each([
  ["a likely mistake", "wrong"],
  ["nothing done", "idle"],
])(
  "each check fails on %s",
  async (_, model) => {
    const why = expect.stringMatching(/^The (answer is not|check failed \(exit [12]\))/);
    expect(verdicts(await play("--model", model))).toEqual(
      STARTER_TASKS.map(({ id }) => ({ id, outcome: "failed", why })),
    );
  },
  240_000,
);
