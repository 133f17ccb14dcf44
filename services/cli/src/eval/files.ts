// A suite on disk, and the files that its tasks name.
import { createHash, hash } from "node:crypto";
import { createReadStream, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { readTextFile, unreadable } from "@cuebus/system";
import { UsageError } from "../errors.ts";
import { type Files, parseSuite, type SuiteTask } from "./suite.ts";

export interface ListedFile {
  /** In the workspace. */
  path: string;
  mode: number;
  /** Its real path, if it is on disk. */
  source?: string;
  read(): AsyncIterable<Uint8Array> | Uint8Array[];
}

export interface LoadedTask extends SuiteTask {
  /** Changes with anything that the task is made of, the content of its files included. */
  digest: string;
}

interface LoadOptions {
  /** Ids. All tasks by default. */
  only?: string[] | undefined;
  skipFolders: string[];
}

/** Paths in a suite start from its folder. */
export async function loadSuite(
  file: string,
  { only, skipFolders }: LoadOptions,
): Promise<{ tasks: LoadedTask[]; warnings: string[] }> {
  const suite = parseSuite(await readTextFile(file), file === "-" ? "standard input" : file);
  const missing = only?.find((id) => !suite.tasks.some((task) => task.id === id));
  if (missing) throw new UsageError(`${file} has no task with the id "${missing}".`);
  // Not `join`, which would drop the "/." that stands for a folder's content.
  const placed = (files: Files): Files =>
    Array.isArray(files)
      ? files.map((path) => resolve(dirname(file), path) + (/^\.\.?$/.test(basename(path)) ? "/." : ""))
      : files;
  const tasks: LoadedTask[] = [];
  for (const written of suite.tasks.filter(({ id }) => only?.includes(id) ?? true)) {
    const task = { ...written, files: placed(written.files), checkFiles: placed(written.checkFiles) };
    const [files, checkFiles] = [listFiles(task.files, skipFolders), listFiles(task.checkFiles, skipFolders)];
    const suiteSource = statSync(file, { throwIfNoEntry: false })?.isFile() && realpathSync(file);
    const hidden = new Set([suiteSource, ...checkFiles.flatMap(({ source }) => source ?? [])]);
    const leaked = files.find(({ source }) => hidden.has(source));
    if (leaked) {
      throw new UsageError(
        `The files of task "${task.id}" include ${leaked.source}, which would show the agent its check.`,
      );
    }
    const content = { ...task, files: await digestOf(files), checkFiles: await digestOf(checkFiles) };
    tasks.push({ ...task, digest: hash("sha256", JSON.stringify(content)) });
  }
  return { ...suite, tasks };
}

/** The regular files among them, named as the client's upload names them. A text that begins with "#!" can be run. */
export function listFiles(files: Files, skipFolders: string[] = []): ListedFile[] {
  if (!Array.isArray(files)) {
    return Object.entries(files).map(([path, text]) => ({ path, mode: modeOf(text), read: () => [Buffer.from(text)] }));
  }
  function* walk(source: string, path: string, stats: Stats): Generator<ListedFile> {
    if (stats.isFile()) {
      yield { path, mode: stats.mode & 0o777, source: realpathSync(source), read: () => createReadStream(source) };
      return;
    }
    for (const entry of readdirSync(source, { withFileTypes: true })) {
      const inner = join(source, entry.name);
      const isWanted = entry.isFile() || (entry.isDirectory() && !skipFolders.includes(entry.name));
      if (isWanted) yield* walk(inner, join(path, entry.name), statSync(inner));
    }
  }
  return files.flatMap((source) => {
    try {
      return [...walk(source, basename(source), statSync(source))];
    } catch (error) {
      throw unreadable(source, error as Error);
    }
  });
}

export const modeOf = (text: string): number => (text.startsWith("#!") ? 0o755 : 0o644);

async function digestOf(files: ListedFile[]): Promise<string[]> {
  const digests: string[] = [];
  for (const { path, read } of files) {
    const content = createHash("sha256");
    for await (const bytes of read()) content.update(bytes);
    digests.push(`${path} ${content.digest("hex")}`);
  }
  return digests.sort();
}
