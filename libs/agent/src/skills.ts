import { briefsOf, type History, SAME_SKILLS, standsAlone } from "@cuebus/context";
import { functionNamed } from "@cuebus/functions";
import type { Delegation, PlainSetup } from "@cuebus/protocol";
import { gatherSome } from "@cuebus/skills";
import type { Bound } from "@cuebus/task";
import { StoredFiles } from "@cuebus/workspace";
import type { Situation } from "./moves.ts";
import type { Runtime } from "./runtime.ts";

/** For a brief. An agent that can read no file is told of no skill, and none is told the same list twice. */
export function describeSkills(callable: string[], history: History): string[] {
  const canRead = callable.map(functionNamed).some((called) => called?.readsFiles || called?.runsCommands);
  const { skills = [], skillsDigest, bestSkills = [] } = history.setup?.surroundings ?? {};
  const [heading] = skills;
  if (!canRead || !heading) return [];
  const briefs = briefsOf(history);
  if (skillsDigest !== history.briefedSkills || !briefs.findLast(standsAlone)?.text.includes(heading)) return skills;
  return [SAME_SKILLS, ...bestSkills.filter((line) => !briefs.some(({ text }) => text.includes(line)))];
}

/** `narrowed` gives a setup only the skills that this child, and so all below it, may have. */
export async function skillsOfChild(
  { bus, workspaces }: Runtime,
  { task, agent }: Situation,
  { instruction }: Delegation,
  policy: Bound,
): Promise<{ narrowed<Given extends PlainSetup>(setup: Given): Given; warnings: string[] }> {
  if (!agent.skills || !policy?.skills) return { narrowed: (setup) => setup, warnings: [] };
  const files = new StoredFiles(await workspaces.get(task), bus.blobs(task));
  const { surroundings, started } = await gatherSome(bus, task, instruction, files, policy.skills);
  return {
    narrowed(setup) {
      if (!setup.surroundings) return setup;
      const { skills, skillsDigest, bestSkills, ...rest } = setup.surroundings;
      return { ...setup, surroundings: { ...rest, ...surroundings } };
    },
    warnings: started.warnings ?? [],
  };
}
