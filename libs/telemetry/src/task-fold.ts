import { type InputRequest, TaskEntry } from "@cuebus/protocol";
import type { Fact, Fold } from "./facts.ts";

export function foldTask(): Fold {
  let submittedAt = 0;
  let queued = true;
  const open = new Map<string, { requestId: string; requestKind: InputRequest["kind"]; start: number }>();

  return (value, { at }): Fact[] => {
    const entry = TaskEntry.safeParse(value).data;
    switch (entry?.type) {
      case "submitted":
        submittedAt = at;
        return [{ kind: "submission", start: at, end: at }];
      case "working":
        if (!queued) return [];
        queued = false;
        return [{ kind: "queue", start: submittedAt, end: at }];
      case "input_requested": {
        const { id, kind } = entry.request;
        if (!open.has(id)) open.set(id, { requestId: id, requestKind: kind, start: at });
        return [];
      }
      case "input_resolved": {
        const request = open.get(entry.requestId);
        open.delete(entry.requestId);
        return request ? [{ kind: "input", ...request, decision: entry.answer.decision, end: at }] : [];
      }
      case "ended":
        return [
          ...open.values().map((request): Fact => ({ kind: "input", ...request, end: at })),
          { kind: "task", outcome: entry.outcome, start: submittedAt, end: at },
        ];
      default:
        return [];
    }
  };
}
