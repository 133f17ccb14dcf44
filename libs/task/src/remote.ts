// The names of the actor that takes a piece of work to an A2A agent, and of the questions that it passes on.
import type { Outgoing } from "@cuebus/actors";
import type { RemoteMessage } from "@cuebus/protocol";

export const REMOTE_ROLE = "remote";
const PREFIX = `${REMOTE_ROLE}-`;

/** Its journal is its own, and no part of the task's view or events. */
export const isRemoteActor = (actor: string): boolean => actor.startsWith(PREFIX);

export const requestOfRemoteActor = (actor: string): string => actor.slice(PREFIX.length);

export const remoteQuestionId = (requestId: string, turn: number): string => `${requestId}-question${turn}`;

/** The work's request, if this is the id of its agent's question. */
export const workOfQuestion = (id: string): string | undefined => /^(.+)-question\d+$/.exec(id)?.[1];

export function toRemote(id: string, body: RemoteMessage): Outgoing {
  return { to: { role: REMOTE_ROLE, actor: PREFIX + body.requestId }, id, body };
}
