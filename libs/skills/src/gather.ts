// The skills of a task that starts: the workspace's, and those of the library that none of them hides.
import type { BlobRef, Bus, TaskKey } from "@cuebus/actors";
import type { Submission, Surroundings } from "@cuebus/protocol";
import { headOf, nameSome } from "@cuebus/system";
import type { StoredFiles } from "@cuebus/workspace";
import { type Catalog, LIBRARY_FOLDER, type Offered, writeCatalog } from "./catalog.ts";
import { type Discovered, discoverSkills } from "./discover.ts";
import { readFrozen, writeFrozen } from "./frozen.ts";
import { listSkills } from "./stored.ts";

const MAX_WARNINGS = 10;
const MAX_WARNING_CHARS = 500;
const NAMES_CHARS = 300;

/** Each is absent where it would be empty. */
export interface Gathered {
  /** For the briefs. */
  surroundings?: Pick<Surroundings, "skills" | "skillsDigest" | "bestSkills">;
  /** For the first entry of the task's first agent. */
  started: { skills?: BlobRef; warnings?: string[] };
}

/** `only` is the list of the root agent's definition, if it has one. */
export async function gatherSkills(
  bus: Bus,
  task: TaskKey,
  { text, continues, roster }: Pick<Submission, "text" | "continues" | "roster">,
  files: StoredFiles,
  only?: string[],
): Promise<Gathered> {
  const [own, stored] = await Promise.all([
    discoverSkills(files, [task.tenant, task.thread]),
    listSkills(bus, task.tenant),
  ]);
  const { library, catalog, missing } = choose(own, stored, text, only);
  const { index } = catalog;
  // Only one of a tenant's own agents makes a list of its own from them.
  const kept = roster ? library : library.map(({ description, ...version }) => version);
  const skills = library.length > 0 || index ? await writeFrozen(bus.blobs(task), { library: kept, index }) : undefined;

  // What is merely untidy is said once in a conversation.
  const faults = own.faults.map((fault) => `A skill did not load. ${fault}`);
  const all = [...missing, ...faults, ...(continues ? [] : own.warnings)];
  const warnings = all.slice(0, MAX_WARNINGS).map((one) => headOf(one, MAX_WARNING_CHARS).toWellFormed());
  if (all.length > MAX_WARNINGS) warnings.push(`There are ${all.length - MAX_WARNINGS} more warnings about skills.`);
  return { ...briefed(catalog), started: { ...(skills && { skills }), ...(warnings.length > 0 && { warnings }) } };
}

/** For a child that has only some of its task's skills. `text` is its instruction. */
export async function gatherSome(
  bus: Bus,
  task: TaskKey,
  text: string,
  files: StoredFiles,
  only: string[],
): Promise<Gathered> {
  const [own, frozen] = await Promise.all([discoverSkills(files, [task.tenant, task.thread]), readFrozen(bus, task)]);
  const stored = (frozen?.library ?? []).map(({ name, description = "" }) => ({ name, description, onRequest: false }));
  const { catalog, missing } = choose(own, stored, text, only);
  return { ...briefed(catalog), started: { warnings: missing } };
}

function choose<Stored extends Omit<Offered, "path">>(
  own: Discovered,
  stored: Stored[],
  text: string,
  only: string[] | undefined,
): { library: Stored[]; catalog: Catalog; missing: string[] } {
  const isWanted = ({ name }: { name: string }): boolean => only?.includes(name) ?? true;
  const taken = new Set(own.skills.map(({ name }) => name));
  const library = stored.filter((skill) => isWanted(skill) && !taken.has(skill.name));
  const all = [
    ...own.skills.filter(isWanted),
    ...library.map((skill) => ({ ...skill, path: `${LIBRARY_FOLDER}/${skill.name}/SKILL.md` })),
  ];
  if (!only) return { library, catalog: writeCatalog(all, own.faults, text), missing: [] };
  // A definition that lists a skill has asked for it.
  const catalog = writeCatalog(
    all.map((skill) => ({ ...skill, onRequest: false })),
    [],
    text,
  );
  const lacked = only.filter((wanted) => !all.some(({ name }) => name === wanted));
  const warning = `The agent goes without these skills, which neither the library nor the workspace has: ${nameSome(lacked, NAMES_CHARS)}`;
  return { library, catalog, missing: lacked.length > 0 ? [warning] : [] };
}

const briefed = ({ lines, digest, best }: Catalog): Pick<Gathered, "surroundings"> =>
  lines.length > 0 ? { surroundings: { skills: lines, skillsDigest: digest, bestSkills: best } } : {};
