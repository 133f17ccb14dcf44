import { briefsOf, type History, SAME_SKILLS, standsAlone } from "@cuebus/context";
import { functionNamed } from "@cuebus/functions";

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
