import type { TaskKey } from "@cuebus/actors";
import type { Submission } from "@cuebus/protocol";
import type * as api from "@cuebus/protocol/api";
import { isDeleted, joinContext, noteUpload } from "@cuebus/retention";
import { CuebusError } from "@cuebus/system";
import { followUpPoints, mintTaskKey } from "@cuebus/task";
import type { Directory } from "@cuebus/tenants";
import { createUpload } from "@cuebus/workspace";
import { type IncomingFile, splitUpload } from "../files/incoming.ts";
import { MIB } from "../rpc/limits.ts";
import type { Call } from "../rpc/service.ts";
import type { GatewaySettings } from "../settings.ts";
import { readMessage } from "./read-request.ts";
import { termsOf } from "./submission.ts";
import type { OpenTask, Tasks } from "./tasks.ts";

export interface Intake {
  tasks: Tasks;
  directory: Directory;
  settings: GatewaySettings;
}

export async function createTaskWithFiles(
  intake: Intake,
  items: AsyncIterable<api.CreateTaskWithFilesRequest>,
  call: Call,
): Promise<api.Task> {
  const { request, files } = await splitUpload(items);
  return createTask(intake, request, call, files);
}

export async function createTask(
  intake: Intake,
  request: api.CreateTaskRequest,
  call: Call,
  streamed: AsyncIterable<IncomingFile> | [] = [],
): Promise<api.Task> {
  const { tasks, directory, settings } = intake;
  const { text, files: inline } = readMessage(request.message);
  const [earlier, tenant] = await Promise.all([
    request.continueTaskId === "" ? undefined : openEnded(tasks, call, request.continueTaskId),
    directory.tenant(call.tenant),
  ]);
  const tenantInstructions = tenant?.instructions ?? "";
  const terms = termsOf(request, { call, tenantInstructions, settings, earlier: earlier?.submission });
  // Users who share a tenant must not meet in each other's request ids.
  const requestId = request.requestId && JSON.stringify([call.user, request.requestId]);
  const key = mintTaskKey(call.tenant, { requestId, context: earlier?.key.context });
  const existing = requestId ? await madeBefore(tasks, key) : undefined;
  if (existing) return tasks.show(existing);

  await tasks.bus.ensureRoom();
  async function* files(): AsyncGenerator<IncomingFile> {
    for (const { path, bytes } of inline) yield { entry: { path, kind: "file" }, content: [bytes] };
    yield* streamed;
  }
  const uploaded = await store(intake, key, files());
  const origin = earlier && followUpPoints(earlier.key.task, earlier.view);
  const submission: Submission = {
    ...terms,
    text,
    files: uploaded?.topLevel ?? [],
    workspace: { ...origin?.workspace, upload: uploaded?.manifest },
    continues: origin?.continues,
  };
  call.signal.throwIfAborted();
  if (earlier) await joinContext(tasks.bus, key);
  return tasks.tell(call, key, "submit", { type: "submit", submission });
}

async function openEnded(tasks: Tasks, call: Call, id: string): Promise<OpenTask> {
  const task = await tasks.open(call, id);
  if (task.view.status.outcome) return task;
  const text = `Task ${id} has not ended, so it cannot be followed up. Send it a message instead.`;
  throw new CuebusError("conflict", "TASK_NOT_FINISHED", text);
}

async function madeBefore({ bus, views }: Tasks, key: TaskKey): Promise<OpenTask | undefined> {
  const [view, deleted] = await Promise.all([views.get(key), isDeleted(bus, key)]);
  if (deleted) {
    throw new CuebusError("conflict", "TASK_DELETED", "The task of this request_id has been deleted. Use another.");
  }
  const { submission } = view.status;
  return submission && { key, view, submission };
}

async function store(
  { tasks: { bus }, settings }: Intake,
  key: TaskKey,
  files: AsyncIterable<IncomingFile>,
): Promise<{ manifest: Submission["workspace"]["upload"]; topLevel: string[] } | undefined> {
  const blobs = bus.blobs(key);
  const guarded = {
    put: (bytes: Uint8Array) => blobs.put(bytes),
    // One upload must not take the room that running tasks need.
    putChunk: (bytes: Uint8Array) => bus.ensureRoom().then(() => blobs.putChunk(bytes)),
  };
  const upload = createUpload(guarded, { bytes: settings.maxUploadMb * MIB, entries: settings.maxUploadEntries });
  let isEmpty = true;
  for await (const { entry, content } of files) {
    if (isEmpty) await noteUpload(bus, key);
    isEmpty = false;
    await upload.add(entry, content);
  }
  return isEmpty ? undefined : upload.finish();
}
