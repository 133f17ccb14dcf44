// One task of a conversation, from when it exists until it has ended.
import { ApiError, type CuebusClient, type TaskHandle, textOf } from "@cuebus/client/source";
import { Decision, type Event, Role, type Task } from "@cuebus/protocol/api";
import type { Cli } from "../cli.ts";
import { type FollowOptions, showEvents } from "../follow/follow.ts";

const isTooLate = (error: unknown): boolean => error instanceof ApiError && error.reason === "TASK_FINISHED";

export class Turn {
  readonly #cli: Cli;
  readonly #client: CuebusClient;
  readonly task: TaskHandle;
  /** What the person typed here, which is on the screen already. */
  readonly #typed: string[];
  /** Steering messages since the root agent last had a reply, after which it reads its mail. */
  #unread: string[] = [];
  #sending: Promise<unknown> = Promise.resolve();
  #isCanceled = false;
  /** A person has said no, and the root agent has not gone on since. If the task has failed, that is what ended it. */
  wasRefused = false;

  constructor(cli: Cli, client: CuebusClient, id: string, typed: string[]) {
    this.#cli = cli;
    this.#client = client;
    this.task = client.task(id);
    this.#typed = typed;
  }

  get unread(): string[] {
    return this.#unread;
  }

  /** Shows the task until it ends. */
  async follow(ask: NonNullable<FollowOptions["ask"]>): Promise<Task> {
    await this.#cli.carryOn(this.task.id);
    const options = { isNew: false, ask, allowCommand: "/allow", shows: (event: Event) => this.#sees(event) };
    await showEvents(this.#cli, this.#client, this.task.id, options).finally(() => this.#cli.out.screen.status(""));
    // Until then it is not known whether a last message is this turn's or the next one's.
    await this.#sending;
    return this.task.get();
  }

  /** False if the task had ended, or is about to. */
  async steer(text: string): Promise<boolean> {
    if (this.#isCanceled) return false;
    this.#typed.push(text);
    this.#unread.push(text);
    const sent = this.task.send(text);
    this.#sending = sent.catch(() => this.#unread.pop());
    try {
      await sent;
      return true;
    } catch (error) {
      if (isTooLate(error)) return false;
      throw error;
    }
  }

  /** False if the task had ended. */
  async allow(hosts: string[]): Promise<boolean> {
    try {
      await this.task.allowHosts(hosts);
      return true;
    } catch (error) {
      if (isTooLate(error)) return false;
      throw error;
    }
  }

  async cancel(): Promise<void> {
    this.#isCanceled = true;
    await this.task.cancel().catch((error) => {
      if (isTooLate(error)) return;
      this.#isCanceled = false;
      throw error;
    });
  }

  #sees({ kind, agent }: Event): boolean {
    if (kind?.$case === "inputResolved") this.wasRefused = kind.value.answer?.decision === Decision.DECISION_DENIED;
    if (agent?.parentId) return true;
    if (kind?.$case === "modelCallStarted") this.wasRefused = false;
    if (kind?.$case === "modelCallFinished" && kind.value.finishReason !== "error") this.#unread = [];
    if (kind?.$case !== "messageAdded" || kind.value.message?.role !== Role.ROLE_USER) return true;
    // An event holds only the start of a long text.
    const start = textOf(kind.value.message).trim();
    return !this.#typed.some((text) => text.trim().startsWith(start));
  }
}
