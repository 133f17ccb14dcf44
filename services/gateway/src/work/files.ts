// The files that a piece of work is given, and those that it gives back.
import { BlobRef } from "@cuebus/actors";
import type * as api from "@cuebus/protocol/api";
import { CuebusError } from "@cuebus/system";
import {
  type Bytes,
  type Changes,
  ContentReader,
  type FileNode,
  type GivenFile,
  namedFiles,
  readManifest,
  sameContent,
  storeAnswer,
  storedPath,
  type Tree,
  writeManifest,
} from "@cuebus/workspace";
import { fileInfoOf } from "../files/file-info.ts";
import type { Incoming } from "../files/incoming.ts";
import { MIB } from "../rpc/limits.ts";
import { invalid, limitBytes, quote } from "../rpc/validate.ts";
import type { GatewaySettings } from "../settings.ts";
import type { Tasks } from "../tasks/tasks.ts";
import type { Attempt } from "./attempts.ts";

export interface FileParts {
  tasks: Tasks;
  settings: GatewaySettings;
}

async function treeOf({ workspaces }: Tasks, { lease, open, view }: Attempt): Promise<Tree> {
  return (await workspaces.load(lease, { ...view, sandboxSequence: open.work.filesAsOf })).current;
}

const infoOf = (file: { path: string; node: FileNode }): api.FileInfo =>
  fileInfoOf({ ...file, change: "unchanged", before: file.node });

export async function listGiven(tasks: Tasks, attempt: Attempt): Promise<api.FileInfo[]> {
  const { files } = attempt.open.work;
  return files.length === 0 ? [] : namedFiles(await treeOf(tasks, attempt), files).map(infoOf);
}

export async function downloadGiven(
  tasks: Tasks,
  attempt: Attempt,
  asked: string,
): Promise<AsyncIterable<api.DownloadWorkFilesResponse>> {
  const path = storedPath(asked);
  const isWithin = (inner: string, outer: string): boolean =>
    outer === "" ? !inner.startsWith("../") : `${inner}/`.startsWith(`${outer}/`);
  const { files: named } = attempt.open.work;
  const within = named.filter((one) => path === "" || isWithin(one, path));
  const paths = path !== "" && named.some((one) => isWithin(path, one)) ? [path] : within;
  const files = namedFiles(await treeOf(tasks, attempt), paths);
  if (path !== "" && files.length === 0)
    throw new CuebusError("not_found", "FILE_NOT_FOUND", `The work was given no file ${quote(asked)}.`);
  const reader = new ContentReader(tasks.bus.blobs(attempt.lease));
  async function* send(): AsyncGenerator<api.DownloadWorkFilesResponse> {
    for (const file of files) {
      yield { item: { $case: "file", value: infoOf(file) } };
      for await (const value of reader.read(file.node)) yield { item: { $case: "data", value } };
    }
  }
  return send();
}

/** Returns what stands for them in FinishWork. Their bytes go with the task's thread, whatever becomes of the work. */
export async function storeReturned(
  { tasks: { bus }, settings }: FileParts,
  { lease }: Attempt,
  incoming: AsyncIterable<Incoming> | Iterable<Incoming>,
): Promise<string> {
  // One upload must not take the room that running tasks need.
  async function* guarded(content: Bytes): AsyncGenerator<Uint8Array> {
    for await (const piece of content) yield await bus.ensureRoom().then(() => piece);
  }
  async function* files(): AsyncGenerator<GivenFile> {
    for await (const item of incoming) if ("entry" in item) yield { ...item, content: guarded(item.content) };
  }
  const limits = { bytes: settings.maxUploadMb * MIB, entries: settings.maxUploadEntries };
  const stored = await storeAnswer(bus.blobs(lease), { text: "", files: files() }, limits);
  return stored.files ? Buffer.from(JSON.stringify(stored.files)).toString("base64url") : "";
}

/** One manifest of all. A file that comes back as it was given is left out, or it would undo what others did since. */
export async function gatherReturned(
  { tasks, settings }: FileParts,
  attempt: Attempt,
  uploads: string[],
): Promise<BlobRef | undefined> {
  if (uploads.length === 0) return undefined;
  if (uploads.length > settings.maxUploadEntries) throw tooMany(settings);
  const blobs = tasks.bus.blobs(attempt.lease);
  const files = new Map<string, FileNode>();
  for (const upload of uploads.filter(Boolean)) {
    const read = async () =>
      readManifest(blobs, BlobRef.parse(JSON.parse(Buffer.from(upload, "base64url").toString())));
    const { changes } = await read().catch((error) => {
      if (error instanceof CuebusError && error.kind === "unavailable") throw error;
      throw invalid("INVALID_FIELD", "uploads must hold only what UploadWorkFiles gave for this work.");
    });
    for (const [path, node] of changes) if (node?.kind === "file") files.set(path, node);
    if (files.size > settings.maxUploadEntries) throw tooMany(settings);
  }
  for (const { path, node } of namedFiles(await treeOf(tasks, attempt), attempt.open.work.files)) {
    const returned = files.get(path);
    if (returned && sameContent(returned, node)) files.delete(path);
  }
  const bytes = files.values().reduce((sum, { size }) => sum + size, 0);
  limitBytes("The files of a result", bytes, settings.maxUploadMb * MIB);
  const changes: Changes = [...files];
  return changes.length > 0 ? writeManifest(blobs, { version: 1, changes }) : undefined;
}

const tooMany = ({ maxUploadEntries }: GatewaySettings): CuebusError =>
  new CuebusError("too_large", "UPLOAD_TOO_LARGE", `A result may have at most ${maxUploadEntries} files.`);
