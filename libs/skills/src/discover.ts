// The skills that come with a project.
import { pathIn } from "@cuebus/checkout";
import { asJob, CuebusError } from "@cuebus/system";
import type { StoredEntry, StoredFiles } from "@cuebus/workspace";
import type { Offered } from "./catalog.ts";
import { badSkill, type Head, MAX_HEAD_BYTES, readAll, SKILL_FILES } from "./front-matter.ts";

/** Each harness has a hidden folder of its own, such as .github or .codex, with `skills` in it. These two come first. */
const FIRST = [".agents", ".claude"];
const MAX_FOLDERS = 2_000;
/** Skills may be sorted into folders. */
const MAX_DEPTH = 4;
const SKIPPED = new Set([".git", "node_modules"]);
const JOB_LIMIT = { cpuMs: 10_000, memoryMb: 512 };

/** For more front matter than one skill may have. */
const readAllAsJob = asJob<typeof readAll>(new URL("front-matter.ts", import.meta.url), "readAll");

export interface Discovered {
  skills: Offered[];
  /** Why others could not be loaded. */
  faults: string[];
  warnings: string[];
}

/** Of two skills with one name, the first that is found stands. `caller` is for a job. */
export async function discoverSkills(files: StoredFiles, caller: string[]): Promise<Discovered> {
  const skills = new Map<string, Offered>();
  const [faults, warnings]: [string[], string[]] = [[], []];
  const heads = await Array.fromAsync(findSkillFiles(files, faults), async (place): Promise<Head> => {
    const { bytes = Buffer.of() } = (await files.read(place.file, MAX_HEAD_BYTES)) ?? {};
    return { ...place, bytes, needsSoundName: false };
  });
  for (const [index, front] of (await readHeads(heads, caller)).entries()) {
    if (typeof front === "string") {
      faults.push(front);
      continue;
    }
    const [path, first] = [heads[index]?.file ?? "", skills.get(front.name)];
    if (!first) {
      skills.set(front.name, { ...front, path });
      warnings.push(...front.warnings);
    } else if (files.file(first.path)?.digest !== files.file(path)?.digest) {
      warnings.push(`${path} is not used: ${first.path} has the same name.`);
    }
  }
  return { skills: [...skills.values()], faults, warnings };
}

async function readHeads(heads: Head[], caller: string[]): ReturnType<typeof readAll> {
  const sizeOf = ({ bytes }: Head): number => /\S\r?\n---\r?\n/.exec(bytes.toString())?.index ?? bytes.length;
  if (heads.reduce((sum, head) => sum + sizeOf(head), 0) <= MAX_HEAD_BYTES) return readAll(heads);
  const refuse = (excess: string): Error => badSkill(`Reading the workspace's skills ${excess}.`);
  return readAllAsJob({ caller, limit: JOB_LIMIT, refuse }, heads).catch((error) =>
    error instanceof CuebusError ? [error.message] : Promise.reject(error),
  );
}

function findSkillFiles(files: StoredFiles, faults: string[]): { file: string; folder: string }[] {
  const found: { file: string; folder: string }[] = [];
  const seen = new Set<string | undefined>();

  function visit({ name, path, kind }: StoredEntry, depth: number): void {
    if (kind === "file" || SKIPPED.has(name) || seen.size > MAX_FOLDERS) return;
    if (kind === "link") return void faults.push(`${path} is a link that leads to nothing in the workspace.`);
    const real = files.resolve(path);
    if (seen.has(real)) return;
    if (seen.add(real).size > MAX_FOLDERS)
      return void faults.unshift(`${path} and the rest were not looked at: the limit is ${MAX_FOLDERS} folders.`);
    const entries = files.list(path);
    const main = entries.find((entry) => SKILL_FILES.includes(entry.name) && entry.kind !== "folder");
    const misspelt = entries.find((entry) => /^skills?\.md$/i.test(entry.name));
    if (main?.kind === "file") found.push({ file: main.path, folder: name });
    else if (main) visit(main, depth);
    else if (misspelt && depth > 0) faults.push(`${misspelt.path} must be a file named SKILL.md.`);
    // A SKILL.md that lies right in `skills` must not hide the folders beside it.
    if (main ? depth === 0 : depth < MAX_DEPTH)
      for (const entry of entries) if (entry !== main) visit(entry, depth + 1);
  }

  for (const root of new Set([files.root, "", ...files.projects])) {
    const hidden = files.list(root).flatMap(({ name }) => (name.startsWith(".") && !SKIPPED.has(name) ? name : []));
    for (const name of new Set([...FIRST, ...hidden])) {
      const path = pathIn(root, `${name}/skills`);
      const kind = files.kindOf(path) ?? (files.tree.get(path) && "link");
      if (kind) visit({ name: "skills", path, kind }, 0);
    }
  }
  return found;
}
