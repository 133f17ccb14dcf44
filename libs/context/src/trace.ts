// Fingerprints of requests, by which `explain` tells a change of ours from a miss of the provider's.
import { hash } from "node:crypto";
import type { Prompt, PromptMessage, PromptTrace } from "@cuebus/protocol";
import type { History } from "./history.ts";

/** Successive prompts share their message objects, so each is hashed once. */
const hashes = new WeakMap<PromptMessage, string>();

const fingerprint = (value: unknown): string => hash("sha256", JSON.stringify(value), "base64url").slice(0, 8);

export function traceOf({ sent }: History, prompt: Prompt): PromptTrace {
  const all = prompt.messages.map(hashOf);
  const firstNew = all.findIndex((value, index) => value !== sent?.hashes[index]);
  const shared = firstNew < 0 ? all.length : firstNew;
  const frame = fingerprint([prompt.functions, prompt.cacheKey, prompt.responseSchema]);
  return { frame, shared, added: all.slice(shared) };
}

export function applyTrace(history: History, trace: PromptTrace | undefined): void {
  const before = history.sent?.hashes ?? [];
  history.sent = trace && { frame: trace.frame, hashes: before.slice(0, trace.shared).concat(trace.added) };
}

function hashOf(message: PromptMessage): string {
  const known = hashes.get(message);
  if (known !== undefined) return known;
  const value = fingerprint(contentOf(message));
  hashes.set(message, value);
  return value;
}

/** What the provider reads: not the marks, which move at every step. */
function contentOf(message: PromptMessage): unknown[] {
  if (message.role === "tool") return [message.providerId, message.text, message.isError, message.images];
  if (message.role !== "assistant") return [message.role, message.text];
  const calls = message.calls.map((call) => [call.providerId, call.name, call.arguments]);
  const native = message.native !== undefined && [message.native, message.stale === true];
  return [message.text, calls, native, ...(message.reasoningRefused ? [true] : [])];
}
