import type { PlanStep } from "@cuebus/protocol";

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
