import type { AgentDefinition, FunctionSpec, Setup } from "@cuebus/protocol";
import type { Deployment, Descriptor, Equipment } from "./descriptor.ts";
import { FUNCTIONS } from "./list.ts";
import { madeFunction } from "./made.ts";

export { expandHome } from "./arguments.ts";
export { ReadArguments, readFile } from "./built-in/file-read.ts";
export { default as submitResult } from "./built-in/submit-result.ts";
export type { Arguments, Deployment, Descriptor } from "./descriptor.ts";
export { withNotes } from "./file-requests.ts";
export { withCallerTools, withMade } from "./made.ts";
export type * from "./places.ts";
export { readBack } from "./read-back.ts";
export * from "./sizes.ts";
export * from "./stored-page.ts";
export * from "./text.ts";
export { FUNCTIONS };

const BY_NAME = new Map(FUNCTIONS.map((descriptor) => [descriptor.name, descriptor]));

/** A model may call any name, and a journal may be another version's, so every trait has a default. */
export const functionNamed = (name: string): Descriptor | undefined => BY_NAME.get(name);

/** One that the setup makes, or a built-in one. */
export const functionIn = (setup: Setup | undefined, name: string): Descriptor | undefined =>
  madeFunction(setup, name) ?? BY_NAME.get(name);

/** What a service offers because it has this. */
export function functionsNeeding(equipment: Equipment): string[] {
  return FUNCTIONS.filter(({ needs }) => needs === equipment).map(({ name }) => name);
}

/** The list that the model sees, where the services offer these. */
export function functionSpecs(offered: string[], deployment: Deployment = {}): FunctionSpec[] {
  const listed = FUNCTIONS.filter(({ name, needs }) => !needs || offered.includes(name));
  return listed.map(({ name, description, parameters }) => ({
    name,
    description: typeof description === "string" ? description : description(deployment),
    parameters,
  }));
}

/** What an agent may call, in the order in which its brief names them. Throws if it names one that does not exist. */
export function functionsOf({ name, functions }: AgentDefinition): string[] {
  const unknown = functions?.find((wanted) => !BY_NAME.has(wanted));
  if (unknown) throw new Error(`The agent ${name} names the function ${unknown}, which does not exist.`);
  return functions ?? FUNCTIONS.filter(({ optIn }) => !optIn).map(({ name }) => name);
}

/** Keeping a plan and finishing touch nothing but the agent's own journal. */
export const needsPermission = ({ runsIn, delegates, question }: Descriptor): boolean =>
  runsIn !== "loop" || delegates === true || question !== undefined;
