import { expect, test } from "vitest";
import { runChaos } from "./run.ts";

test("tasks come through a freeze, two kills, a broker's restart and a failing provider", {
  timeout: 400_000,
}, async () => {
  const { violations, counts } = await runChaos({
    seed: 1,
    tasks: 12,
    faults: 4,
    atOnce: 3,
    groups: ["gateway,sandbox,knowledge,registry", "executor,planner"],
    leaseMs: 2_000,
    patienceMs: 180_000,
  });
  expect(violations).toEqual([]);
  expect(counts).toMatchObject({ tasks: 12, "worker: SIGSTOP": 1, "worker: SIGKILL": 2, "broker: SIGKILL": 1 });
  expect(counts["commands completed"]).toBeGreaterThan(counts.commands / 2);
});
