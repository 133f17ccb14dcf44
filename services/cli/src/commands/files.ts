import { posix } from "node:path";
import { type CuebusClient, hasEnded } from "@cuebus/client/source";
import { FileChange, FileInfo, FileKind } from "@cuebus/protocol/api";
import { type Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { count, enumWord } from "../display/figures.ts";
import { applyTo, showMerge } from "./apply.ts";

interface Flags {
  changed?: boolean;
  diff?: boolean;
  out?: string;
}

export function register(program: Command, cli: Cli): void {
  program
    .command("files")
    .description("List, print or save the files of a task")
    .argument("<id>")
    .argument("[path]", "A file to print, or a folder. The agents' notes are in ../notes")
    .option("--changed", "Only what differs from what was submitted")
    .addOption(new Option("--diff", "Print all that apply would do, as a patch for git apply").conflicts("out"))
    .option("--out <DIR>", "Save into this folder, by the same merge as apply")
    .action(async (taskId: string, path: string | undefined, { changed: changedOnly, diff, out }: Flags) => {
      const client = await cli.connect();
      const task = client.task(taskId);
      if (diff) return cli.out.bytes(patchOf(client, taskId, path));
      if (out !== undefined) {
        cli.status = await (changedOnly && !path && hasEnded(await task.get())
          ? applyTo(cli, task, out, { isResult: true })
          : showMerge(cli, task.download(out, { path, changedOnly }), { id: taskId, folder: out, isResult: true }));
        return;
      }
      const files = await Array.fromAsync(task.files({ path, changedOnly }));
      if (path && !cli.out.json && isTheFile(files, path)) return cli.out.bytes(contentOf(client, taskId, path));
      cli.out.list(FileInfo, files, COLUMNS, changedOnly ? "Nothing has changed." : "There are no files.");
    });
}

const COLUMNS: Record<string, (file: FileInfo) => string> = {
  CHANGE: ({ change }) => (change === FileChange.FILE_CHANGE_UNCHANGED ? "" : enumWord(FileChange, change)),
  BYTES: ({ kind, sizeBytes }) => (kind === FileKind.FILE_KIND_FILE ? count(sizeBytes) : ""),
  PATH({ path, kind, linkTarget }) {
    if (kind === FileKind.FILE_KIND_LINK) return `${path} -> ${linkTarget}`;
    return kind === FileKind.FILE_KIND_FOLDER ? `${path}/` : path;
  },
};

/** Not a folder that holds just one. */
function isTheFile([file, ...others]: FileInfo[], path: string): boolean {
  const isThere = file?.kind === FileKind.FILE_KIND_FILE && file.change !== FileChange.FILE_CHANGE_DELETED;
  return isThere && others.length === 0 && file.path === posix.normalize(path);
}

async function* contentOf(client: CuebusClient, taskId: string, path: string): AsyncGenerator<Uint8Array> {
  for await (const { item } of client.tasks.downloadFiles({ taskId, path }))
    if (item?.$case === "data") yield item.value;
}

async function* patchOf(client: CuebusClient, taskId: string, path: string | undefined): AsyncGenerator<Uint8Array> {
  for await (const { data } of client.tasks.diffFiles({ taskId, path })) yield data;
}
