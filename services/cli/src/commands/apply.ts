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
    .action(async (id: string, folder = ".") => {
      cli.status = await applyTo(cli, (await cli.connect()).task(id), folder, { isResult: true });
    });
}

/** Says what was done, and gives the exit status. With `isResult`, `--json` prints that. */
export function applyTo(cli: Cli, task: TaskHandle, folder: string, { isResult = false } = {}): Promise<number> {
  return showMerge(cli, task.id, folder, task.apply(folder), isResult);
}

export async function showMerge(
  { out }: Cli,
  id: string,
  folder: string,
  merging: Promise<Saved | Applied>,
  isResult: boolean,
): Promise<number> {
  try {
    const outcome = await merging;
    if (isResult && out.json) out.data(outcome);
    out.note(summaryOf(outcome, folder));
    for (const line of remarksOn(outcome, id, folder)) out.note(oneLine(line, 2_000), "yellow");
    return 0;
  } catch (error) {
    if (!(error instanceof Error && error.name === "ConflictError")) throw error;
    const { conflicts } = error as ConflictError;
    if (isResult && out.json) out.data({ conflicts });
    out.note(`Nothing was written to ${folder}, because of ${plural(conflicts.length, "conflict")}:`, "red");
    for (const { path, why } of conflicts) out.note(`  ${oneLine(`${path}: ${why}`, 2_000)}`, "red");
    const here = shellWord(folder);
    const files = folder === "." ? "." : shellWord(`${folder.replace(/\/$/, "")}/.`);
    out.note(
      `Have the agent merge your changes: cuebus run --continue ${id} --file ${files} --out ${here} "Resolve the conflicts."`,
    );
    out.note(
      `Or set yours aside and run "cuebus apply ${id} ${here}", or get the task's files with "cuebus apply ${id} NEW_FOLDER".`,
    );
    return EXIT.failed;
  }
}

function summaryOf({ written, merged, deleted }: Saved, folder: string): string {
  if (written.length + deleted.length === 0) return `No file in ${folder} had to change.`;
  const withYours = merged.length > 0 ? ` (${count(merged.length)} merged with your edits)` : "";
  const parts = [
    written.length > 0 && `saved ${plural(written.length, "file")}${withYours}`,
    deleted.length > 0 && `deleted ${plural(deleted.length, "file")}`,
  ];
  return `${parts.filter(Boolean).join(" and ")} in ${folder}`.replace(/^./, (first) => first.toUpperCase());
}

function* remarksOn(outcome: Saved & Partial<Applied>, id: string, folder: string): Generator<string> {
  const { kept, stayed, ignored, skippedLinks, branches = [], commitsLeft = [] } = outcome;
  for (const { path, keptAs } of kept) yield `The task never saw ${path}, so the old one is kept as ${keptAs}`;
  if (stayed.length > 0)
    yield `Not replaced, as yours stayed behind: ${someOf(stayed)}. See the task's with: cuebus files ${id} PATH`;
  if (ignored.length > 0)
    yield `Left out, as git ignores them: ${someOf(ignored)}. Get them with: cuebus files ${id} PATH --out DIR`;
  for (const link of skippedLinks) yield `Not saved, as it could lead out of the folder: the link ${link}`;
  for (const branch of branches) {
    yield `The task's commits are on the branch ${branch.name}${branch.folder === "." ? "" : ` in ${branch.folder}`}`;
  }
  for (const left of commitsLeft) {
    const where = join(folder, left);
    yield `The task made commits, and ${where} is not their checkout. Apply it in that, or again after: git init ${shellWord(where)}`;
  }
}
