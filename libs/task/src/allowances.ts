// The limits of a tenant's own agents. Each binds its agent and all below it together, whatever the task's limits are.
import type { Limits, ModelSpec } from "@cuebus/protocol";
import { describeUse, limitThatCannotBeKept, type Spending, spentLimits } from "./spending.ts";

export interface Allowance {
  /** The name of the agent that has these limits. */
  agent: string;
  limits: Limits;
  spending: Spending;
  /** The ids of that agent and of those below it, until they finish. */
  members: Set<string>;
}

/** The task's work counts for all its agents, except for those that do nothing but wait for a person. */
export function addWork(allowances: Iterable<Allowance>, ms: number, running: Set<string>, asking: Set<string>): void {
  for (const { members, spending } of allowances) {
    if (members.isDisjointFrom(asking) || !members.isDisjointFrom(running)) spending.workedMs += ms;
  }
}

/** Why an agent under these allowances must stop, if it must. `model` is the one that it is about to call. */
export function pastAllowance(
  allowances: Allowance[],
  model?: ModelSpec,
): { reason: string; text: string } | undefined {
  for (const { agent, limits, spending } of allowances) {
    const isUnpriced = spending.isUnpriced || (model !== undefined && !model.prices && !model.reportsCost);
    const unkept = limitThatCannotBeKept(limits, { ...spending, isUnpriced }, model);
    if (unkept) return { ...unkept, text: `The agent ${agent} has limits of its own. ${unkept.text}` };
    const spent = spentLimits(limits, spending);
    if (spent.length === 0) continue;
    const text = `The agent ${agent} has reached its own limit: with any below it, it has used ${describeUse(spent)}.`;
    return { reason: "AGENT_LIMIT_SPENT", text };
  }
  return undefined;
}
