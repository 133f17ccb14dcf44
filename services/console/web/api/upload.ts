import { pathIn } from "@cuebus/checkout/rules";
import type * as api from "@cuebus/protocol/api";
import { type Chosen, filesOf, readEach } from "../state/attachments.ts";
import { checksum } from "../state/checksum.ts";
import { ApiError } from "./errors.ts";
import { newRequestId, orUnreachable, persist, send } from "./http.ts";
import type { CreateTaskRequest, Json, Task } from "./json.ts";

type Part = [name: string, content: string | Blob];

const item = (message: Json<api.CreateTaskWithFilesRequest>): Part => ["item", JSON.stringify(message)];

export async function submitTask(request: CreateTaskRequest, chosen: Chosen[]): Promise<Task> {
  const files = await filesOf(chosen);
  // The form's id knows only the names of what was chosen.
  const versions = checksum(JSON.stringify(files.map(({ path, file }) => [path, file.size, file.lastModified])));
  const sources = chosen.map(({ name }) => ({ path: name }));
  const parts: Part[] = [
    ["task", JSON.stringify({ ...request, sources, requestId: `${request.requestId}-${versions}` })],
  ];
  for (const { name, content } of chosen.filter(({ isFolder }) => isFolder)) {
    const { emptyFolders, stayed } = await content;
    for (const path of ["", ...emptyFolders])
      parts.push(item({ file: { path: pathIn(name, path), kind: "FILE_KIND_FOLDER" } }));
    // Otherwise a follow-up would take what stayed for deleted, and `apply` could replace it.
    for (const { path } of stayed) parts.push(item({ stayed: pathIn(name, path) }));
  }
  for (const { path, file, isExecutable } of files) {
    const mode = isExecutable ? 0o755 : undefined;
    parts.push(item({ file: { path, sizeBytes: String(file.size), mode } }), ["content", file]);
  }

  const body = formOf(parts);
  let isChecked = false;
  return persist(async () => {
    try {
      return (await orUnreachable((await send("v1/tasks", { method: "POST", body }, {})).json())).task;
    } catch (error) {
      // A file that has changed since it was chosen fails the upload as if the network had.
      if (!isChecked && error instanceof ApiError && error.code === "unavailable") {
        isChecked = true;
        await readEach(files, (file) => file.slice(0, 1).arrayBuffer());
      }
      throw error;
    }
  });
}

/** As one blob, which is read from the disk as it is sent. Chromium cannot send a `FormData` of 20,000 files. */
function formOf(parts: Part[]): Blob {
  const boundary = newRequestId();
  const head = (name: string): string => `--${boundary}\r\ncontent-disposition: form-data; name="${name}"\r\n\r\n`;
  const pieces = parts.flatMap(([name, content]) => [head(name), content, "\r\n"]);
  return new Blob([...pieces, `--${boundary}--\r\n`], { type: `multipart/form-data; boundary=${boundary}` });
}
