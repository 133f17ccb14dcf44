// Carries a plan out, whole or not at all. Every file is made beside the folder's own first, and takes its place by a
// rename. So if the process is killed, each file is its old self or its new one, and applying again does the rest.
import * as fs from "node:fs";
import { ClientError } from "../errors.ts";
import { foldersAbove, type Merged, wayTo } from "./checkout.ts";
import { systemWords } from "./disk.ts";
import type { Folder, OnDisk } from "./folder.ts";
import { isBlocked, type Plan } from "./plan.ts";
import { removeOldStages, Stages } from "./stages.ts";

const FLUSHED_AT_ONCE = 64;

/** Gives the new name of each path that was set aside. */
export async function carryOut(plan: Plan, folder: Folder): Promise<Map<string, string>> {
  const undos: (() => void)[] = [];
  const keptAs = new Map<string, string>();
  const stages = new Stages(folder);
  let current = "";

  function move(from: fs.PathLike, to: fs.PathLike): void {
    fs.renameSync(from, to);
    undos.push(() => fs.renameSync(to, from));
  }

  function makeFolder(path: string): void {
    for (const one of wayTo(path).filter((above) => !folder.fresh(above)?.isDirectory())) {
      fs.mkdirSync(folder.at(one));
      undos.push(() => fs.rmdirSync(folder.at(one)));
    }
  }

  /** The person may be working meanwhile. */
  function check(path: string, isAsPlanned = folder.isUnchanged(path)): void {
    current = path;
    if (!isAsPlanned) throw new Error("it changed just now, so try again");
  }

  function put([path, { draft, old }]: [string, { draft: string; old: string | undefined }]): void {
    current = path;
    for (const above of foldersAbove(path).slice(-1)) makeFolder(above);
    check(path, old ? undefined : !folder.fresh(path));
    fs.renameSync(draft, folder.at(path));
    undos.push(() => (old ? fs.renameSync(old, folder.at(path)) : fs.unlinkSync(folder.at(path))));
  }

  try {
    fs.mkdirSync(folder.path, { recursive: true });
    removeOldStages(folder.path);
    const drafts = new Map<string, { draft: string; old: string | undefined }>();
    for (const [path, { content, mode }] of plan.writes) {
      current = path;
      const present = plan.setAside.has(path) ? undefined : folder.version(path);
      const [draft, old] = [stages.nameFor(path), present && stages.nameFor(path)];
      await make(
        draft,
        { content, mode: mode & (stages.allowedMode | (present?.mode ?? 0)) },
        present && folder.stat(path),
      );
      if (present && old) await make(old, { content: present, mode: present.mode }, folder.stat(path));
      drafts.set(path, { draft, old });
    }

    // A merged file holds the person's own bytes, which the service cannot give again after a loss of power.
    const merged = [...drafts].filter(([path]) => Buffer.isBuffer(plan.writes.get(path)?.content));
    while (merged.length > 0) await Promise.all(merged.splice(0, FLUSHED_AT_ONCE).map(([, { draft }]) => flush(draft)));

    // No await from here on, so that a signal's handler cannot end the process midway.
    for (const path of plan.setAside) {
      current = path;
      let number = 1;
      while (folder.fresh(`${path}.~${number}~`) || plan.writes.has(`${path}.~${number}~`)) number++;
      move(folder.at(path), folder.at(`${path}.~${number}~`));
      keptAs.set(path, `${path}.~${number}~`);
    }
    // A moved file is written before its old self goes.
    for (const entry of drafts) if (!isBlocked(folder, entry[0])) put(entry);
    for (const path of plan.deletions) {
      check(path);
      move(folder.at(path), stages.nameFor(path));
    }
    for (const path of [...new Set(plan.oldFolders)].sort().reverse()) {
      current = path;
      const stats = folder.fresh(path);
      if (!stats?.isDirectory() || fs.readdirSync(folder.at(path)).length > 0) continue;
      fs.rmdirSync(folder.at(path));
      undos.push(() => fs.mkdirSync(folder.at(path), Number(stats.mode)));
    }
    for (const entry of drafts) if (isBlocked(folder, entry[0])) put(entry);
    for (current of plan.newFolders) makeFolder(current);
    return keptAs;
  } catch (cause) {
    const failed = `Cannot write ${folder.at(current)}: ${systemWords(cause)}.`;
    try {
      for (const undo of undos.reverse()) undo();
    } catch {
      throw new ClientError(`${failed} Some of the changes are in place. Apply them again for the rest.`, { cause });
    }
    throw new ClientError(`${failed} Nothing was changed.`, { cause });
  } finally {
    stages.remove();
  }
}

async function make(path: string, { content, mode }: Merged<OnDisk>, owner: fs.BigIntStats | undefined): Promise<void> {
  if (Buffer.isBuffer(content)) fs.writeFileSync(path, content);
  else if (content.kind === "link") return fs.symlinkSync(await content.read(), path);
  else fs.copyFileSync(content.file, path, fs.constants.COPYFILE_FICLONE);
  if (owner && process.getuid?.() === 0) fs.chownSync(path, Number(owner.uid), Number(owner.gid));
  fs.chmodSync(path, mode);
}

async function flush(path: string): Promise<void> {
  const file = await fs.promises.open(path);
  await file.sync().finally(() => file.close());
}
