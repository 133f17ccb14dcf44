// Each operation as its request's type, the handler's method and its responses' type, for all three bindings.
import * as a2a from "@a2a-js/sdk";
import type { Handler } from "./handler.ts";
import type { Operation } from "./operations.ts";

export interface Definition<Request = { tenant: string }, Response = unknown> {
  fromJson(json: object): Request;
  /** A stream's refusal comes in place of its first response. */
  run(handler: Handler, request: Request): Promise<Response> | AsyncIterable<Response>;
  toJson(response: Response, request: Request): unknown;
}

function define<Request extends { tenant: string }, Response>(
  request: { fromJSON(json: unknown): Request },
  run: Definition<Request, Response>["run"],
  toJson: Definition<Request, Response>["toJson"],
): Definition {
  return { fromJson: request.fromJSON, run, toJson };
}

const noResponse = (): null => null;

export const CALLS: Record<Operation, Definition> = {
  SendMessage: define(
    a2a.SendMessageRequest,
    async (handler, request) => ({ payload: { $case: "task" as const, value: await handler.sendMessage(request) } }),
    a2a.SendMessageResponse.toJSON,
  ),
  SendStreamingMessage: define(a2a.SendMessageRequest, (h, r) => h.sendMessageStream(r), a2a.StreamResponse.toJSON),
  GetTask: define(a2a.GetTaskRequest, (h, r) => h.getTask(r), a2a.Task.toJSON),
  ListTasks: define(a2a.ListTasksRequest, (h, r) => h.listTasks(r), listJson),
  CancelTask: define(a2a.CancelTaskRequest, (h, r) => h.cancelTask(r), a2a.Task.toJSON),
  SubscribeToTask: define(a2a.SubscribeToTaskRequest, (h, r) => h.resubscribe(r), a2a.StreamResponse.toJSON),
  GetExtendedAgentCard: define(
    a2a.GetExtendedAgentCardRequest,
    (h, r) => h.getAuthenticatedExtendedAgentCard(r),
    a2a.AgentCard.toJSON,
  ),
  CreateTaskPushNotificationConfig: define(
    a2a.TaskPushNotificationConfig,
    (h) => h.createTaskPushNotificationConfig(),
    noResponse,
  ),
  GetTaskPushNotificationConfig: define(
    a2a.GetTaskPushNotificationConfigRequest,
    (h) => h.getTaskPushNotificationConfig(),
    noResponse,
  ),
  ListTaskPushNotificationConfigs: define(
    a2a.ListTaskPushNotificationConfigsRequest,
    (h) => h.listTaskPushNotificationConfigs(),
    noResponse,
  ),
  DeleteTaskPushNotificationConfig: define(
    a2a.DeleteTaskPushNotificationConfigRequest,
    (h) => h.deleteTaskPushNotificationConfig(),
    noResponse,
  ),
};

/** The specification wants these fields even when they are empty, which protobuf's JSON leaves out. */
function listJson({ tasks, ...page }: a2a.ListTasksResponse, { includeArtifacts }: a2a.ListTasksRequest): object {
  const taskJson = (task: a2a.Task): object => ({
    ...(includeArtifacts && { artifacts: [] }),
    ...(a2a.Task.toJSON(task) as object),
  });
  return { tasks: tasks.map(taskJson), ...page };
}
