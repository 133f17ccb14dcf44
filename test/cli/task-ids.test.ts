import { afterAll, beforeAll, expect, test } from "vitest";
import { call, requestsOf, type Stack, startStack } from "../support/index.ts";
import { jsonLines, runHere } from "./helpers.ts";

let stack: Stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack.stop());

const cuebus = (...args: string[]) =>
  runHere(args, { CUEBUS_URL: stack.address, CUEBUS_API_KEY: stack.apiKey, CUEBUS_HOME: "/nonexistent" });
const json = async (...args: string[]) => jsonLines((await cuebus(...args, "--json")).stdout);

test("a task is also named by a unique prefix, or as the last that was made", async () => {
  expect(await cuebus("get", "last")).toMatchObject({ status: 1, stderr: expect.stringContaining("no task yet") });
  const older = await stack.submit(stack.provider.job({ steps: [call("ask_user", { question: "Which?" })] }));
  await requestsOf(older);
  const newer = await stack.submit(stack.provider.job({}));
  await newer.result();
  // The older one is now the one that changed last.
  expect((await cuebus("answer", older.id.slice(0, 9), "This.")).status).toBe(0);
  await older.result();
  expect((await json("get", "last"))[0].id).toBe(newer.id);
  for (const command of ["watch", "files", "explain", "memory review", "feedback --rating 5"]) {
    expect((await cuebus(...command.split(" "), "last")).status, command).toBe(0);
  }

  const [followUp] = await json("run", "--no-review", "--continue", "last", stack.provider.job({}).prompt);
  expect(followUp.continuedTaskId).toBe(newer.id);
  const prefix = newer.id.slice(0, 9);
  const ambiguous = await cuebus("get", prefix);
  expect(ambiguous.status).toBe(2);
  for (const id of [newer.id, followUp.id]) expect(ambiguous.stderr).toContain(`  ${id}  `);
  expect((await json("get", newer.id))[0].id).toBe(newer.id);
  for (const id of [prefix, followUp.id, "last"]) expect(await json("list", "--context", id), id).toHaveLength(2);
  expect(await cuebus("get", `${older.id}-0`)).toMatchObject({ status: 1, stderr: expect.stringMatching("no task") });
  expect(await cuebus("run", "--continue", "", "Go on.")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching("id is empty"),
  });

  const deleted = await cuebus("delete", "last", older.id.slice(0, 9));
  expect(deleted.stderr).toBe(`Deleted ${followUp.id}\nDeleted ${older.id}\n`);
});
