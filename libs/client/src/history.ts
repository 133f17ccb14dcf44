import { type Message, Role } from "./api.ts";
import { ClientError } from "./errors.ts";
import type { Init } from "./service.ts";

/** In the form in which chat APIs have it. */
export interface ChatMessage {
  role: "user" | "assistant";
  content: string | readonly { type: "text"; text: string }[];
}

const ROLES = new Map([
  ["user", Role.ROLE_USER],
  ["assistant", Role.ROLE_AGENT],
]);

/** A log often comes from a file or a database, so nothing is taken on trust. */
export function historyOf(history: readonly ChatMessage[] = []): Init<Message>[] {
  if (!Array.isArray(history)) throw new ClientError("The history must be a list of messages.");
  return history.map((message: Partial<ChatMessage> | null, index) => {
    const refuse = (fault: string): ClientError => new ClientError(`Message ${index + 1} of the history ${fault}`);
    const role = ROLES.get(message?.role ?? "");
    if (!role) throw refuse('needs the role "user" or "assistant". A system message belongs in the instructions.');
    const { content } = message ?? {};
    const texts = Array.isArray(content) ? content.map((part) => part?.text) : [content];
    if (!texts.every((text) => typeof text === "string")) throw refuse("needs text as its content, and nothing else.");
    return { role, parts: texts.map((value) => ({ content: { $case: "text" as const, value } })) };
  });
}
