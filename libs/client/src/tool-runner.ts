// Runs a task's calls of the caller's tools. It has a stream of its own, so nothing that the program does holds it up.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Answer, InputKind, type InputRequest, type Task, TaskServiceService, WatchTaskRequest } from "./api.ts";
import type { Connection } from "./connection.ts";
import { ApiError } from "./errors.ts";
import { isPassing } from "./retry.ts";
import type { Init } from "./service.ts";
import { hasEnded, type RunningTools, type TaskHandle } from "./task-handle.ts";
import { failure, runTool, type Tool } from "./tool.ts";

/** Of one task. Further calls wait their turn. */
const MAX_RUNNING = 32;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const PAUSE_MS = 1_000;
const TOO_LATE = new Set(["FAILED_PRECONDITION", "NOT_FOUND"]);
const NOT_THE_ANSWERS_FAULT = new Set(["UNAUTHENTICATED", "PERMISSION_DENIED"]);

export interface RunnerParts {
  connection: Connection;
  /** One without tools. */
  task: TaskHandle<unknown>;
  answer(request: { inputRequestId: string; requestId: string; answer: Init<Answer> }): Promise<unknown>;
  /** It has nothing left to do, or to remember. */
  onDone(): void;
}

export class ToolRunner implements RunningTools {
  readonly tools = new Map<string, Tool>();
  readonly #parts: RunnerParts;
  /** The open calls that it has taken up. They outlast a lost connection, so that none runs twice. */
  readonly #calls = new Map<string, AbortController>();
  readonly #waiting: (() => void)[] = [];
  #running = 0;
  #watch: AbortController | undefined;
  #failed = new AbortController();
  #listeners = 0;

  constructor(parts: RunnerParts) {
    this.#parts = parts;
  }

  /** Looks at the task afresh, or at a snapshot that has just been made. */
  start(snapshot?: Task): void {
    this.#watch?.abort();
    if (this.#failed.signal.aborted) this.#failed = new AbortController();
    const watch = new AbortController();
    this.#watch = watch;
    this.#follow(watch.signal, snapshot).then(
      () => watch.signal.aborted || this.stop(),
      (error) => watch.signal.aborted || this.#fail(error),
    );
  }

  listen(): { failed: AbortSignal; leave(): void } {
    if (this.#failed.signal.aborted) this.start();
    this.#listeners++;
    return { failed: this.#failed.signal, leave: () => void this.#listeners-- };
  }

  stop(): void {
    this.#watch?.abort();
    for (const id of this.#calls.keys()) this.#close(id);
    this.#parts.onDone();
  }

  #fail(error: unknown): void {
    this.#watch?.abort();
    this.#failed.abort(error);
    // Any other error is the program's own doing: it has closed the client.
    if (!(error instanceof ApiError) || error.code === "NOT_FOUND") this.stop();
    if (error instanceof ApiError && this.#listeners === 0)
      process.emitWarning(`The tools of task ${this.#parts.task.id} are no longer run: ${error.message}`);
  }

  async #follow(own: AbortSignal, snapshot: Task | undefined): Promise<void> {
    const { connection, task } = this.#parts;
    const { signal, retries } = await connection.begin({ signal: own });
    // After a break it goes by a new snapshot. The events that it missed would tell of calls that are over by now.
    for (let known = snapshot; ; known = undefined) {
      known ??= await task.get({ signal });
      if (hasEnded(known)) return;
      const open = known.status?.inputRequests ?? [];
      for (const id of this.#calls.keys()) if (!open.some((request) => request.id === id)) this.#close(id);
      for (const request of open) this.#takeUp(request);
      const watch = WatchTaskRequest.fromPartial({ taskId: task.id, afterCursor: known.lastCursor });
      try {
        for await (const { item } of connection.stream(TaskServiceService.watchTask, watch, signal)) {
          retries.reset();
          const kind = item?.$case === "event" ? item.value.kind : undefined;
          if (kind?.$case === "inputRequested" && kind.value.request) this.#takeUp(kind.value.request);
          if (kind?.$case === "inputResolved") this.#close(kind.value.inputRequestId);
        }
        return;
      } catch (error) {
        retries.reset();
        await retries.after(error);
      }
    }
  }

  #close(id: string): void {
    this.#calls.get(id)?.abort(new Error("The call's result is no longer wanted."));
    this.#calls.delete(id);
  }

  /** A call of a tool that it lacks is left to a process that has it. */
  #takeUp(request: InputRequest): void {
    const called = request.kind === InputKind.INPUT_KIND_TOOL && this.tools.get(request.toolCall?.name ?? "");
    if (!called || this.#calls.has(request.id)) return;
    const closed = new AbortController();
    this.#calls.set(request.id, closed);
    // For when the gateway is away at the deadline. It goes by the length of the wait, since clocks differ.
    const allowedMs = Number(request.deadline) - Number(request.createTime);
    const timer =
      allowedMs < LONGEST_TIMER_MS
        ? setTimeout(() => closed.abort(new Error("The call's deadline has passed.")), allowedMs).unref()
        : undefined;
    this.#serve(called, request, closed.signal)
      .catch((error) => closed.signal.aborted || this.#fail(error))
      .finally(() => clearTimeout(timer));
  }

  async #serve(called: Tool, request: InputRequest, signal: AbortSignal): Promise<void> {
    const { task } = this.#parts;
    const { id, toolCall: call, idempotencyKey, deadline = new Date() } = request;
    const json = call?.truncated
      ? await persistently(() => task.readText(`call:${call.id}`, { signal }), signal)
      : call?.arguments;
    const answer = await this.#inTurn(signal, (signal) =>
      runTool(called, json ?? "{}", { taskId: task.id, idempotencyKey, deadline, signal }),
    );
    try {
      await this.#deliver(id, answer, signal);
    } catch (error) {
      if (!(error instanceof ApiError) || NOT_THE_ANSWERS_FAULT.has(error.code)) throw error;
      await this.#deliver(id, failure(`It ran, but its result was refused: ${error.message}`), signal);
    }
  }

  async #deliver(inputRequestId: string, answer: Init<Answer>, signal: AbortSignal): Promise<void> {
    const request = { inputRequestId, answer, requestId: randomUUID() };
    await persistently(() => this.#parts.answer(request), signal).catch((error) => {
      if (!(error instanceof ApiError && TOO_LATE.has(error.code))) throw error;
    });
  }

  /** The work's own signal aborts only while it runs. If it does not heed that, it gives up its place all the same. */
  async #inTurn<Value>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    if (this.#running >= MAX_RUNNING) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    else this.#running++;
    const own = new AbortController();
    const stop = (): void => own.abort(signal.reason);
    signal.addEventListener("abort", stop);
    try {
      signal.throwIfAborted();
      return await new Promise((resolve, reject) => {
        own.signal.addEventListener("abort", () => reject(signal.reason));
        work(own.signal).then(resolve, reject);
      });
    } finally {
      signal.removeEventListener("abort", stop);
      const next = this.#waiting.shift();
      if (next) next();
      else this.#running--;
    }
  }
}

/** A result that is in hand is worth trying for as long as it is wanted. The pauses keep no process alive. */
async function persistently<Value>(attempt: () => Promise<Value>, signal: AbortSignal): Promise<Value> {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!isPassing(error)) throw error;
      await sleep(PAUSE_MS + error.retryAfterMs, undefined, { signal, ref: false });
    }
  }
}
