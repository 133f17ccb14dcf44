// An agent's file: Markdown with front matter. No I/O.
import { AGENTS, AgentDefinition } from "@cuebus/protocol";
import { type Entry, type Head, type Place, quote, readHead } from "./entries.ts";
import { type Fields, KEYS, soundName } from "./keys.ts";
import { meantOrAll } from "./nearest.ts";
import { isBuiltIn } from "./store.ts";

export const MAX_FILE_BYTES = 256 * 1024;

const OF_BUILT_IN = ["name", "description", "model", "fallback_models", "reasoning_effort"];
const OF_SERVED = ["name", "description", "served_by", "output_schema", "max_time"];

export interface AgentFile {
  definition: AgentDefinition;
  warnings: string[];
  /** Where a key is, or else the front matter. */
  placeOf(key: string): Place;
}

/** Throws a CuebusError that names the file, the line and the cause. */
export async function readAgentFile(text: string, file: string): Promise<AgentFile> {
  const head = await readHead(text, file);
  const warnings: string[] = [];
  const warn = (warning: string): void => void warnings.push(warning);
  const seen = new Map<string, Entry>();
  let fields: Fields = {};
  for (const entry of head.entries) {
    const { key, label, place } = entry;
    const earlier = seen.get(key);
    if (earlier) throw place.refuse(`${label} repeats ${earlier.label} of line ${earlier.place.line}`);
    const read = Object.hasOwn(KEYS, key) ? KEYS[key] : undefined;
    if (!read) throw place.refuse(`there is no key ${quote(label)}. ${meantOrAll(key, Object.keys(KEYS))}`);
    seen.set(key, entry);
    const set = read(entry, warn);
    fields = { ...fields, ...set, ...(set.limits && { limits: { ...fields.limits, ...set.limits } }) };
  }
  const placeOf = (key: string): Place => seen.get(key)?.place ?? head.start;
  return { definition: definitionOf(fields, head, seen), warnings, placeOf };
}

function definitionOf(fields: Fields, { start, body, lines }: Head, seen: Map<string, Entry>): AgentDefinition {
  const { name, description, servedBy } = fields;
  const instructions = body.trim().toWellFormed();
  function keepTo(keys: string[], why: string): void {
    const [, stray] = [...seen].find(([key]) => !keys.includes(key)) ?? [];
    if (stray) throw stray.place.refuse(`${stray.label} cannot be set, since ${why}`);
  }
  if (!name) {
    const stem = start.file.split(/[\\/]/).at(-1)?.split(".")[0] ?? "";
    throw start.refuse(`the name is missing. Add a line such as "name: ${soundName(stem)}"`);
  }
  if (isBuiltIn(name)) {
    const why = `${name} is built in, and takes only model, fallback_models and reasoning_effort. For an agent of your own, choose another name`;
    keepTo(OF_BUILT_IN, why);
    if (instructions) throw start.at(lines.length + 2).refuse(`instructions cannot be set, since ${why}`);
    return AgentDefinition.parse({ ...AGENTS[name], ...fields, description: AGENTS[name].description });
  }
  if (!description) throw (seen.get("description")?.place ?? start).refuse("the description is missing");
  if (servedBy) keepTo(OF_SERVED, "another program does this agent's work, and cuebus cannot hold it to that");
  return AgentDefinition.parse({ ...fields, instructions });
}
