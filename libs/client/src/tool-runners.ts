// A client has at most one runner for a task, however many handles it gives out, so it runs no call twice.
import type { Task, TaskServiceService } from "./api.ts";
import type { Connection } from "./connection.ts";
import type { Service } from "./service.ts";
import { TaskHandle } from "./task-handle.ts";
import { type GivenTool, isRunnable, type Tool } from "./tool.ts";
import { ToolRunner } from "./tool-runner.ts";

const REMEMBERED_TASKS = 10_000;

export class ToolRunners {
  readonly #connection: Connection;
  readonly #tasks: Service<TaskServiceService>;
  readonly #runners = new Map<string, ToolRunner>();
  /** Of the latest tasks, for their follow-ups. */
  readonly #given = new Map<string, readonly GivenTool[]>();

  constructor(connection: Connection, tasks: Service<TaskServiceService>) {
    this.#connection = connection;
    this.#tasks = tasks;
  }

  /** A follow-up that names no tools has the earlier task's. */
  forNewTask(task: Task, tools: readonly GivenTool[] = []): ToolRunner | undefined {
    return this.attach(task.id, tools.length > 0 ? tools : this.#given.get(task.continuedTaskId), task);
  }

  attach(taskId: string, given: readonly GivenTool[] = [], snapshot?: Task): ToolRunner | undefined {
    const tools: Tool[] = given.filter(isRunnable);
    if (tools.length === 0) return this.#runners.get(taskId);
    this.#given.set(taskId, tools);
    if (this.#given.size > REMEMBERED_TASKS) this.#given.delete(this.#given.keys().next().value ?? "");
    const known = this.#runners.get(taskId);
    const runner = known ?? this.#create(taskId);
    for (const one of tools) runner.tools.set(one.name, one);
    // One that has been watching may know of later calls than the snapshot does.
    runner.start(known ? undefined : snapshot);
    return runner;
  }

  #create(taskId: string): ToolRunner {
    const runner: ToolRunner = new ToolRunner({
      connection: this.#connection,
      task: new TaskHandle(this.#tasks, taskId),
      answer: (request) => this.#tasks.answerRequest({ ...request, taskId }),
      onDone: () => this.#runners.get(taskId) === runner && this.#runners.delete(taskId),
    });
    this.#runners.set(taskId, runner);
    return runner;
  }
}
