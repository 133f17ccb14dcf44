// What a brief says of skills, within a bound however many there are. Pure.
import { hash } from "node:crypto";
import { queryTermsOf, rarity, termsOf } from "@cuebus/memory";
import { asName, headOf, quoted, shortened } from "@cuebus/system";
import { CONTEXT_FOLDER } from "@cuebus/workspace";

export const LIBRARY_FOLDER = `${CONTEXT_FOLDER}/skills`;
export const INDEX_FILE = `${CONTEXT_FOLDER}/skills.txt`;
export const MAX_CATALOG_BYTES = 6_000;
/** Of the bound, what the skills that best match the task may take with their whole descriptions. */
const MATCHES_BYTES = 2_500;
const MAX_MATCHES = 5;
/** The lengths to which the other descriptions are cut, until all fit. */
const SHORTER = [400, 250, 150, 100, 60];
/** Of a description in one line of the index. */
const PIECE_BYTES = 300;
const MAX_UNLOADED = 3;
const MAX_FAULT_CHARS = 200;
const MAX_TASK_CHARS = 8_000;

const HEADING =
  "Skills. Before work that fits a description, read that SKILL.md and follow it. Its paths are relative to its folder. " +
  "Read it again if its text is no longer in view.";

export interface Offered {
  name: string;
  description: string;
  /** Of its SKILL.md, from the workspace. */
  path: string;
  /** It is offered only to a task that names it. */
  onRequest: boolean;
}

export interface Catalog {
  /** For the brief. */
  lines: string[];
  /** Those of them that were chosen for this task. */
  best: string[];
  /** Of all that is offered, shown or not. */
  digest: string;
  /** The text of INDEX_FILE, or empty if the lines hold it all. */
  index: string;
}

/** `faults` say why other skills could not be loaded. `task` is the user's words, which decide what is shown first. */
export function writeCatalog(all: Offered[], faults: string[], task: string): Catalog {
  const named = namesIn(task);
  const skills = all.filter(({ name, onRequest }) => !onRequest || named.has(name.toLowerCase()));
  const unloaded = faults
    .slice(0, MAX_UNLOADED)
    .map((fault) => `A skill did not load: ${quoted(headOf(fault, MAX_FAULT_CHARS))}`);
  const whole = skills.length > 0 ? [HEADING, ...skills.map((skill) => lineOf(skill)), ...unloaded] : unloaded;
  const digest = hash("sha256", whole.join("\n"));
  if (bytesOf(whole) <= MAX_CATALOG_BYTES) return { lines: whole, best: [], digest, index: "" };

  const pointer = `Not all is shown here. To find a skill, search ${INDEX_FILE}: it has the path and whole description of all ${skills.length}.`;
  const { matching, others } = rankFor(task, skills);
  const first = firstWithin(
    matching.slice(0, MAX_MATCHES).map((skill) => lineOf(skill)),
    MATCHES_BYTES,
  );
  const rest = [...matching.slice(first.length), ...others];
  const room = MAX_CATALOG_BYTES - bytesOf([HEADING, ...first, pointer, ...unloaded]);
  const lines = [HEADING, ...first, ...briefly(rest, room), pointer, ...unloaded];
  return { lines, best: first, digest, index: indexOf(skills) };
}

/** Of a catalog's or an index's lines, those of these skills. */
export function linesAbout(names: string[], lines: string[]): string[] {
  const starts = new Set(names.map((name) => `- ${asName(name)}`));
  return lines.filter((line) => starts.has(line.slice(0, line.indexOf(" ("))));
}

/** A search shows only part of a long line, so a long description takes several, each with the path. */
function indexOf(skills: Offered[]): string {
  const lines = skills.flatMap((skill) => {
    const { description } = skill;
    const chars = Math.floor((PIECE_BYTES * description.length) / Buffer.byteLength(description));
    const piece = new RegExp(`.{1,${chars}}(?:$|(?<=[.!?。]) )|.{1,${chars}} |.{1,${chars}}`, "gsu");
    return Array.from(description.matchAll(piece), ([text]) => lineOf({ ...skill, description: text.trim() }));
  });
  return `${lines.join("\n")}\n`;
}

/** Each with the start of its description or, where there is no room for that, as many names as fit. */
function briefly(skills: Offered[], room: number): string[] {
  for (const chars of SHORTER) {
    const lines = skills.map((skill) => lineOf(skill, chars));
    if (bytesOf(lines) <= room) return lines;
  }
  const label = "Others:";
  const names = skills.map(({ name }) => asName(name));
  return [[label, ...firstWithin(names, room - bytesOf([label]))].join(" ")];
}

/** Those that the task names come first, and then those that share the rarest words with it. */
export function rankFor<Skill extends Pick<Offered, "name" | "description">>(
  task: string,
  skills: Skill[],
): { matching: Skill[]; others: Skill[] } {
  const named = namesIn(task);
  const wanted = new Set(queryTermsOf(headOf(task, MAX_TASK_CHARS)));
  const shared = skills.map(({ name, description }) => new Set(termsOf(`${name} ${description}`)).intersection(wanted));
  const holders = Map.groupBy(
    shared.flatMap((terms) => [...terms]),
    (term) => term,
  );
  const weightOf = (term: string): number => rarity(holders.get(term)?.length ?? 0, skills.length);
  const scored = skills.map((skill, index) => ({
    skill,
    isNamed: Number(named.has(skill.name.toLowerCase())),
    score: [...(shared[index] ?? [])].reduce((sum, term) => sum + weightOf(term), 0),
  }));
  const ranked = scored.sort((a, b) => b.isNamed - a.isNamed || b.score - a.score).map(({ skill }) => skill);
  const count = scored.filter(({ isNamed, score }) => isNamed + score > 0).length;
  return { matching: ranked.slice(0, count), others: ranked.slice(count) };
}

/** The runs of a text that could be a skill's name. */
const namesIn = (task: string): Set<string> =>
  new Set(
    headOf(task, MAX_TASK_CHARS)
      .toLowerCase()
      .match(/[\p{L}\p{N}-]+/gu),
  );

/** The description is in quotes, so that it cannot pass for part of the brief. */
function lineOf({ name, path, description }: Offered, chars = Infinity): string {
  return `- ${asName(name)} (${asName(path)}): ${quoted(shortened(description, chars))}`;
}

const bytesOf = (lines: string[]): number => lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);

function firstWithin(lines: string[], bytes: number): string[] {
  let room = bytes;
  const count = lines.findIndex((line) => {
    room -= bytesOf([line]);
    return room < 0;
  });
  return count < 0 ? lines : lines.slice(0, count);
}
