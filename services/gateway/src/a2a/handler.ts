// A2A's operations over our own tasks. Nothing is kept here, so any gateway serves any task.
import type * as a2a from "@a2a-js/sdk";
import type { A2ARequestHandler } from "@a2a-js/sdk/server";
import { CuebusError } from "@cuebus/system";
import { z } from "zod";
import { agentNamed, agentsSeenBy } from "../agents/choose.ts";
import type { Call } from "../rpc/service.ts";
import { checked } from "../rpc/validate.ts";
import type { Addresses } from "./addresses.ts";
import { cardOf } from "./card.ts";
import { finished, noPush } from "./errors.ts";
import { listTasks } from "./list.ts";
import { deliver } from "./send.ts";
import { untilAtRest, updatesAfter } from "./stream.ts";
import { isUnderWay, snapshotOf, type Viewer } from "./task.ts";
import type { A2aParts } from "./wiring.ts";

const HistoryLength = z.int("must be a whole number").nonnegative("must not be negative").optional();
const TaskId = z.string().min(1, "is missing");

const historyLengthOf = (asked: { historyLength?: number | undefined } | undefined): number | undefined =>
  checked("historyLength", HistoryLength, asked?.historyLength);

/** For one call that has passed the gate. A request's `tenant` names an agent: the key alone says whose. */
export class Handler implements A2ARequestHandler {
  readonly #parts: A2aParts;
  readonly #addresses: Addresses;
  readonly #viewer: Viewer;

  constructor(parts: A2aParts, call: Call, addresses: Addresses) {
    this.#parts = parts;
    this.#addresses = addresses;
    this.#viewer = { tasks: parts.intake.tasks, call, http: addresses.http };
  }

  async getAgentCard(): Promise<a2a.AgentCard> {
    return cardOf(this.#addresses, "");
  }

  async getAuthenticatedExtendedAgentCard({ tenant }: a2a.GetExtendedAgentCardRequest): Promise<a2a.AgentCard> {
    const { call } = this.#viewer;
    const stored = await this.#parts.intake.agents.all(call.tenant);
    const seen = tenant ? [agentNamed(tenant, call, stored)] : agentsSeenBy(call, stored);
    const roots = seen.map(({ definition }) => definition).filter(({ root }) => root);
    if (tenant && roots.length === 0) {
      throw new CuebusError("not_found", "AGENT_NOT_FOUND", `No task can start with the agent ${tenant}.`);
    }
    return cardOf(this.#addresses, tenant, roots);
  }

  async sendMessage(request: a2a.SendMessageRequest): Promise<a2a.Task> {
    const historyLength = historyLengthOf(request.configuration);
    const id = await deliver(this.#parts, this.#viewer.call, request);
    for (;;) {
      const { task, ours } = await this.#snapshot(id, historyLength);
      if (request.configuration?.returnImmediately || !isUnderWay(ours.status)) return task;
      await untilAtRest(this.#viewer, ours);
    }
  }

  async *sendMessageStream(request: a2a.SendMessageRequest): AsyncGenerator<a2a.StreamResponse, void, undefined> {
    const historyLength = historyLengthOf(request.configuration);
    const id = await deliver(this.#parts, this.#viewer.call, request);
    const { task, ours } = await this.#snapshot(id, historyLength);
    yield { payload: { $case: "task", value: task } };
    if (isUnderWay(ours.status)) yield* updatesAfter(this.#viewer, ours);
  }

  async *resubscribe({ id }: a2a.SubscribeToTaskRequest): AsyncGenerator<a2a.StreamResponse, void, undefined> {
    const open = await this.#open(id);
    if (open.view.status.outcome) throw finished();
    const { task, ours } = await snapshotOf(this.#viewer, open);
    yield { payload: { $case: "task", value: task } };
    yield* updatesAfter(this.#viewer, ours);
  }

  async getTask(request: a2a.GetTaskRequest): Promise<a2a.Task> {
    return (await this.#snapshot(request.id, historyLengthOf(request))).task;
  }

  async listTasks(request: a2a.ListTasksRequest): Promise<a2a.ListTasksResponse> {
    return listTasks(this.#viewer, this.#parts.catalog, { ...request, historyLength: historyLengthOf(request) });
  }

  async cancelTask({ id }: a2a.CancelTaskRequest): Promise<a2a.Task> {
    const { tasks, call } = this.#viewer;
    const key = await tasks.find(call, checked("id", TaskId, id));
    await tasks.tell(call, key, `cancel-${crypto.randomUUID()}`, { type: "cancel" }).catch((error) => {
      throw error.reason === "TASK_FINISHED"
        ? new CuebusError("conflict", "TASK_NOT_CANCELABLE", error.message)
        : error;
    });
    return (await this.#snapshot(id)).task;
  }

  createTaskPushNotificationConfig = refusePush;
  getTaskPushNotificationConfig = refusePush;
  listTaskPushNotificationConfigs = refusePush;
  deleteTaskPushNotificationConfig = refusePush;

  #open(id: string) {
    return this.#viewer.tasks.open(this.#viewer.call, checked("id", TaskId, id));
  }

  async #snapshot(id: string, historyLength?: number) {
    return snapshotOf(this.#viewer, await this.#open(id), { historyLength });
  }
}

const refusePush = (): Promise<never> => Promise.reject(noPush());
