import { functionNamed } from "@cuebus/functions";
import type { Surroundings } from "@cuebus/protocol";

/** For a brief. An agent that can read no file is told of no skill. */
export function describeSkills(callable: string[], surroundings: Surroundings | undefined): string[] {
  const canRead = callable.map(functionNamed).some((called) => called?.readsFiles || called?.runsCommands);
  return (canRead && surroundings?.skills) || [];
}
