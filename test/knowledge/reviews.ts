import { type ChatRequest, type Fault, textOf } from "../support/index.ts";

export interface ReviewInput {
  remembered: { id: string; text: string; accepted: boolean }[];
  conversation: { speaker: string; text: string }[];
}

/** What a request shows the reviewer. Undefined for any other request. */
export function reviewInputOf({ messages }: ChatRequest): ReviewInput | undefined {
  const [system = "", user = ""] = messages.map(textOf);
  return system.startsWith("You review") ? JSON.parse(user.split("\n")[0] ?? "") : undefined;
}

export function proposing(...memories: { text: string; quote: string; replaces?: string }[]): Fault {
  const complete = memories.map((memory) => ({ applies_when: "", replaces: "", ...memory }));
  return { reply: { content: JSON.stringify({ memories: complete }) } };
}
