// A server that cuts a prompt which is too long, and answers all the same, gives itself away only by its token counts.
// A false alarm would cramp a task for good, so a count is held against the least that any tokenizer makes of the text.
import type { ModelSpec, Prompt, PromptMessage, Usage } from "@cuebus/protocol";
import { type Counted, type History, isStep, type Part, setupOf } from "./history.ts";
import { boundsOf, estimateHistory, estimateText, scaleOf, sum } from "./tokens.ts";

export interface Cut {
  window: number;
  /** About what the whole prompt would have counted. */
  promptTokens: number;
}

export const HOW_TO_RAISE_WINDOW =
  "For Ollama, start its server with a larger window, such as OLLAMA_CONTEXT_LENGTH=32768.";

/** No window is smaller, so a lower count is a placeholder, or leaves out what was cached. */
const LEAST_WINDOW = 1_000;
/** A template may word a message differently once others follow it, and a gateway's servers may count a little differently. */
const SLACK = { tokens: 32, share: 0.02 };
/** Caches hold whole blocks, so this much of an old prompt may be counted as new. */
const BLOCK_TOKENS = 256;
/** The dialects of servers that cut, or that may stand before one. A maker's own API refuses instead. */
const MAY_CUT = new Set(["ollama", "lmstudio", "litellm"]);

const mayCut = ({ provider, dialect, isOnThisMachine }: ModelSpec): boolean =>
  provider !== "local" && (dialect ? MAY_CUT.has(dialect) : provider === "chat" || isOnThisMachine === true);

/** `prompt` is the history's own, or one that extends it, unless `isApart`. */
export function cutOf(history: History, prompt: Prompt, usage: Usage, isApart = false): Cut | undefined {
  const tokens = usage.inputTokens ?? 0;
  const { counted } = history;
  if (!mayCut(setupOf(history).model) || tokens < LEAST_WINDOW * 0.5) return undefined;
  const texts = [JSON.stringify(prompt.functions), ...prompt.messages.flatMap(textsOf)];
  const mark = isApart ? undefined : counted?.highest;
  const isRepeat = tokens === counted?.last;
  const full = fullWindowOf(tokens);
  if (counted?.kind === "uncached" && !(isRepeat && full)) return undefined;

  // With no earlier count to go by, only one that looks like a window is believed.
  if (!mark || (counted?.kind !== "varied" && isRepeat)) {
    if (!full && (isRepeat || !isRound(tokens))) return undefined;
    const estimate = sum(texts, estimateText);
    const isCut = full ? estimate * (isRepeat ? 1.25 : 0.9) > tokens : leastTokens(texts) > tokens;
    return isCut ? cutTo(full ?? tokens, estimate) : undefined;
  }

  const added = history.parts.slice(mark.parts).flatMap(({ messages }) => messages.flatMap(textsOf));
  const growth = sum(added, estimateText);
  const expected = mark.tokens + growth * scaleOf(history);
  // A tokenizer that has been more sparing than our estimate will be so again.
  const thrift = Math.min(1, mark.tokens / mark.estimate);
  const kept = mark.tokens - droppedReasoning(history.parts, mark.parts);
  if (full && tokens < kept + growth * thrift * 0.85) return cutTo(full, expected);
  if (mark.tokens < LEAST_WINDOW || tokens < history.opening.estimate / 2) return undefined;
  const isStuck = isRepeat && tokens === mark.tokens && growth > SLACK.tokens;
  if (!isStuck && isOnlyTheNew(history, tokens)) return undefined;
  const least = kept + leastTokens(added) * thrift;
  if (!isStuck && tokens >= least - Math.max(SLACK.tokens, least * SLACK.share)) return undefined;

  // A server that drops whole messages stays short of its window, which is most often a power of two.
  const seen = Math.max(tokens, mark.tokens);
  const likely = 2 ** Math.ceil(Math.log2(seen));
  const isLikely = tokens < mark.tokens && likely < Math.min(expected, boundsOf(history).window);
  return cutTo(isLikely ? likely : seen, expected);
}

const cutTo = (window: number, tokens: number): Cut => ({
  window,
  promptTokens: Math.max(window + 1, Math.ceil(tokens)),
});

/** Takes note of the count of a prompt that was not cut, which is the history as it stands. */
export function noteCount(history: History, tokens: number): void {
  const { counted } = history;
  const estimate = estimateHistory(history);
  // No tokenizer makes that much of so little text.
  const isPlausible = tokens <= estimate * 3;
  const before = counted?.highest;
  const highest =
    isPlausible && tokens >= (before?.tokens ?? 0) ? { tokens, estimate, parts: history.parts.length } : before;
  history.counted = { kind: kindOf(history, tokens), last: tokens, lastEstimate: estimate, highest };
}

function kindOf(history: History, tokens: number): Counted["kind"] {
  const { counted } = history;
  if (!counted || (counted.kind === "constant" && tokens === counted.last)) return "constant";
  return counted.kind === "uncached" || (counted.highest && isOnlyTheNew(history, tokens)) ? "uncached" : "varied";
}

/** Whether a count is about what was added since the last request. A cut prompt would have its opening besides. */
function isOnlyTheNew(history: History, tokens: number): boolean {
  const added = estimateHistory(history) - (history.counted?.lastEstimate ?? 0);
  return tokens >= added * 0.6 && tokens < added + Math.max(BLOCK_TOKENS, history.opening.estimate / 2);
}

/** Ollama fills its window to the brim or, in later versions, keeps half of it and two or three tokens. */
function fullWindowOf(tokens: number): number | undefined {
  const power = 2 ** Math.round(Math.log2(tokens));
  if (power < LEAST_WINDOW || tokens < power - 1 || tokens > power + 3) return undefined;
  return tokens > power + 1 ? power * 2 : power;
}

const isRound = (tokens: number): boolean =>
  tokens >= 2 * LEAST_WINDOW && [1_000, 1_024].some((unit) => (tokens + 1) % unit <= 4);

/**
 * What the first `parts` parts may have lost since they were counted. Templates keep reasoning only in the last reply, or
 * only until the next user message.
 */
function droppedReasoning(all: Part[], parts: number): number {
  const steps = all.slice(0, parts).filter(isStep);
  const hasNewTurn = all.slice(parts).some((part) => !isStep(part) || part.calls.some(({ result }) => result?.images));
  return sum(hasNewTurn ? steps : steps.slice(-1), ({ native, reasoningTokens }) =>
    native === undefined ? 0 : Math.max(reasoningTokens, estimateText(JSON.stringify(native)) * 1.5),
  );
}

const textsOf = (message: PromptMessage): string[] =>
  message.role === "assistant" ? [message.text, ...message.calls.map((call) => call.arguments)] : [message.text];

/** About the pieces into which tokenizers split a text first, and which they never join. */
const PIECE = /[^\r\n\p{L}\p{N}]?[\p{L}\p{M}]{1,12}|\p{N}{1,3}|[^\s\p{L}\p{N}]{1,64}/gu;

function leastTokens(texts: string[]): number {
  return sum(texts, (text) => {
    const pieces = text.matchAll(PIECE).reduce((count) => count + 1, 0);
    return Math.min(pieces * 0.9, estimateText(text) * 0.8);
  });
}
