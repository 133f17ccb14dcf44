// A model call that does not end by itself is ended, and is not free.
import { setTimeout as sleep } from "node:timers/promises";
import { magnifyReplies, startEndlessServer } from "@cuebus/models/testing";
import { InputKind } from "@cuebus/protocol/api";
import { afterAll, beforeAll, expect, test } from "vitest";
import { call, eventsOf, requestsOf, startStack } from "../support/index.ts";

const SHORT = { maxTime: { nanos: 500e6 } };
const never = () => new Promise(() => {});
const chunk = (delta) => `data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`;
const reasonsOf = async (task) => (await eventsOf(task, "modelCallFinished")).map(({ errorReason }) => errorReason);

let stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack.stop());

async function against(piece, work) {
  await using server = await startEndlessServer(piece);
  const catalog = { scripted: { prices: { input: 1, output: 160 } } };
  const own = await startStack({ parts: ["gateway", "executor"], models: { openaiBaseUrl: server.url, catalog } });
  await work(own, server).finally(() => own.stop());
}

test("a time limit that is set during an endless stream ends it", () =>
  against(
    () => sleep(10, chunk({ content: "and " })),
    async (own, server) => {
      const task = await own.submit("Talk.");
      await expect.poll(() => server.closed.length).toBe(1);
      await task.setLimits(SHORT);
      expect(await requestsOf(task)).toMatchObject([{ kind: InputKind.INPUT_KIND_BUDGET }]);
      await server.closed[0];
      await task.deny();
      expect(await reasonsOf(task)).toEqual(["MODEL_OUT_OF_TIME"]);
    },
  ));

test("a time limit ends a call whose model is silent", async () => {
  const task = await stack.submit(stack.provider.job({ answer: never }), { limits: SHORT, unattended: true });
  expect((await task.wait()).status.reason).toBe("BUDGET_SPENT");
});

test("a time limit ends the wait for a retry", async () => {
  stack.provider.options.fault = () => ({ status: 429, headers: { "retry-after": "3600" } });
  const task = await stack.submit(stack.provider.job({}), { limits: SHORT, unattended: true });
  expect((await task.wait()).status.reason).toBe("BUDGET_SPENT");
  stack.provider.options.fault = undefined;
});

test("a time limit ends a summary's call too", async () => {
  let isAsked = false;
  stack.provider.options.fault = (_, { step }) => {
    isAsked ||= step === undefined;
    return step === undefined ? never() : undefined;
  };
  const steps = Array.from({ length: 60 }, (_, n) => ({ ...call("nothing", { n }), text: "Looking. ".repeat(100) }));
  const task = await stack.submit(stack.provider.job({ steps }), { contextLimit: 4_500, unattended: true });
  await expect.poll(() => isAsked).toBe(true);
  await task.setLimits(SHORT);
  expect((await task.wait()).status.reason).toBe("BUDGET_SPENT");
  stack.provider.options.fault = undefined;
});

test("replies that are too large spend the default budget, and the third in a row fails the task", () =>
  against(
    () => chunk({ reasoning_details: [{ data: "x".repeat(2 ** 14) }] }),
    async (own, server) => {
      using _ = magnifyReplies(16);
      expect((await requestsOf(await own.submit("Think.")))[0].text).toContain("the limit is $50");
      expect(server.closed).toHaveLength(2);
      const unlimited = await own.submit("Think.", { limits: { unlimitedCost: true } });
      expect((await unlimited.wait()).status.reason).toBe("MODEL_REPLY_TOO_LARGE");
      expect(server.closed).toHaveLength(2 + 3);
    },
  ));

test("a stream that always breaks off is tried only as often as the budget allows", async () => {
  const job = stack.provider.job({ steps: [call("nothing", {})] });
  stack.provider.options.fault = (_, { step }) => (step === 1 ? { cut: true } : undefined);
  const ended = await (await stack.submit(job, { limits: { maxSteps: 3 }, unattended: true })).wait();
  expect([ended.status.reason, ended.steps, job.exchanges.length]).toEqual(["BUDGET_SPENT", 1, 3]);
});
