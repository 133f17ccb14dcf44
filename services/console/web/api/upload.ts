import { pathIn } from "@cuebus/checkout/rules";
import type * as api from "@cuebus/protocol/api";
import { type Chosen, filesOf, readEach } from "../state/attachments.ts";
import { checksum } from "../state/checksum.ts";
import { orUnreachable, persist, send } from "./http.ts";
import type { CreateTaskRequest, Json, Task } from "./json.ts";

/** A browser opens all the files of a request at once, and can open only so many. Smaller ones go from memory. */
const SMALL_BYTES = 32 * 1024;

export async function submitTask(request: CreateTaskRequest, chosen: Chosen[]): Promise<Task> {
  const files = await filesOf(chosen);
  const contents = await readEach(files, async (file) => {
    // Otherwise a file that has changed since it was chosen fails the upload as if the network had.
    const start = await file.slice(0, SMALL_BYTES).arrayBuffer();
    return file.size > SMALL_BYTES ? file : new Blob([start]);
  });
  // The form's id knows only the names of what was chosen.
  const versions = checksum(JSON.stringify(files.map(({ path, file }) => [path, file.size, file.lastModified])));
  const sources = chosen.map(({ name }) => ({ path: name }));

  const body = new FormData();
  const addItem = (item: Json<api.CreateTaskWithFilesRequest>): void => body.append("item", JSON.stringify(item));
  body.append("task", JSON.stringify({ ...request, sources, requestId: `${request.requestId}-${versions}` }));
  for (const { name, content } of chosen.filter(({ isFolder }) => isFolder)) {
    const { emptyFolders, stayed } = await content;
    for (const path of ["", ...emptyFolders]) addItem({ file: { path: pathIn(name, path), kind: "FILE_KIND_FOLDER" } });
    // Otherwise a follow-up would take what stayed for deleted, and `apply` could replace it.
    for (const { path } of stayed) addItem({ stayed: pathIn(name, path) });
  }
  for (const [{ path, file, isExecutable }, content] of contents) {
    addItem({ file: { path, sizeBytes: String(file.size), mode: isExecutable ? 0o755 : undefined } });
    body.append("content", content, "content");
  }
  return persist(async () => (await orUnreachable((await send("v1/tasks", { method: "POST", body }, {})).json())).task);
}
