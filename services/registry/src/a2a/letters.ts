// The letters and the journal of the actor that takes one piece of work to a remote agent.
import type { Actor } from "@cuebus/actors";
import { ExternalAnswer, RemoteMessage } from "@cuebus/protocol";
import { z } from "zod";

/** `endpoint` is a digest of the agent's address, so that a task is never looked for at another. */
const Remote = z.object({ id: z.string(), contextId: z.string(), endpoint: z.string() });
export type Remote = z.infer<typeof Remote>;

/** A turn is one message of ours: 0 is the work itself, and each further one answers a question. */
const turn = z.int();

/** What a follower has found out. The actor journals it as it comes. */
const Report = z.discriminatedUnion("type", [
  z.object({ type: z.literal("sent"), turn, remote: Remote }),
  z.object({ type: z.literal("asked"), turn, mark: z.string(), text: z.string() }),
  /** `isOpen`: the agent still keeps the task. */
  z.object({ type: z.literal("ended"), turn, answer: ExternalAnswer, isOpen: z.boolean() }),
]);
export type Report = z.infer<typeof Report>;

export const Letter = z.union([
  RemoteMessage,
  Report,
  z.object({ type: z.literal("wake"), at: z.number().optional() }),
]);
export type Letter = z.infer<typeof Letter>;

export const Entry = z.discriminatedUnion("type", [
  ...Report.options,
  z.object({ type: z.literal("following"), replica: z.string() }),
  /** The timer that is on its way. With no time, it has come. */
  z.object({ type: z.literal("waking"), at: z.number().optional() }),
  z.object({ type: z.literal("canceling"), isDone: z.boolean() }),
]);
export type Entry = z.infer<typeof Entry>;

export interface State {
  turn: number;
  /** The agent has this turn's message. */
  isSent: boolean;
  remote: Remote | undefined;
  /** The question that this turn answers. */
  question: { mark: string; text: string } | undefined;
  hasEnded: boolean;
  /** The remote task needs no cancel. */
  isReleased: boolean;
  cancels: number;
  /** The replica that last took to following the task. */
  replica: string | undefined;
  wakeAt: number | undefined;
}

export type RemoteActor = Actor<State, Entry, Letter>;

export const initialState = (): State => ({
  turn: 0,
  isSent: false,
  remote: undefined,
  question: undefined,
  hasEnded: false,
  isReleased: false,
  cancels: 0,
  replica: undefined,
  wakeAt: undefined,
});

export function applyEntry(state: State, entry: Entry): void {
  switch (entry.type) {
    case "sent":
      Object.assign(state, { isSent: true, remote: entry.remote });
      break;
    case "asked":
      Object.assign(state, { turn: entry.turn + 1, isSent: false, question: { mark: entry.mark, text: entry.text } });
      break;
    case "ended":
      Object.assign(state, { hasEnded: true, isReleased: !entry.isOpen });
      break;
    case "following":
      state.replica = entry.replica;
      break;
    case "waking":
      state.wakeAt = entry.at;
      break;
    case "canceling":
      Object.assign(state, { cancels: state.cancels + 1, isReleased: entry.isDone });
      break;
  }
}
