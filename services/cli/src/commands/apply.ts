import { join } from "node:path";
import type { Applied, ConflictError, Saved, TaskHandle } from "@cuebus/client/source";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { count, plural } from "../display/figures.ts";
import { oneLine, shellWord, someOf } from "../display/text.ts";
import { EXIT } from "../errors.ts";

export function register(program: Command, cli: Cli): void {
  program
    .command("apply")
    .description("Merge a task's changes into a folder, and bring its commits back as a branch")
    .argument("<id>")
    .argument("[dir]", "By default the current folder")
    .action(async (id: string, folder?: string) => {
      const task = (await cli.connect()).task(id);
      cli.status = await showMerge(cli, task.apply(folder), { id, folder: folder ?? ".", isResult: true });
    });
}

export interface Merging {
  id: string;
  folder: string;
  /** With `--json`, what was done is printed. */
  isResult?: boolean;
  /** What to do about a conflict, in place of the commands. */
  advice?: string;
}

/** Says what was done, and gives the exit status. */
export function applyTo(cli: Cli, task: TaskHandle, folder: string, more?: Partial<Merging>): Promise<number> {
  return showMerge(cli, task.apply(folder), { id: task.id, folder, ...more });
}

export async function showMerge({ out }: Cli, work: Promise<Saved | Applied>, merging: Merging): Promise<number> {
  const { folder, isResult, advice } = merging;
  const where = folder === "." ? "this folder" : folder;
  try {
    const outcome = await work;
    if (isResult && out.json) out.data(outcome);
    out.note(summaryOf(outcome, where));
    for (const line of remarksOn(outcome, merging)) out.note(oneLine(line, 2_000), "yellow");
    return 0;
  } catch (error) {
    if (!(error instanceof Error && error.name === "ConflictError")) throw error;
    const { conflicts, files } = error as ConflictError;
    if (isResult && out.json) out.data({ conflicts });
    out.note(`Nothing was written to ${where}, because of ${plural(conflicts.length, "conflict")}:`, "red");
    for (const { path, why } of conflicts) out.note(`  ${oneLine(`${path}: ${why}`, 2_000)}`, "red");
    for (const line of advice ? [advice] : waysOut(merging, files)) out.note(line);
    return EXIT.failed;
  }
}

function waysOut({ id, folder }: Merging, files: string[]): string[] {
  const shortest = (file: string): string =>
    file.startsWith(`${process.cwd()}/`) ? file.slice(process.cwd().length + 1) : file;
  const flags = files.map((file) => `--file ${shellWord(shortest(file))}`).join(" ");
  const followUp = `cuebus run --continue ${id} ${flags} --out ${shellWord(folder)} "Resolve the conflicts."`;
  return [
    ...(files.length > 0 ? [`Have the agent settle them: ${followUp}`] : []),
    `Set yours aside and apply again: cuebus apply ${id} ${shellWord(folder)}`,
    `Or get the task's files apart: cuebus apply ${id} NEW_FOLDER`,
  ];
}

function summaryOf({ written, merged, deleted }: Saved, where: string): string {
  if (written.length + deleted.length === 0) return `No file in ${where} had to change.`;
  const withYours = merged.length > 0 ? ` (${count(merged.length)} merged with your edits)` : "";
  const parts = [
    written.length > 0 && `saved ${plural(written.length, "file")}${withYours}`,
    deleted.length > 0 && `deleted ${oneLine(someOf(deleted), 2_000)}`,
  ];
  return `In ${where}: ${parts.filter(Boolean).join(", and ")}`;
}

function* remarksOn(outcome: Saved & Partial<Applied>, { id, folder }: Merging): Generator<string> {
  const { moved, kept, stayed, ignored, skippedLinks, branches = [], commitsLeft = [] } = outcome;
  if (moved.length > 0)
    yield `Edits have followed what was moved: ${someOf(moved.map(({ from, to }) => `${from} → ${to}`))}`;
  for (const { path, keptAs } of kept) yield `The task never saw ${path}, so the old one is kept as ${keptAs}`;
  if (stayed.length > 0) {
    yield `Not replaced, as yours stayed behind: ${someOf(stayed)}. See the task's with: cuebus files ${id} PATH`;
  }
  if (ignored.length > 0) {
    yield `Left out, as git ignores them: ${someOf(ignored)}. Get them with: cuebus files ${id} PATH --out DIR`;
  }
  for (const link of skippedLinks) yield `Not saved, as it could lead out of the folder: the link ${link}`;
  for (const { name, folder: checkout } of branches) {
    const what = name.endsWith("-stash") ? "What the task stashed is" : "The task's commits are";
    yield `${what} on the branch ${name}${checkout === "." ? "" : ` in ${checkout}`}`;
    // Merge and switch refuse, since the files hold the same changes already.
    const git = join(folder, checkout) === "." ? "git" : `git -C ${shellWord(join(folder, checkout))}`;
    if (name === `cuebus/${id}`)
      yield `If you have not committed or switched since, make them your branch's with: ${git} reset ${name}`;
  }
  for (const left of commitsLeft) {
    yield `The task made commits, and ${join(folder, left)} is not their checkout. Apply it there, or in a new one from git init.`;
  }
}
