import { orUnreachable, persist, send } from "./http.ts";
import type { CreateTaskRequest, Task } from "./json.ts";

export interface Attachment {
  path: string;
  file: File;
}

export async function submitTask(request: CreateTaskRequest, attachments: Attachment[]): Promise<Task> {
  const body = new FormData();
  body.append("task", JSON.stringify(request));
  for (const { path, file } of attachments) {
    // Otherwise a file that has changed since it was chosen fails the upload as if the network had.
    await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => Promise.reject(new Error(`${path} cannot be read. Remove it, and add it again.`)));
    body.append("file", file, path);
  }
  return persist(async () => (await orUnreachable((await send("v1/tasks", { method: "POST", body }, {})).json())).task);
}
