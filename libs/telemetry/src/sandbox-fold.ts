import { SandboxEntry } from "@cuebus/workspace";
import { z } from "zod";
import type { Fact, Fold } from "./facts.ts";

/** Passes over the lists of changed files, which can be long. */
const Wanted = z
  .looseObject({ type: z.enum(["started", "finished", "outside"]) })
  .transform((entry) => SandboxEntry.safeParse(entry).data);

export function foldSandbox(): Fold {
  const startedAt = new Map<string, number>();

  return (value, { at, sequence, index }): Fact[] => {
    const entry = Wanted.safeParse(value).data;
    switch (entry?.type) {
      case "started":
        startedAt.set(entry.callId, at);
        return [];
      case "finished": {
        const start = startedAt.get(entry.callId);
        startedAt.delete(entry.callId);
        return start === undefined ? [] : [{ kind: "sandbox_call", callId: entry.callId, start, end: at }];
      }
      case "outside":
        return [{ kind: "outside", serial: `${sequence}.${index}`, call: entry.call, start: at, end: at }];
      default:
        return [];
    }
  };
}
