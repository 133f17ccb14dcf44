// A task's files, read from the store. No path here ever meets a file system, so no link can be followed.
import { posix } from "node:path";
import { isGitsOwn } from "@cuebus/checkout";
import * as api from "@cuebus/protocol/api";
import { CuebusError } from "@cuebus/system";
import { ContentReader, type Difference, type FileNode, findOwnFile, Tree } from "@cuebus/workspace";
import { z } from "zod";
import { encodedBytes, pageSizeOf, readPageToken, takePage, writePageToken } from "../rpc/paging.ts";
import type { Call } from "../rpc/service.ts";
import { quote } from "../rpc/validate.ts";
import type { OpenTask, Tasks } from "../tasks/tasks.ts";
import { fileInfoOf } from "./file-info.ts";

const USUAL_PAGE = 1_000;
const LARGEST_PAGE = 10_000;

interface Selection {
  /** What is or was at the path, and all below it. */
  entries: IteratorObject<Difference>;
  /** Set if the path itself is a file's. */
  file: FileNode | undefined;
  reader: ContentReader;
}

export const noSuchFile = (path: string): CuebusError =>
  new CuebusError("not_found", "FILE_NOT_FOUND", `The task has no file ${quote(path)}.`);

export const plainSelection = (given: string): string =>
  posix
    .normalize(given)
    .replace(/(?<=.)\/$/, "")
    .replace(/^\.$/, "");

/** `deletedToo`: a path that the task has deleted is no error. */
export async function select(
  { bus, workspaces }: Tasks,
  { key, view }: OpenTask,
  given: string,
  deletedToo: boolean,
): Promise<Selection> {
  const path = plainSelection(given);
  let { initial, current } = await workspaces.load(key, view);
  const own = view.status.submission?.roster && !current.get(path) && (await findOwnFile(bus, key, path));
  if (own) {
    [initial, current] = [new Tree(), new Tree()];
    current.apply([[path, own]]);
  }
  const node = current.get(path);
  if (!node && !(deletedToo && initial.get(path))) throw noSuchFile(given);
  const file = node?.kind === "file" ? node : undefined;
  return { entries: current.compare(initial, path), file, reader: new ContentReader(bus.blobs(key)) };
}

export async function listFiles(
  tasks: Tasks,
  request: api.ListFilesRequest,
  call: Call,
): Promise<api.ListFilesResponse> {
  const { taskId, path, changedOnly } = request;
  const size = pageSizeOf(request.pageSize, USUAL_PAGE, LARGEST_PAGE);
  const after = readPageToken(request.pageToken, z.string());
  const { entries } = await select(tasks, await tasks.open(call, taskId), path, changedOnly);
  const files = entries
    .filter(({ change }) => change !== (changedOnly ? "unchanged" : "deleted"))
    .filter((entry) => !(changedOnly && isGitsOwn(entry.path)))
    .filter((entry) => after === undefined || inTreeOrder(entry.path) > inTreeOrder(after))
    .map(fileInfoOf);
  const { items, last } = await takePage(files, size, (file) => encodedBytes(api.FileInfo, file));
  return { files: items, nextPageToken: last ? writePageToken(last.path) : "" };
}

/** What a folder holds comes before a name that merely begins with the folder's. */
export const inTreeOrder = (path: string): string => path.replaceAll("/", "\0");

export async function downloadFiles(
  tasks: Tasks,
  { taskId, path, changedOnly, skipPrefix }: api.DownloadFilesRequest,
  call: Call,
): Promise<AsyncIterable<api.DownloadFilesResponse>> {
  const { entries, reader } = await select(tasks, await tasks.open(call, taskId), path, changedOnly);
  async function* send(): AsyncGenerator<api.DownloadFilesResponse> {
    for (const entry of entries) {
      if (entry.change === "deleted" || (changedOnly && (entry.change === "unchanged" || isGitsOwn(entry.path))))
        continue;
      if (skipPrefix && entry.path.startsWith(skipPrefix)) continue;
      yield { item: { $case: "file", value: fileInfoOf(entry) } };
      if (entry.node.kind !== "file") continue;
      for await (const value of reader.read(entry.node)) yield { item: { $case: "data", value } };
    }
  }
  return send();
}
