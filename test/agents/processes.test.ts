import { rmSync } from "node:fs";
import { CuebusClient } from "@cuebus/client/source";
import { PlanStepState } from "@cuebus/protocol/api";
import { expect, onTestFinished, test } from "vitest";
import {
  atOnce,
  call,
  delegate,
  eventsOf,
  gate,
  newFolder,
  shell,
  spawnServe,
  startProvider,
  startStack,
} from "../support/index.ts";

function newHome() {
  const home = newFolder();
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  return home;
}

async function serve(roles, env) {
  const running = await spawnServe(roles, { CUEBUS_LEASE: "2s", ...env });
  onTestFinished(() => running.kill("SIGTERM"));
  return running;
}

test("a diamond with a failing step completes across processes, and its independent steps overlap", async () => {
  const stack = await startStack({ parts: ["gateway"] });
  onTestFinished(() => stack.stop());
  const env = { ...stack.provider.env, CUEBUS_NATS_URL: stack.natsUrl, CUEBUS_HOME: newHome() };
  await Promise.all(["planner", "executor", "sandbox"].map((role) => serve(role, env)));

  const does = (command, more = {}) => stack.provider.job({ steps: [shell(command)], ...more });
  // Each side ends only once the other has begun.
  const meets = (own, other) =>
    `touch ${own}; timeout 60 sh -c 'until [ -e ${other} ]; do sleep 0.05; done' && echo met`;
  const [left, failing] = [does(meets("left", "right")), does(meets("right", "left"), { answer: "" })];
  const last = does("cat top retried");
  const plan = (rightTitle) =>
    call("update_plan", {
      steps: [
        { id: "top", title: "Top" },
        { id: "left", title: "Left", depends_on: ["top"] },
        { id: "right", title: rightTitle, depends_on: ["top"] },
        { id: "bottom", title: "Bottom", depends_on: ["left", "right"] },
      ],
    });
  const planner = stack.provider.job({
    steps: [
      plan("Right"),
      delegate(does("echo top > top"), { step: "top" }),
      atOnce(delegate(left, { step: "left" }), delegate(failing, { step: "right" })),
      plan("Right, another way"),
      delegate(does("echo retried > retried"), { step: "right" }),
      delegate(last, { step: "bottom" }),
    ],
  });
  const task = await stack.submit(planner, { agent: "planner" });
  expect(await task.result()).toBe("All done.");
  expect([left, failing, last].map(({ results }) => results[0].trim())).toEqual(["met", "met", "top\nretried"]);
  expect(planner.results[2]).toMatch(/did not finish/);

  const {
    PLAN_STEP_STATE_PENDING: PENDING,
    PLAN_STEP_STATE_RUNNING: RUNNING,
    PLAN_STEP_STATE_DONE: DONE,
    PLAN_STEP_STATE_FAILED: FAILED,
  } = PlanStepState;
  const right = (await eventsOf(task, "planUpdated")).map(({ plan }) => plan.steps[2].state);
  expect(right.filter((state, index) => state !== right[index - 1])).toEqual([
    PENDING,
    RUNNING,
    FAILED,
    PENDING,
    RUNNING,
    DONE,
  ]);
  expect((await task.get()).plan.steps.map(({ state }) => state)).toEqual([DONE, DONE, DONE, DONE]);
});

test("killing the service mid-task and starting it again finishes the task, with the same prompt", async () => {
  const provider = await startProvider();
  onTestFinished(() => provider.close());
  const apiKey = "a-key-that-is-only-for-this-test";
  const env = { ...provider.env, CUEBUS_HOME: newHome(), CUEBUS_API_KEY: apiKey };
  const hold = gate();
  const job = provider.job({ steps: [shell("echo once >> runs"), () => hold.pass().then(() => shell("cat runs"))] });

  const roles = "gateway,executor,sandbox";
  const first = await serve(roles, env);
  const { id } = await new CuebusClient({ url: first.grpc, apiKey }).submit(job.prompt, { review: false });
  await hold.reached;
  await first.kill("SIGKILL");
  hold.open();

  const second = await serve(roles, env);
  expect(await new CuebusClient({ url: second.grpc, apiKey }).task(id).result()).toBe("All done.");
  expect(job.exchanges.map(({ step }) => step)).toEqual([0, 1, 1, 2]);
  expect(job.exchanges[2].request).toEqual(job.exchanges[1].request);
  expect(job.results[1].trim()).toBe("once");
});
