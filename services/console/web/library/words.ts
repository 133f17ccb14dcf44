// What is said of agents and skills.
import type { Agent } from "../api/agents.ts";
import type { ResponseOf, Services } from "../api/json.ts";
import { whole } from "../state/format.ts";
import type { Outcome } from "./outcome.tsx";

export const KINDS = [
  {
    id: "own",
    kind: "AGENT_KIND_OWN",
    label: "Own",
    about: "An agent of your own is a Markdown file: what it may do, and its instructions.",
  },
  {
    id: "remote",
    kind: "AGENT_KIND_A2A",
    label: "Remote",
    about: "A remote agent runs elsewhere, and is called by A2A.",
  },
  {
    id: "outside",
    kind: "AGENT_KIND_PROGRAM",
    label: "Outside",
    about: "A program of yours can do an agent's work. It shows here once a client's serve has offered it.",
  },
  { id: "built-in", kind: "AGENT_KIND_BUILT_IN", label: "Built-in", about: "" },
] as const;

export const kindOf = (agent: Agent): string => KINDS.find(({ kind }) => kind === agent.kind)?.label ?? "Other";

export const isBuiltIn = ({ kind }: Agent): boolean => kind === "AGENT_KIND_BUILT_IN";

/** The service counts work and not copies, so an idle copy looks like none. */
export function describeQueue({ waiting = 0, running = 0 }: NonNullable<Agent["queue"]>): string {
  if (running > 0) return `${whole(running)} running, ${whole(waiting)} waiting`;
  return waiting > 0 ? `${whole(waiting)} waiting, and no copy is at work` : "no work is waiting";
}

export function outcomeOf({ agent, change, warnings = [] }: ResponseOf<Services["AgentService"]["addAgent"]>): Outcome {
  const { name = "", version } = agent ?? {};
  if (agent && isBuiltIn(agent)) return { name, warnings, text: `Set the models of ${name}.` };
  if (change === "AGENT_CHANGE_ADDED") return { name, warnings, text: `Added ${name}.` };
  const isSame = change === "AGENT_CHANGE_UNCHANGED";
  return {
    name,
    warnings,
    text: `Saved ${name}, ${isSame ? "which works as before and stays" : "as"} version ${version}.`,
  };
}

const folded = (text: string): string => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Whether each word is in its name or its description, whatever the case and the accents. */
export function matches({ name = "", description = "" }: { name?: string; description?: string }, words = ""): boolean {
  const text = words && folded(`${name} ${description}`);
  return folded(words)
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** Those that name a skill in their list. */
export const namersOf = (skill: string, agents: Agent[]): string[] =>
  agents.filter(({ skills }) => skills?.names?.includes(skill)).map(({ name = "" }) => name);
