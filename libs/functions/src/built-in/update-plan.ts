import type { PlanStep } from "@cuebus/protocol";
import { z } from "zod";
import { StepId } from "../arguments.ts";
import { defineFunction } from "../descriptor.ts";

/** As the function list that an older task has frozen offers it. */
const MarkedDone = z.looseObject({ done: z.literal(true), status: z.string().default("done") });

const Proposed = z.preprocess(
  (step) => MarkedDone.safeParse(step).data ?? step,
  z.object({
    id: StepId,
    title: z.string().min(1).max(1_000),
    depends_on: z.array(StepId).nullish(),
    status: z.enum(["pending", "running", "done", "failed"]).nullish(),
  }),
);

export default defineFunction({
  name: "update_plan",
  description: "Set the whole plan. A delegated step is marked for you.",
  arguments: { steps: z.array(Proposed).max(500) },
  changes: false,
  compact: { arguments: { steps: 600 }, result: 600 },
  show: { headline: "steps", result: "nothing" },
  runsIn: "loop",
  run: ({ steps }) => ({
    type: "plan",
    revise(earlier) {
      const plan = withProgress(steps, earlier);
      const problem = problemWith(plan);
      if (problem) return { error: `The plan is unchanged: ${problem}.` };
      return { plan, text: `The plan is set, with ${plan.length} steps.` };
    },
  }),
});

/** A step with no status keeps its progress, except that a failed one with a new title starts afresh. */
function withProgress(proposed: z.infer<typeof Proposed>[], earlier: PlanStep[]): PlanStep[] {
  const before = new Map(earlier.map((step) => [step.id, step]));
  return proposed.map(({ id, title, depends_on, status }) => {
    const old = before.get(id);
    const kept = old && !(old.status === "failed" && old.title !== title) ? old.status : "pending";
    return { id, title, dependsOn: [...new Set(depends_on)], status: status ?? kept };
  });
}

function problemWith(steps: PlanStep[]): string | undefined {
  const ids = new Set<string>();
  for (const { id } of steps) {
    if (ids.has(id)) return `two steps have the id "${id}"`;
    ids.add(id);
  }
  for (const { id, dependsOn } of steps) {
    const unknown = dependsOn.find((other) => !ids.has(other));
    if (unknown !== undefined) return `step "${id}" depends on "${unknown}", which is not in it`;
  }
  // Take away the steps that can start until none can. What is left waits in a circle.
  const startable = (): PlanStep[] =>
    steps.filter(({ id, dependsOn }) => ids.has(id) && !dependsOn.some((other) => ids.has(other)));
  for (let next = startable(); next.length > 0; next = startable()) for (const { id } of next) ids.delete(id);
  return ids.size > 0
    ? `these steps could never start, because dependencies form a circle: ${[...ids].join(", ")}`
    : undefined;
}
