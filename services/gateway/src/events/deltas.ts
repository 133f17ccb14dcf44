// Pieces of replies come by another way than events, and may overtake them. Here they take their place among them.
import { type Bus, Doorbell, type TaskKey } from "@cuebus/actors";
import { ReplyDelta } from "@cuebus/protocol";
import type * as api from "@cuebus/protocol/api";
import { replyId } from "./agent-events.ts";

/** What waits for one watcher, at most. Each piece counts for a little more than its text. */
const MAX_WAITING_CHARS = 256_000;
const PIECE_CHARS = 32;

/** Passes a reply's pieces on only between its `model_call_started` and its `model_call_finished`. */
export class DeltaQueue {
  #waiting: ReplyDelta[] = [];
  #chars = 0;
  /** For each agent: the step whose call the watcher has last seen start or finish. */
  readonly #seen = new Map<string, { step: number; isOpen: boolean }>();
  /** For each agent: a step that has lost a piece. Its text would read wrong if it went on. */
  readonly #broken = new Map<string, number>();

  add(delta: ReplyDelta): void {
    if (this.#broken.get(delta.agent) === delta.step) return;
    if (this.#chars + sizeOf(delta) > MAX_WAITING_CHARS) {
      this.#broken.set(delta.agent, delta.step);
      return;
    }
    this.#waiting.push(delta);
    this.#chars += sizeOf(delta);
  }

  note({ agent, kind }: api.Event): void {
    if (!agent || (kind?.$case !== "modelCallStarted" && kind?.$case !== "modelCallFinished")) return;
    if (kind.value.step > 0) {
      this.#seen.set(agent.id, { step: kind.value.step, isOpen: kind.$case === "modelCallStarted" });
    }
  }

  /** The pieces whose turn has come. Those whose turn has passed are dropped. */
  take(): api.Delta[] {
    const due = this.#waiting.filter(({ agent, step }) => {
      const seen = this.#seen.get(agent);
      return seen?.isOpen && seen.step === step;
    });
    this.#waiting = this.#waiting.filter(({ agent, step }) => step > (this.#seen.get(agent)?.step ?? 0));
    this.#chars = this.#waiting.reduce((chars, delta) => chars + sizeOf(delta), 0);
    return due.map(({ agent, step, number = 0, kind, text }) => ({
      agentId: agent,
      number,
      messageId: replyId(agent, step),
      content: { $case: kind, value: text },
    }));
  }
}

const sizeOf = ({ text }: ReplyDelta): number => text.length + PIECE_CHARS;

export async function* withDeltas(
  bus: Bus,
  key: TaskKey,
  source: AsyncIterable<api.Event>,
): AsyncGenerator<api.WatchTaskResponse> {
  const queue = new DeltaQueue();
  const doorbell = new Doorbell();
  const events = source[Symbol.asyncIterator]();
  const stopListening = bus.onAnnouncement(key, ReplyDelta, (delta) => {
    queue.add(delta);
    doorbell.ring();
  });
  try {
    for (;;) {
      const next = events.next();
      let hasCome = false;
      const arrive = (): void => {
        hasCome = true;
        doorbell.ring();
      };
      next.then(arrive, arrive);
      for (;;) {
        for (const value of queue.take()) yield { item: { $case: "delta", value } };
        if (hasCome) break;
        await doorbell.wait();
      }
      const { done, value } = await next;
      if (done) return;
      queue.note(value);
      yield { item: { $case: "event", value } };
    }
  } finally {
    stopListening();
    // Not awaited: a read that is under way ends only with the call's signal.
    events.return?.().catch(() => {});
  }
}
