// The skills of a task that starts: the workspace's, and those of the library that none of them hides.
import type { BlobRef, Bus, TaskKey } from "@cuebus/actors";
import type { Submission, Surroundings } from "@cuebus/protocol";
import { headOf } from "@cuebus/system";
import type { StoredFiles } from "@cuebus/workspace";
import { LIBRARY_FOLDER, writeCatalog } from "./catalog.ts";
import { discoverSkills } from "./discover.ts";
import { writeFrozen } from "./frozen.ts";
import { listSkills } from "./stored.ts";

const MAX_WARNINGS = 10;
const MAX_WARNING_CHARS = 500;

/** Each is absent where it would be empty. */
export interface Gathered {
  /** For the briefs. */
  surroundings?: Pick<Surroundings, "skills" | "skillsDigest" | "bestSkills">;
  /** For the first entry of the task's first agent. */
  started: { skills?: BlobRef; warnings?: string[] };
}

export async function gatherSkills(
  bus: Bus,
  task: TaskKey,
  { text, continues }: Pick<Submission, "text" | "continues">,
  files: StoredFiles,
): Promise<Gathered> {
  const [own, stored] = await Promise.all([
    discoverSkills(files, [task.tenant, task.thread]),
    listSkills(bus, task.tenant),
  ]);
  const taken = new Set(own.skills.map(({ name }) => name));
  const library = stored.filter(({ name }) => !taken.has(name));
  const offered = library.map((skill) => ({ ...skill, path: `${LIBRARY_FOLDER}/${skill.name}/SKILL.md` }));
  const { lines, best, digest, index } = writeCatalog([...own.skills, ...offered], own.faults, text);
  const skills = library.length > 0 || index ? await writeFrozen(bus.blobs(task), { library, index }) : undefined;

  // What is merely untidy is said once in a conversation.
  const all = [...own.faults.map((fault) => `A skill did not load. ${fault}`), ...(continues ? [] : own.warnings)];
  const warnings = all.slice(0, MAX_WARNINGS).map((one) => headOf(one, MAX_WARNING_CHARS).toWellFormed());
  if (all.length > MAX_WARNINGS) warnings.push(`There are ${all.length - MAX_WARNINGS} more warnings about skills.`);
  return {
    ...(lines.length > 0 && { surroundings: { skills: lines, skillsDigest: digest, bestSkills: best } }),
    started: { ...(skills && { skills }), ...(warnings.length > 0 && { warnings }) },
  };
}
