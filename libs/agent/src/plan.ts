import type { PlanStep } from "@cuebus/protocol";
import type { ParsedCall } from "./functions.ts";

type Proposed = Extract<ParsedCall, { name: "update_plan" }>["args"]["steps"];

/** The plan as the model now has it. A step keeps its progress, except that a failed one with a new title starts afresh. */
export function revisePlan(plan: PlanStep[], proposed: Proposed): PlanStep[] | { error: string } {
  const before = new Map(plan.map((step) => [step.id, step]));
  const steps = proposed.map(({ id, title, depends_on, done }): PlanStep => {
    const old = before.get(id);
    const kept = old && !(old.status === "failed" && old.title !== title) ? old.status : "pending";
    return { id, title, dependsOn: [...new Set(depends_on)], status: done ? "done" : kept };
  });
  const problem = problemWith(steps);
  return problem ? { error: `The plan is unchanged: ${problem}.` } : steps;
}

export function withStatus(plan: PlanStep[], id: string, status: PlanStep["status"]): PlanStep[] {
  return plan.map((step) => (step.id === id ? { ...step, status } : step));
}

/** Why a step cannot be delegated now, if it cannot. `alongside` are the steps that the same reply delegates. */
export function obstacleTo(plan: PlanStep[], id: string, alongside: string[]): string | undefined {
  const step = plan.find((candidate) => candidate.id === id);
  if (!step) {
    const ids = plan.map((known) => known.id).join(", ");
    return `The plan has no step "${id}". ${ids ? `Its steps are: ${ids}.` : "There is no plan yet: leave `step` out."}`;
  }
  const running = step.dependsOn.find((other) => alongside.includes(other));
  return (
    running &&
    `Step "${id}" depends on "${running}", which was only just started. Delegate it again now that you have that result.`
  );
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
