import type { Step } from "@cuebus/actors";
import type { TaskEntry } from "@cuebus/protocol";

export type Decision = Pick<Step<TaskEntry>, "entries" | "send">;
export type Refusal = Omit<Extract<TaskEntry, { type: "refused" }>, "type" | "letterId">;

export function both(first: Decision, second: Decision): Decision {
  return {
    entries: [...(first.entries ?? []), ...(second.entries ?? [])],
    send: [...(first.send ?? []), ...(second.send ?? [])],
  };
}

/** For an answer that names no request though not just one is open, or one that never was. */
export function refuseUnknownRequest(requestId: string | undefined, open: string[]): Refusal {
  const ids = open.join(", ");
  if (requestId !== undefined) {
    const text = `There is no such request. ${ids ? `Open: ${ids}.` : "None is open."}`;
    return { kind: "not_found", reason: "REQUEST_NOT_FOUND", text };
  }
  if (open.length === 0) return { kind: "conflict", reason: "NO_OPEN_REQUEST", text: "No request is open." };
  return { kind: "invalid", reason: "SEVERAL_REQUESTS", text: `Several requests are open. Name one of: ${ids}.` };
}
