import type { Service } from "@cuebus/client/source";
import { type Memory, type MemoryServiceService, MemoryState, type Review } from "@cuebus/protocol/api";
import { count, dollars, enumWord } from "../../display/figures.ts";

export type MemoryClient = Service<typeof MemoryServiceService>;

export const HOW_TO_DECIDE = "Decide with: cuebus memory accept ID [--text TEXT], or cuebus memory reject ID";

export const HOW_TO_REVIEW = "With no service, reviews run only for: cuebus memory list --pending";

/** Whole, since a person must see all that they accept. */
export function describeMemory(memory: Memory): string {
  const isPending = memory.state === MemoryState.MEMORY_STATE_PENDING;
  const quote = memory.quoteNotFound ? "CHECK THIS: it rests on words that you did not say" : "you said";
  const details = [
    memory.appliesWhen && `applies: ${memory.appliesWhen}`,
    memory.user && `for: ${memory.user}`,
    isPending && `${quote}: "${memory.quote}"`,
    ...memory.replaces.map(({ id, text }) => `replaces ${id}: ${text}`),
  ];
  const heading = `${memory.id}  ${enumWord(MemoryState, memory.state).padEnd("accepted".length)}  ${memory.text}`;
  return [heading, ...details.filter(Boolean)].join("\n    ");
}

export function describeCost({ model, usage = {} }: Review): string {
  const tokens = `tokens in ${count(usage.inputTokens)}, out ${count(usage.outputTokens)}`;
  return `${model} · ${tokens} · cost ${dollars(usage.costUsd)}`;
}
