// One turn with a remote agent: sends a message unless the agent has it, and follows the task until it asks or ends.
import { setTimeout as sleep } from "node:timers/promises";
import { type Message, Role, SendMessageConfiguration, type StreamResponse } from "@a2a-js/sdk";
import { CuebusError } from "@cuebus/system";
import { type Connection, causeOf, MAX_EVENT_BYTES } from "./connection.ts";
import {
  fateOfMessage,
  isLasting,
  isRefusedCredential,
  isUnknownTask,
  isUnsupported,
  protocolErrorIn,
} from "./failures.ts";
import { applyEvent, markOf, noTask, phaseOf, type RemoteTask, wordsIn } from "./remote-task.ts";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 10_000;
/** A2A lets an agent take a repeated message for a new one, so repeats are few. */
const MAX_DOUBTFUL_SENDS = 3;
/** After so long, an agent that still shows the question that was answered is taken to ask it again. */
const STALE_MS = 30_000;
/** For a person who has changed the key on the agent's side to add the new one. */
const ROTATION_MS = 120_000;

export interface Turn {
  /** The task, if an earlier turn or an earlier replica has begun it. */
  known?: { id: string; contextId: string } | undefined;
  /** Absent if the agent is known to have it. `gone` aborts once it has been sent, or could not be. */
  message?: ((gone: AbortSignal) => Promise<Message>) | undefined;
  /** The mark of the question that this turn answers. */
  answers?: string | undefined;
  connection(): Promise<Connection>;
  /** The agent has the message. Nothing goes on before this has resolved. */
  onSent(task: RemoteTask): Promise<void>;
  onProgress(mark: string, text: string): Promise<void>;
  /** Begin nothing more. */
  stopping: AbortSignal;
  /** Give up even a message that is on its way, whose task could then be neither followed nor canceled. */
  signal: AbortSignal;
}

export class Follow {
  readonly task: RemoteTask;
  readonly #turn: Turn;
  #isSent: boolean;
  #answered: { mark: string; until: number } | undefined;
  #streams = true;
  #doubtfulSends = 0;
  #pauseMs = FIRST_PAUSE_MS;
  #lastMark: string | undefined;
  #streamFault = "";
  #troubleSince: number | undefined;

  constructor(turn: Turn) {
    this.#turn = turn;
    this.task = { ...noTask(), ...turn.known };
    this.#isSent = !turn.message;
    this.#answered = turn.answers === undefined ? undefined : { mark: turn.answers, until: Date.now() + STALE_MS };
  }

