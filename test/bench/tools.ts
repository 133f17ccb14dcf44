// What a caller's tool adds to a step. One task takes turns between it and a call that needs no other party.
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { tool } from "@cuebus/client/source";
import { z } from "zod";
import { call } from "../support/script.ts";
import { gapsOf, quantile, round, stepsOf } from "./compare/figures.ts";
import { startRig } from "./rig/index.ts";

const { values } = parseArgs({
  options: { pairs: { type: "string", default: "200" }, apart: { type: "boolean" }, slow: { type: "boolean" } },
});
const PAIRS = Number(values.pairs);
const WARM_UP = 20;
/** As with a real model, what a step leaves to do in the background is over before the next one begins. */
const LATENCY_MS = 50;
/** Long enough for the task's actor to be parked. The tool's own time is not counted. */
const SLOW_MS = 200;

const rig = await startRig({ latencyMs: LATENCY_MS });
try {
  const env = { CUEBUS_MAX_REQUESTS_PER_MINUTE: "1000000" };
  const roles = values.apart ? ["gateway", "executor", "sandbox"] : ["gateway,executor,sandbox"];
  const [gateway] = await Promise.all(roles.map((role) => rig.serve(role, { env })));
  const client = rig.clientOf(gateway);
  const ownMs: number[] = [];
  const lookUp = tool({
    name: "look_up",
    description: "Finds an order.",
    schema: z.object({ order: z.int() }),
    async run({ order }) {
      const began = performance.now();
      if (values.slow) await sleep(SLOW_MS);
      ownMs[2 * order + 1] = performance.now() - began;
      return `Order ${order} has shipped.`;
    },
  });
  const steps = Array.from({ length: WARM_UP + PAIRS }, (_, n) => [
    call("update_plan", { steps: [{ id: "a", title: `Look at order ${n}` }] }),
    call("look_up", { order: n }),
  ]);
  const job = rig.provider.job({ steps: steps.flat() });
  await (await client.submit(job.prompt, { tools: [lookUp] })).result();
  client.close();
  const wrong = steps.findIndex((_, n) => job.results[2 * n + 1] !== `Order ${n} has shipped.`);
  if (wrong >= 0) throw new Error(`Call ${wrong} returned: ${job.results[2 * wrong + 1]}`);

  const gaps = gapsOf(stepsOf(job))
    .map((ms, step) => ms - (ownMs[step] ?? 0))
    .slice(2 * WARM_UP);
  const [own, called] = [0, 1].map((turn) => gaps.filter((_, index) => index % 2 === turn));
  const figures = (ms: number[]) => ({ median: round(quantile(ms, 0.5), 1), p90: round(quantile(ms, 0.9), 1) });
  console.log(`Milliseconds from the model's reply to its next request, of ${PAIRS} steps each:`);
  console.table({ update_plan: figures(own), "a caller's tool": figures(called) });
  console.log(`The tool adds ${round(quantile(called, 0.5) - quantile(own, 0.5), 1)} ms at the median.`);
} finally {
  await rig.stop();
}
