// What one task or tenant asks for costs nobody else. The benchmark `costly` measures the same inputs.
import { afterAll, expect, test } from "vitest";
import { openApi, startApiStack } from "../apis/stack.ts";
import { NOT_WORDS, REPEATING_OPENAPI, REPEATING_SCHEMA, WORDS_SCHEMA } from "../support/costly.ts";
import { call, delegate } from "../support/index.ts";

const stack = await startApiStack({ parts: ["gateway", "executor"] });
afterAll(() => stack.stop());

const submitResult = (result) => call("submit_result", { result });

test("a definition of 300 fields that is referred to 300 times is served, for a task and for its child", async () => {
  const script = { steps: [submitResult({ f299: { f299: 1 } })], result: { f299: { f299: "one" } } };
  const child = stack.provider.job(script);
  const parent = stack.provider.job({
    steps: [delegate(child, { output_schema: REPEATING_SCHEMA }), ...script.steps],
    result: script.result,
  });
  expect(await (await stack.submit(parent, { schema: REPEATING_SCHEMA })).result()).toEqual(script.result);
  const misfit = "The result does not fit the schema: result/f299/f299 must be string.";
  expect([child.results[0], parent.results[1]]).toEqual(Array(2).fill(expect.stringContaining(misfit)));
});

test("five tasks whose result trips a pattern are each told that it does not match", async () => {
  const jobs = Array.from({ length: 5 }, () => stack.provider.job({ steps: [submitResult(NOT_WORDS)], result: "fox" }));
  const tasks = await Promise.all(jobs.map((job) => stack.submit(job, { schema: WORDS_SCHEMA })));
  expect(await Promise.all(tasks.map((task) => task.result()))).toEqual(Array(5).fill("fox"));
  for (const { results } of jobs) expect(results[0]).toContain('result must match pattern "^([a-z]+ ?)+$"');
});

test("a result that cannot be checked goes back to its agent", async () => {
  const job = stack.provider.job({ steps: [submitResult(NOT_WORDS)], result: "the fox" });
  const task = await stack.submit(job, { schema: { type: "string", pattern: "^(?=t)([a-z]+ ?)+$" } });
  expect(await task.result()).toBe("the fox");
  expect(job.results[0]).toContain("it could not be checked, since that takes more than 1 s of processor time");
});

test("a description whose aliases repeat long lists is refused", async () => {
  await expect(
    stack.register("repeats", openApi(Buffer.from(REPEATING_OPENAPI), "https://api.example")),
  ).rejects.toThrow(/^Reading the description, with its references and aliases spelled out, (takes|needs) more than/);
});
