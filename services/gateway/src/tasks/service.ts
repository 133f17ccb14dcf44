import { hash, randomUUID } from "node:crypto";
import type { TaskMessage } from "@cuebus/protocol";
import { type Task, TaskServiceService } from "@cuebus/protocol/api";
import { deleteTask } from "@cuebus/retention";
import type { Admission } from "@cuebus/task";
import { tellAsKey } from "../ceilings/letters.ts";
import { watchEvents } from "../events/feed.ts";
import { listTaskEvents, watchTask } from "../events/watch.ts";
import { explainTask } from "../explain/explain-task.ts";
import type { Explainer } from "../explain/explainer.ts";
import { getPrompt } from "../explain/prompt.ts";
import { readArtifact } from "../files/artifacts.ts";
import { diffFiles, downloadChanges, markApplied } from "../files/changes.ts";
import { downloadFiles, listFiles } from "../files/files.ts";
import { inPieces } from "../files/pieces.ts";
import { listSources } from "../files/sources.ts";
import { type Call, defineService, runsService, type Service } from "../rpc/service.ts";
import { invalid } from "../rpc/validate.ts";
import type { Webhooks } from "../webhooks/index.ts";
import { answerLetterOf } from "./answer.ts";
import type { Catalog } from "./catalog.ts";
import { createTask, createTaskWithFiles, type Intake } from "./create.ts";
import { writeFeedback } from "./feedback.ts";
import { listFeedback, listTasks } from "./list.ts";
import { readLimits, readMessage } from "./read-request.ts";
import { OpenRequests } from "./requests.ts";
import { readHosts } from "./submission.ts";

/** The same request id gives the same letter, which the task's actor takes once. */
const letterId = (kind: string, { requestId }: { requestId: string }): string =>
  `${kind}-${hash("sha256", requestId || randomUUID()).slice(0, 24)}`;

export function taskService(
  intake: Intake,
  catalog: Catalog,
  explainer: Explainer,
  admission: Admission,
  webhooks: Webhooks,
): Service {
  const { tasks } = intake;
  const openRequests = new OpenRequests(tasks, catalog);

  async function tell(
    request: { taskId: string; requestId: string },
    call: Call,
    body: TaskMessage,
  ): Promise<{ task: Task }> {
    const key = await tasks.find(call, request.taskId);
    return { task: await tellAsKey(intake, call, key, { id: letterId(body.type, request), body }) };
  }

  return defineService(TaskServiceService, {
    createTask: { scope: "user", handle: async (request, call) => ({ task: await createTask(intake, request, call) }) },
    createTaskWithFiles: { scope: "user", handle: (items, call) => createTaskWithFiles(intake, items, call) },
    getTask: {
      scope: "read_only",
      handle: async ({ taskId }, call) => ({ task: await tasks.show(await tasks.open(call, taskId), call) }),
    },
    listTasks: { scope: "read_only", handle: (request, call) => listTasks(tasks, catalog, request, call) },
    cancelTask: { scope: "user", handle: (request, call) => tell(request, call, { type: "cancel" }) },
    resumeTask: {
      scope: "user",
      async handle({ taskId }, call) {
        const { key, view } = await tasks.open(call, taskId);
        await tasks.stops.resume(key);
        if (!view.status.admitted && tasks.stops.served(key.tenant).length > 0) await admission.admitMore(key.tenant);
        return {};
      },
    },
    deleteTask: {
      scope: "user",
      async handle({ taskId }, call) {
        const { key, view } = await tasks.open(call, taskId);
        if (view.status.outcome) await webhooks.beforeDeleting(key, view.status.sequence);
        const keptFor = await deleteTask(tasks.bus, tasks.views, key);
        await intake.cleanMachine(key);
        return { keptFor };
      },
    },

    watchTask: { scope: "read_only", endless: true, handle: (request, call) => watchTask(tasks, request, call) },
    listTaskEvents: { scope: "read_only", handle: (request, call) => listTaskEvents(tasks, request, call) },
    watchEvents: { scope: "read_only", endless: true, handle: (request, call) => watchEvents(tasks, request, call) },

    sendMessage: {
      scope: "user",
      handle(request, call) {
        const { text, files } = readMessage(request.message);
        if (files.length > 0) throw invalid("INVALID_FIELD", "Files can come only with a new task or a follow-up.");
        return tell(request, call, { type: "steer", text });
      },
    },
    listInputRequests: { scope: "read_only", handle: (request, call) => openRequests.list(request, call) },
    answerRequest: {
      scope: "user",
      async handle(request, call) {
        const task = await tasks.open(call, request.taskId);
        const letter = { id: letterId("answer", request), body: await answerLetterOf(tasks, task, request, call) };
        return { task: await tellAsKey(intake, call, task.key, letter) };
      },
    },
    updateTaskLimits: {
      scope: "user",
      handle(request, call) {
        const limits = readLimits("limits", request.limits);
        if (Object.keys(limits).length === 0) throw invalid("INVALID_FIELD", "limits must name at least one limit.");
        return tell(request, call, { type: "set_limits", limits });
      },
    },
    allowHosts: {
      scope: "user",
      handle(request, call) {
        const hosts = readHosts("hosts", request.hosts);
        if (hosts.length === 0) throw invalid("INVALID_FIELD", "hosts must name at least one host.");
        return tell(request, call, { type: "allow_hosts", hosts, byOperator: runsService(call) });
      },
    },

    listFiles: { scope: "read_only", handle: (request, call) => listFiles(tasks, request, call) },
    downloadFiles: { scope: "read_only", handle: (request, call) => downloadFiles(tasks, request, call) },
    diffFiles: { scope: "read_only", handle: async (request, call) => inPieces(await diffFiles(tasks, request, call)) },
    downloadChanges: { scope: "read_only", handle: (request, call) => downloadChanges(tasks, request, call) },
    markApplied: { scope: "user", handle: (request, call) => markApplied(tasks, request, call) },
    listSources: { scope: "read_only", handle: (request, call) => listSources(tasks, request, call) },
    readArtifact: {
      scope: "read_only",
      handle: async (request, call) => inPieces(await readArtifact(tasks, request, call)),
    },

    explainTask: {
      scope: "read_only",
      handle: async (request, call) =>
        explainTask(tasks.bus, explainer, await tasks.open(call, request.taskId), request, call),
    },
    getPrompt: {
      scope: "read_only",
      handle: async (request, call) => getPrompt(tasks, await tasks.open(call, request.taskId), request, call),
    },

    setFeedback: {
      scope: "user",
      async handle(request, call) {
        const task = await tasks.open(call, request.taskId);
        await writeFeedback(tasks.bus, task.key, task.view, request);
        return { task: await tasks.show(task, call) };
      },
    },
    listFeedback: { scope: "read_only", handle: (request, call) => listFeedback(tasks, catalog, request, call) },
  });
}
