// A server that cuts a prompt which is too long, and answers all the same, gives itself away only by its token counts.
// A false alarm would cramp a task for good, so a count is held against the least that any tokenizer makes of the text.
import type { ModelSpec, Prompt, PromptMessage, Usage } from "@cuebus/protocol";
import { type Counted, type History, isStep, type Part, setupOf } from "./history.ts";
import { boundsOf, estimateHistory, estimateText, scaleOf, sum } from "./tokens.ts";

export interface Cut {
  window: number;
  /** About what the whole prompt would have counted. */
  promptTokens: number;
  /** A sparing tokenizer, or chance, could have given that count too. */
  isInDoubt: boolean;
}

export const HOW_TO_RAISE_WINDOW = "To raise Ollama's window, start it with OLLAMA_CONTEXT_LENGTH=32768 or more.";

/** No window is smaller, so a lower count is a placeholder, or leaves out what was cached. */
const LEAST_WINDOW = 1_000;
/** A template may word a message differently once others follow it, and a gateway's servers may count a little differently. */
const SLACK = { tokens: 32, share: 0.02 };
/** A prompt may count this many times our estimate. */
const ESTIMATE_ERROR = 1.25;
/** After a step this large, a count is seldom a power of two by chance. */
const LARGE_STEP_TOKENS = 400;
/** Caches hold whole blocks, so this much of an old prompt may be counted as new. */
const BLOCK_TOKENS = 256;
/** After this many, a count that falls is this server's habit, and not worth a probe. */
const MOST_FALLS = 2;
/** The dialects of servers that cut, or that may stand before one. A maker's own API refuses instead. */
const MAY_CUT = new Set(["ollama", "lmstudio", "litellm"]);

const mayCut = ({ provider, dialect, isOnThisMachine }: ModelSpec): boolean =>
  provider !== "local" && (dialect ? MAY_CUT.has(dialect) : provider === "chat" || isOnThisMachine === true);

/** `prompt` is the history's own, or one that extends it, unless `isApart`. */
export function cutOf(history: History, prompt: Prompt, usage: Usage, isApart = false): Cut | undefined {
  const tokens = usage.inputTokens ?? 0;
  const { counted } = history;
  // Some gateways leave what was cached out of the count.
  const isPartial = (usage.cacheReadTokens ?? 0) > tokens;
  if (!mayCut(setupOf(history).model) || tokens < LEAST_WINDOW / 2 || isPartial) return undefined;
  const isRepeat = tokens === counted?.last;
  if (counted?.kind === "uncached" && !(isRepeat && fullWindowOf(tokens))) return undefined;
  const mark = isApart || (counted?.kind !== "varied" && isRepeat) ? undefined : counted?.highest;
  return mark ? cutSince(history, mark, tokens) : cutAlone(prompt, tokens, isRepeat);
}

/** With no earlier count to go by, only one that looks like a window is believed. */
function cutAlone({ functions, messages }: Prompt, tokens: number, isRepeat: boolean): Cut | undefined {
  const full = fullWindowOf(tokens);
  if (!full && (isRepeat || !isRound(tokens))) return undefined;
  const texts = [JSON.stringify(functions), ...messages.flatMap(textsOf)];
  const estimate = sum(texts, estimateText);
  if (leastTokens(texts) > tokens) return cutTo(full ?? tokens, estimate);
  return full && estimate * ESTIMATE_ERROR > tokens ? cutTo(full, estimate, !isRepeat) : undefined;
}

