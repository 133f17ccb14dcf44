// Finds a project's instructions among a task's files: AGENTS.md or CLAUDE.md, what it imports, and those of subfolders.
import { hasSecretName, isGitsOwn, parentOf, pathIn, upFrom } from "@cuebus/checkout";
import { type InstructionFile, MAX_PROJECT_TOKENS, type ProjectInstructions } from "@cuebus/context";
import type { StoredFiles } from "@cuebus/workspace";

const NAMES = ["AGENTS.md", "CLAUDE.md"];
/** More than can stand in the prompt, also in UTF-16 with CRLF. */
const MAX_BYTES = 16 * MAX_PROJECT_TOKENS;
const MAX_IMPORT_DEPTH = 5;
const MAX_READS = 50;
const MAX_MENTIONS = 200;
const MAX_BELOW = 1_000;

/** What lies in these was written for other projects, or is a skill's. */
const FOREIGN = new Set(
  `.git .agents .claude node_modules bower_components .yarn vendor vendored _vendor third_party third-party thirdparty
  3rdparty Pods .venv venv site-packages .tox`.split(/\s+/),
);

/** `caller` is who pays for matching ignore rules. */
export async function findProjectInstructions(stored: StoredFiles, caller: string[]): Promise<ProjectInstructions> {
  const files: InstructionFile[] = [];
  const seen = new Set<string>();
  let reads = 0;

  /** Whether there is a file with anything in it. */
  async function take(path: string, depth: number): Promise<boolean> {
    const real = stored.resolve(path);
    // Nobody who sends a key along means it to go to the provider unread.
    if (!real || !stored.file(real) || hasSecretName(real) || isGitsOwn(real)) return false;
    if (seen.has(real)) return true;
    const read = reads++ < MAX_READS && (await stored.text(path, MAX_BYTES));
    if (!read || (!read.isCut && read.text.trim() === "")) return false;
    seen.add(real);
    // Where git makes no links, it leaves a file that holds the target's path.
    const isLink = /^[\w./-]{1,200}\.md$/i.test(read.text);
    if (isLink && depth < MAX_IMPORT_DEPTH && (await take(pathIn(parentOf(real), read.text), depth + 1))) return true;
    const text = read.text.includes("\0") ? undefined : read.text;
    files.push({ path: depth === 0 ? path : real, text, isCut: read.isCut });
    for (const spellings of text && depth < MAX_IMPORT_DEPTH ? importsIn(text) : []) {
      const paths = spellings.flatMap((name) => [real, path].map((from) => pathIn(parentOf(from), name)));
      const found = paths.find((one) => stored.file(one));
      if (found) await take(found, depth + 1);
    }
    return true;
  }

  // A project stays one when a folder of data is sent beside it.
  const instructed = stored.projects.filter((one) =>
    candidatesAtTop(stored, one).some((path) => stored.file(path)?.size),
  );
  const tops = upFrom(instructed.length === 1 ? (instructed[0] ?? "") : stored.root).reverse();
  for (const folder of tops) for (const path of candidatesAtTop(stored, folder)) if (await take(path, 0)) break;
  const below = filesBelow(stored, tops).filter((path) => !seen.has(stored.resolve(path) ?? ""));
  const folders = below.map(parentOf).filter((folder) => !stored.projects.includes(folder));
  const ignored = new Set(await stored.ignoredFolders(folders, caller));
  return { files, below: below.filter((path) => !ignored.has(parentOf(path))) };
}

/** In the order in which they count. Further down, `agents.md` is more often a page about agents. */
function candidatesAtTop(stored: StoredFiles, folder: string): string[] {
  const names = stored.tree.names(folder).sort();
  // Who excludes the file of a project that they do not trust means it in any spelling.
  const wanted = NAMES.filter((usual) => !stored.workspace.excluded?.includes(usual));
  const inOtherCase = wanted.flatMap((usual) => names.filter((name) => name.toLowerCase() === usual.toLowerCase()));
  return [...NAMES, ".claude/CLAUDE.md", ...inOtherCase].map((name) => pathIn(folder, name));
}

/** One for each folder that has any. No link to a folder is followed. */
function filesBelow(stored: StoredFiles, tops: string[]): string[] {
  const [found, folders]: [string[], string[]] = [[], [""]];
  const projects = new Set(stored.projects);
  const aboveProjects = new Set(stored.projects.flatMap(upFrom));
  for (const folder of folders) {
    const candidates = projects.has(folder) ? candidatesAtTop(stored, folder) : NAMES.map((one) => pathIn(folder, one));
    const file = !tops.includes(folder) && candidates.find((path) => stored.file(path)?.size);
    if (file && found.push(file) === MAX_BELOW) break;
    for (const name of stored.tree.names(folder).sort()) {
      const path = pathIn(folder, name);
      if (stored.tree.get(path)?.kind !== "folder") continue;
      if (!FOREIGN.has(name) || aboveProjects.has(path)) folders.push(path);
    }
  }
  return found;
}

/** Each `@path` outside code, with and without the punctuation that may follow it in a sentence. */
function importsIn(markdown: string): string[][] {
  const mentions = new Set<string>();
  let fence: string | undefined;
  for (const line of markdown.split("\n")) {
    const marks = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line.slice(0, 200))?.[1];
    if (marks && (!fence || marks.startsWith(fence))) fence = fence ? undefined : marks;
    if (marks || fence) continue;
    const prose = line.split(/`+/).filter((_, index) => index % 2 === 0);
    for (const [, path = ""] of prose.join("`").matchAll(/(?:^|[\s(*])@((?:\\ |[^\s#`]){1,300})/g))
      if (!/^[/~]/.test(path)) mentions.add(path.replaceAll("\\ ", " "));
  }
  return [...mentions].slice(0, MAX_MENTIONS).map((path) => [path, path.replace(/[.,;:!?)*]{1,5}$/, "")]);
}
