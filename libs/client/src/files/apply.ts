// Brings a task's files into a folder, as a three-way merge against what was sent.
import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { DownloadChangesRequest, FileSource, TaskServiceService } from "../api.ts";
import { ApiError, ClientError, ConflictError } from "../errors.ts";
import { allPages, type Init, type Service } from "../service.ts";
import { bringBranches, type TaskObjects } from "./branches.ts";
import { nearestOf } from "./checkout.ts";
import { type Destination, destinationAt, placeFor, refuseSubfolder } from "./destination.ts";
import { placeOf } from "./disk.ts";
import { asBytes, asText, type Folder } from "./folder.ts";
import { GitError } from "./git.ts";
import { planApply } from "./plan.ts";
import { checkPath, type Received, receive } from "./receive.ts";
import { selectFiles } from "./select.ts";
import { carryOut } from "./write.ts";

/** All paths are as the workspace has them. */
export interface Saved {
  /** The task's files and links that are now in the folder. */
  saved: string[];
  /** Those that had to be written, and of these the ones that hold your edits too. */
  written: string[];
  merged: string[];
  deleted: string[];
  /** Where one side's edits have followed a file that the other side moved. */
  moved: { from: string; to: string }[];
  /** What the task never saw and was in its way, with the name that it has now. */
  kept: { path: string; keptAs: string }[];
  /** Not replaced by the task's, since yours stayed behind when the files were sent. */
  stayed: string[];
  /** Left out, since git ignores them. */
  ignored: string[];
  /** Links that could lead out of the folder, and so were not made. */
  skippedLinks: string[];
}

export interface Applied extends Saved {
  /** The new branches, each with the folder of its checkout. */
  branches: { folder: string; name: string }[];
  /** The folders whose commits have not come back, since no checkout of theirs is there. */
  commitsLeft: string[];
}

type Tasks = Service<TaskServiceService>;
type Request = Init<DownloadChangesRequest> & { taskId: string };

export async function saveFiles(tasks: Tasks, request: Request, path: string): Promise<Saved> {
  return (await mergeFiles(tasks, request, path)).saved;
}

export async function applyTask(tasks: Tasks, taskId: string, path: string | undefined): Promise<Applied> {
  const { saved, summary, destination } = await mergeFiles(tasks, { taskId }, path);
  const applied: Applied = { ...saved, branches: [], commitsLeft: [] };
  const task: TaskObjects = {
    taskId,
    download: (within, skipPrefix) => tasks.downloadFiles({ taskId, path: within, skipPrefix }),
  };
  for (const repository of summary.repositories.filter(({ newTips }) => Object.keys(newTips).length > 0)) {
    if (repository.path) checkPath(repository.path);
    const [folder, inner] = [repository.path || ".", asBytes(repository.path)];
    const isStranger = repository.sentTips.length > 0 && !nearestOf(destination.sources)(inner)?.isCopy;
    const isThere = !isStranger && (!inner || destination.folder.fresh(inner)?.isDirectory());
    try {
      const names = isThere && (await bringBranches(task, repository, destination.folder.at(inner).toString()));
      if (names) applied.branches.push(...names.map((name) => ({ folder, name })));
      else applied.commitsLeft.push(folder);
    } catch (cause) {
      if (!(cause instanceof GitError)) throw cause;
      throw new ClientError(`The files are applied, but the task's commits are not. ${cause.message}`, { cause });
    }
  }
  return applied;
}

async function mergeFiles(
  tasks: Tasks,
  request: Request,
  path: string | undefined,
): Promise<{ saved: Saved; summary: Received["summary"]; destination: Destination }> {
  const { taskId, includeUnchanged: isWhole = false } = request;
  if (path && existsSync(path) && !statSync(path).isDirectory()) throw new ClientError(`${path} is not a folder.`);
  const { sources } = await tasks.listSources({ taskId });
  if (path === undefined) refuseSubfolder(sources);
  const place = placeFor(path ?? ".", sources);
  const store = mkdtempSync(join(tmpdir(), "cuebus-changes-"));
  try {
    const received = await receive(tasks.downloadChanges({ ...request, place }), store);
    const destination = await destinationAt(path ?? ".", received, isWhole);
    const { folder } = destination;
    const plan = await planApply(destination, received, {
      isWhole,
      findUnknown: (source) => unknownFiles(tasks, taskId, folder, source),
    });
    if (plan.conflicts.length > 0) throw new ConflictError(plan.conflicts, toResend(destination, sources));
    const keptAs = await carryOut(plan, folder);
    // Without the note, as with a key that only reads, later merges go by the files' contents.
    if (!request.path) {
      await tasks.markApplied({ taskId, place }).catch((error) => error instanceof ApiError || Promise.reject(error));
    }

    const { summary, changes, links } = received;
    const leftOut = (why: string): string[] =>
      summary.leftOut.filter(({ reason }) => reason === why).map(({ path }) => path);
    const stayed = new Set(plan.stayed);
    const saved: Saved = {
      saved: changes
        .filter(({ path, result }) => result && !stayed.has(path) && (plan.writes.has(path) || folder.stat(path)))
        .map(({ path }) => asText(path)),
      written: [...plan.writes.keys()].map(asText),
      merged: [...plan.writes].filter(([, { content }]) => Buffer.isBuffer(content)).map(([path]) => asText(path)),
      deleted: [...plan.deletions].map(asText),
      moved: Array.from(plan.moves, ([from, to]) => ({ from: asText(from), to: asText(to) })),
      kept: Array.from(keptAs, ([path, name]) => ({ path: asText(path), keptAs: asText(name) })),
      stayed: plan.stayed.map(asText),
      ignored: leftOut("ignored"),
      skippedLinks: [...new Set([...leftOut("link"), ...links])],
    };
    return { saved, summary, destination };
  } finally {
    rmSync(store, { recursive: true, force: true });
  }
}

/** The sources that the folder has, as `files` would name them. */
function toResend({ folder, sources }: Destination, sent: FileSource[]): string[] {
  const named = new Set(sent.map(({ path }) => asBytes(path)));
  const copies = sources.filter(({ path, isCopy }) => isCopy && named.has(path));
  return copies.map(({ path }) => {
    const [there, name] = [folder.at(path).toString(), asText(path)];
    return name && placeOf(there) === placeOf(folder.path) ? folder.path : `${folder.path}/${name || "."}`;
  });
}

async function unknownFiles(
  tasks: Tasks,
  taskId: string,
  folder: Folder,
  source: Destination["sources"][number],
): Promise<string[]> {
  const known = new Set<string>();
  const pages = allPages(
    (pageToken) => tasks.listFiles({ taskId, pageToken, pageSize: 10_000 }),
    (page) => page.files,
  );
  for await (const { path } of pages) known.add(path);
  const unknown: string[] = [];
  for await (const { is, path } of selectFiles(folder.at(source.path).toString(), asText(source.path), source)) {
    if (is === "file" && !known.has(path)) unknown.push(path);
  }
  return unknown;
}
