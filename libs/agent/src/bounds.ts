// What its policy means for an agent: which functions it keeps, when it must ask, and what it may hand to another.
import { type Descriptor, FUNCTIONS, functionNamed, functionsOf, needsPermission } from "@cuebus/functions";
import type { AgentDefinition, ApprovalPolicy } from "@cuebus/protocol";
import { nameSome } from "@cuebus/system";
import { allowsFunction, allowsOperation, allowsPartOf, type Bound, commonHosts, higher } from "@cuebus/task";
import type { Situation } from "./moves.ts";

const LIST_CHARS = 200;

export const policyOf = ({ state }: Pick<Situation, "state">): Bound => state.started?.policy;

/** The task's, or the agent's floor if that asks more. */
export function approvalOf(situation: Pick<Situation, "state" | "submission">): ApprovalPolicy {
  return higher(situation.submission.approve, policyOf(situation)?.approve);
}

export function functionsWithin(policy: Bound, agent: AgentDefinition): string[] {
  return functionsOf(agent).filter((name) => {
    const descriptor = functionNamed(name);
    return allowsFunction(policy, name) || (descriptor && !needsPermission(descriptor));
  });
}

/** Whether an agent with this policy, or one below it, can have such a function. */
function hasAny(policy: Bound, fits: (descriptor: Descriptor) => unknown): boolean {
  return FUNCTIONS.some((descriptor) => fits(descriptor) && allowsFunction(policy, descriptor.name));
}

export const mayRunCommands = (policy: Bound): boolean => hasAny(policy, ({ runsCommands }) => runsCommands);
export const mayReadFiles = (policy: Bound): boolean => hasAny(policy, ({ readsFiles }) => readsFiles);
export const mayWriteFiles = (policy: Bound): boolean => hasAny(policy, ({ payload }) => payload);

/** What an agent would have had as a root, and lacks under this policy. Empty if there is nothing. */
export function describeWithheld(policy: Bound, agent: AgentDefinition): string {
  if (!policy || agent.servedBy) return "";
  const kept = functionsWithin(policy, agent);
  const apis = agent.apis?.filter((entry) => !allowsOperation(policy, entry)) ?? [];
  const lacks = {
    functions: functionsOf(agent).filter((name) => !kept.includes(name)),
    APIs: apis.filter((entry) => !allowsPartOf(policy, entry)),
    "some operations of": apis.filter((entry) => allowsPartOf(policy, entry)),
    hosts: agent.hosts?.filter((host) => commonHosts([host], policy.hosts)?.length === 0),
    skills: agent.skills?.filter((name) => !policy.skills?.includes(name)),
    agents: agent.agents?.filter((name) => !policy.agents?.includes(name)),
  };
  const lists = Object.entries(lacks).flatMap(([kind, names]) =>
    names?.length ? `${kind} ${nameSome(names, LIST_CHARS)}` : [],
  );
  if (lists.length === 0) return "";
  return `The agent ${agent.name} gets no more than the agents above it may hand on, so it lacks: ${lists.join("; ")}.`;
}