  /** Resolves when the task asks or has ended. Throws what cannot be waited out. */
  async run(): Promise<void> {
    for (;;) {
      this.#turn.stopping.throwIfAborted();
      const gone = new AbortController();
      try {
        const connection = await this.#turn.connection();
        if (this.task.id) await this.#look(connection);
        if (!this.#isSent) await this.#send(connection, gone);
        else if (!this.#isSettled && this.#streams && connection.streams) await this.#listen(connection);
        if (this.#isSettled) return await this.#findLastWords(connection);
      } catch (error) {
        this.#turn.stopping.throwIfAborted();
        await this.#bear(error);
      } finally {
        gone.abort();
      }
      await sleep(this.#pauseMs, undefined, { signal: this.#turn.stopping });
      this.#pauseMs = Math.min(this.#pauseMs * 1.5, LONGEST_PAUSE_MS);
    }
  }

  get #isSettled(): boolean {
    return this.#isSent && phaseOf(this.task) !== "working" && !this.#showsAnswered;
  }

  get #showsAnswered(): boolean {
    return this.#answered?.mark === markOf(this.task.status) && (!this.#isSent || Date.now() < this.#answered.until);
  }

  async #look({ client }: Connection): Promise<void> {
    const value = await client.getTask(
      { tenant: "", id: this.task.id, historyLength: 0 },
      { signal: this.#turn.stopping },
    );
    if (!value.status) throw lasting("It has the message, but what it gives as its task has no status.");
    applyEvent(this.task, { payload: { $case: "task", value } });
    // It has moved on from the question, so it has had the answer or needs none.
    if (!this.#isSent && !this.#showsAnswered) await this.#noteSent();
    await this.#report();
  }

  async #send({ client, streams }: Connection, gone: AbortController): Promise<void> {
    const message = await this.#turn.message?.(AbortSignal.any([gone.signal, this.#turn.stopping]));
    const size = (message?.parts ?? []).reduce((sum, { content }) => sum + (content?.value.length ?? 0), 0);
    // An agent may echo the message in its first event, which would then be too large to read.
    const isStreamed = streams && this.#streams && this.#doubtfulSends === 0 && size < MAX_EVENT_BYTES / 2;
    const configuration = SendMessageConfiguration.fromJSON({ historyLength: 0, returnImmediately: !isStreamed });
    const request = { tenant: "", message, configuration, metadata: message?.metadata };
    const { stopping } = this.#turn;
    stopping.throwIfAborted();
    const left = new AbortController();
    const leave = (): void => void (this.#isSent && left.abort());
    stopping.addEventListener("abort", leave);
    const options = { signal: AbortSignal.any([this.#turn.signal, left.signal]) };
    try {
      const events = isStreamed
        ? client.sendMessageStream(request, options)
        : [eventOf(await client.sendMessage(request, options))];
      for await (const event of events) {
        gone.abort();
        applyEvent(this.task, event, !this.#isSent);
        if (!this.#isSent && (this.task.id || phaseOf(this.task) === "completed")) await this.#noteSent();
        await this.#report();
        if (this.#isSettled || stopping.aborted) return;
      }
      if (!this.#isSent) throw new Error("Its reply named no task.");
    } catch (error) {
      if (this.#isSent) this.#streamFault = protocolErrorIn(error) ? causeOf(error) : "";
      else if (isStreamed && isUnsupported(error)) this.#streams = false;
      else throw this.#afterFailedSend(error);
    } finally {
      stopping.removeEventListener("abort", leave);
      left.abort();
    }
  }

  #afterFailedSend(error: unknown): unknown {
    const fate = fateOfMessage(error);
    if (fate === "refused")
      return error instanceof CuebusError ? error : lasting(`The message failed: ${causeOf(error)}`);
    // The task of an answer can be asked whether the answer has come.
    if (fate === "silent" && !this.task.id) {
      return lasting("It took the message, and named no task within the registry's timeout. It may still be at work.");
    }
    if (fate === "unsent" || ++this.#doubtfulSends < MAX_DOUBTFUL_SENDS) return error;
    return lasting(`It may have got the message, but gave no reply in ${MAX_DOUBTFUL_SENDS} tries: ${causeOf(error)}`);
  }

  /** Only for progress, and to hear of the end at once. What a stream has missed, the next look brings. */
  async #listen({ client }: Connection): Promise<void> {
    const left = new AbortController();
    const [signal, began] = [AbortSignal.any([this.#turn.stopping, left.signal]), Date.now()];
    try {
      for await (const event of client.resubscribeTask({ tenant: "", id: this.task.id }, { signal })) {
        if (event.payload?.$case === "artifactUpdate") continue;
        applyEvent(this.task, event);
        await this.#report();
        if (this.#isSettled || this.#showsAnswered) break;
      }
    } catch {
      // Looking again tells whether the agent is away, or the task has just ended.
    } finally {
      left.abort();
    }
    if (Date.now() - began > LONGEST_PAUSE_MS) this.#pauseMs = FIRST_PAUSE_MS;
    if (this.#isSettled) await this.#look(await this.#turn.connection());
  }

  /** Some agents put their answer only in the task's history. */
  async #findLastWords({ client }: Connection): Promise<void> {
    const { id, status, artifacts } = this.task;
    if (!id || !status || status.message?.parts.length || (artifacts.size > 0 && phaseOf(this.task) === "completed"))
      return;
    const whole = await client
      .getTask({ tenant: "", id, historyLength: 1 }, { signal: this.#turn.stopping })
      .catch((error) => {
        if (!isLasting(error)) throw error;
      });
    if (whole) applyEvent(this.task, { payload: { $case: "task", value: { ...whole, status } } });
    const last = whole?.history.at(-1);
    if (last?.role === Role.ROLE_AGENT) this.task.lastWords = last;
  }

  async #noteSent(): Promise<void> {
    await this.#turn.onSent(this.task);
    this.#isSent = true;
    this.#pauseMs = FIRST_PAUSE_MS;
    if (this.#answered) this.#answered.until = Date.now() + STALE_MS;
  }

  async #report(): Promise<void> {
    const mark = markOf(this.task.status);
    this.#troubleSince = undefined;
    if (!this.task.status || mark === this.#lastMark) return;
    this.#lastMark = mark;
    if (this.#isSent && mark !== this.#answered?.mark) this.#answered = undefined;
    const words = phaseOf(this.task) === "working" && wordsIn(this.task.status.message);
    if (words) await this.#turn.onProgress(mark, words);
  }

  async #bear(error: unknown): Promise<void> {
    if (isUnknownTask(error)) {
      const why = this.#streamFault ? `It last said: ${this.#streamFault}` : "It may have been restarted.";
      throw lasting(`It no longer knows the task, and may have done a part of it. ${why}`);
    }
    const now = Date.now();
    const mayBeRotated = this.task.id && isRefusedCredential(error) && now - (this.#troubleSince ?? now) < ROTATION_MS;
    if (isUnsupported(error)) throw lasting(`It has the message, but refuses to tell of its task: ${causeOf(error)}`);
    if (isLasting(error) && !mayBeRotated) throw error;
    if (!this.#troubleSince) await this.#turn.onProgress(`away-${now}`, `Trying again: ${causeOf(error)}`);
    this.#troubleSince ??= now;
  }
}

const lasting = (text: string): CuebusError => new CuebusError("conflict", "A2A_FAILED", text);

function eventOf(reply: Awaited<ReturnType<Connection["client"]["sendMessage"]>>): StreamResponse {
  return { payload: "messageId" in reply ? { $case: "message", value: reply } : { $case: "task", value: reply } };
}