function cutSince(history: History, mark: NonNullable<Counted["highest"]>, tokens: number): Cut | undefined {
  const added = history.parts.slice(mark.parts).flatMap(({ messages }) => messages.flatMap(textsOf));
  const expected = mark.tokens + sum(added, estimateText) * scaleOf(history);
  // A tokenizer that has been more sparing than our estimate will be so again.
  const thrift = Math.min(1, mark.tokens / mark.estimate);
  const kept = mark.tokens - droppedReasoning(history.parts, mark.parts);
  const usual = sum(added, usualTokens) * thrift;
  const full = fullWindowOf(tokens);
  if (full && tokens < kept + usual * 0.6) return cutTo(full, expected);
  if (mark.tokens < LEAST_WINDOW || tokens < history.opening.estimate / 2) return undefined;
  if (!isRound(tokens) && isOnlyTheNew(history, tokens)) return undefined;

  const least = kept + leastTokens(added) * thrift;
  const isStuck = tokens === mark.tokens && tokens === history.counted?.last && usual > SLACK.tokens;
  const seen = Math.max(tokens, mark.tokens);
  // A server that drops whole messages stays short of its window, which is most often a power of two.
  const power = 2 ** Math.ceil(Math.log2(seen));
  const isPassed = power < Math.min(expected, boundsOf(history).window);
  const window = full ?? (isPassed && !isStuck && !isRound(tokens) ? power : seen);
  if (isStuck) return cutTo(window, expected);
  if (isBelow(tokens, least))
    return (history.counted?.falls ?? 0) < MOST_FALLS ? cutTo(window, expected, true) : undefined;

  const isAtBrim = tokens === power && (usual > LARGE_STEP_TOKENS || tokens < expected - SLACK.tokens / 2);
  const isShort = (isPassed || isRound(tokens)) && tokens < kept + usual * 0.95 - SLACK.tokens;
  return isAtBrim || isShort ? cutTo(window, expected, true) : undefined;
}

const isBelow = (tokens: number, least: number): boolean =>
  tokens < least - Math.max(SLACK.tokens, least * SLACK.share);

const cutTo = (window: number, tokens: number, isInDoubt = false): Cut => ({
  window,
  promptTokens: Math.max(window + 1, Math.ceil(tokens)),
  isInDoubt,
});

const PADDING_TOKENS = 64;
/** Every tokenizer makes one token of each word. */
const PADDING = " the".repeat(PADDING_TOKENS);

/** Servers drop the first messages, or those that follow the task. */
const oldestOf = ({ messages }: Prompt): PromptMessage[] =>
  ["user", "tool"].flatMap((wanted) => messages.find(({ role }) => role === wanted) ?? []);

/** Settles a doubt: words that are added to the oldest messages all raise the count only if the whole prompt is read. */
export function probeOf(prompt: Prompt): Prompt {
  const oldest = oldestOf(prompt);
  const padded = (message: PromptMessage) => ({ ...message, text: `${PADDING}\n${message.text}` });
  return {
    ...prompt,
    messages: prompt.messages.map((message) => (oldest.includes(message) ? padded(message) : message)),
  };
}

export function wasReadWhole(prompt: Prompt, { inputTokens: before = 0 }: Usage, probe: Usage): boolean {
  return (probe.inputTokens ?? Infinity) - before > (oldestOf(prompt).length - 0.5) * PADDING_TOKENS;
}

/** Takes note of the count of a prompt that was not cut, which is the history as it stands. */
export function noteCount(history: History, tokens: number): void {
  const { counted } = history;
  const estimate = estimateHistory(history);
  // No tokenizer makes that much of so little text.
  const isPlausible = tokens <= estimate * 3;
  const before = counted?.highest;
  const hasFallen =
    before !== undefined && isBelow(tokens, before.tokens - droppedReasoning(history.parts, before.parts));
  const isMark = isPlausible && (hasFallen || tokens >= (before?.tokens ?? 0));
  const highest = isMark ? { tokens, estimate, parts: history.parts.length } : before;
  const falls = (counted?.falls ?? 0) + Number(hasFallen);
  history.counted = { kind: kindOf(history, tokens), last: tokens, lastEstimate: estimate, falls, highest };
}

function kindOf(history: History, tokens: number): Counted["kind"] {
  const { counted } = history;
  if (!counted || (counted.kind === "constant" && tokens === counted.last)) return "constant";
  return counted.kind === "uncached" || (counted.highest && isOnlyTheNew(history, tokens)) ? "uncached" : "varied";
}

/** Whether a count is about what was added since the last request. A cut prompt would have its opening besides. */
function isOnlyTheNew(history: History, tokens: number): boolean {
  const { last = 0, lastEstimate = 0 } = history.counted ?? {};
  const added = estimateHistory(history) - lastEstimate;
  if (setupOf(history).model.dialect === "ollama" || tokens >= last + added * 0.6) return false;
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

const usualTokens = (text: string): number => text.length / 4;

function leastTokens(texts: string[]): number {
  return sum(texts, (text) => {
    const pieces = text.matchAll(PIECE).reduce((count) => count + 1, 0);
    return Math.min(pieces * 0.9, usualTokens(text) * 0.8);
  });
}
