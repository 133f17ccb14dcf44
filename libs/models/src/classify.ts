// Providers disagree on statuses, codes and the shape of an error, so all three are read, and then the wording.
import type { IncomingHttpHeaders } from "node:http";
import { headOf } from "@cuebus/system";
import { ModelError, type ProviderErrorKind } from "./model-error.ts";
import type { Endpoint } from "./settings.ts";
import { anyOf } from "./wording.ts";

export interface Refusal {
  /** Absent for an error inside a stream. */
  status?: number;
  headers?: IncomingHttpHeaders;
  /** Parsed JSON, or text. */
  body: unknown;
}

const OVERFLOW = anyOf(
  /context_length_exceeded|exceed_context_size|model_context_window_exceeded|request_too_large/,
  /prompt is too long|input is too long|maximum (context|prompt) length|maximum model length/,
  /input token count.{0,40}exceeds|exceeds? (the )?(available |model's )?context (size|window|limit|length)/,
  /context size has been exceeded|longer than the model's context length|reduce the length of the messages/,
  /greater than the context length|context (length|window) (is |was )?exceed|exceeded (max )?context length|context (the )?overflow/,
  /exceeded model token limit|prompt token count of|max_prompt_tokens_exceeded|tokens_limit_reached|prompt.too.long/,
  /maximum allowed input length|range of input length|prompt exceeds max length|input tokens exceed|configured context size/,
  /\binputs\W+tokens \+|reduce the (input|prompt) length|request (payload|body) size exceeds/,
);
/** One request that is larger than a minute's allowance comes as a 429, and no wait would let it through. */
const ABOVE_ALLOWANCE = /request too large for/i;
const QUOTA = anyOf(
  /insufficient_quota|credit_balance_exhausted|spend_limit_(exceeded|reached)|usage_limit_exceeded/,
  /billing_error|billing_hard_limit|credit balance is too low|you have reached your specified/,
  /insufficient (balance|credits)|exceeded_current_quota|budget_exceeded|budget has been exceeded|exceededbudget/,
  /spending limit|key limit exceeded/,
);
/** Among rate limits: an allowance of nothing, and one that lasts a day or longer. */
const NO_ALLOWANCE = anyOf(
  /\blimit:? 0(?!\.?\d)|"(quotaValue|quota_limit_value)":"0"|(?<!\w)[\w-]{0,60}per[ _-]?(day|week|month)[\w-]{0,60}/,
  /(daily|weekly|monthly)( [\w-]+){0,2} (limit|quota|allowance)|usage limit/,
);
/** Named first, this is the limit that was met. What follows is the rest of the plan, or an offer of a better one. */
const SHORT_PERIOD = /(per[ _-]?|\d ?\/ ?)(sec|min)|\b[rt]p[ms]\b|concurren/i;
/** A day's allowance may be refilled bit by bit. A wait that is named, and no longer than this, is worth sitting out. */
const LONGEST_REFILL_MS = 15 * 60_000;
/** Groq, Ollama and llama-server answer with an error when they cannot parse what their model wrote. */
const MALFORMED = anyOf(
  /tool_use_failed|output_parse_failed|json_validate_failed|malformed_function_call/,
  /failed to call a function|tool call validation failed|error parsing tool call|failed to parse (tool call|input at pos)/,
);
const AUTH = /invalid_api_key|authentication_error|permission_error|api key not valid|valid api key/i;
const NO_WORKSPACE = /anthropic-workspace-id/i;
const RATE_LIMIT = /rate_limit|slow_down|resource_exhausted/i;
const POLICY = /content_filter|_policy|moderation/i;
const INVALID = /invalid_|not_found|image_|bad_?request|unsupported_|unknown_param/i;
/** llama-server answers 500 when its template refuses a history, which it will do every time. */
const TEMPLATE = /jinja|raise_exception|requires --|is not supported - hint|roles must alternate|unsupported param/i;

const WINDOW = anyOf(
  /"n_ctx":(\d+)|(?:context|prompt|model) length (?:is|of) (\d+)|context (?:length|size) \((\d+)/,
  /> (\d+) maximum|tokens allowed \(?(\d+)|context limit: \d+ \+ \d+ > (\d+)|limit (\d+), requested|limit of (\d+) tokens/,
  /n_ctx: (\d+)|context length of only (\d+)|token limit: (\d+)|count of \d+ exceeds the limit of (\d+)/,
  /with (\d+) maximum context|input length (?:of|should be \[1,) (\d+)|context size is (\d+)|max size: (\d+) tokens/,
  /while limit is (\d+)|must be <= (\d+)/,
);
/** In order of trust: a total that includes the reply's allowance comes last. */
const PROMPT_TOKENS = [
  /"n_prompt_tokens":(\d+)|(\d+) (?:in the messages|of text input|input tokens|tokens from the input)/i,
  /resulted in (\d+)|too long: (\d+)|(?:count|input|request) \((\d+)|context limit: (\d+)|\(length (\d+)/i,
  /prompt (?:contains|has) (\d+)|token count of (\d+)|n_keep: (\d+)|keep the first (\d+)|current length is (\d+)/i,
  /(?:requested(?::| about)?|request contains) (\d+)/i,
];

const SUMMARIES: Record<ProviderErrorKind, string> = {
  overflow: "found the prompt too long",
  rate_limit: "is limiting the rate of requests",
  outage: "failed",
  unreachable: "cannot be reached",
  quota: "says that the quota or credit is used up",
  auth: "refused the key",
  rejected: "rejected the request",
  malformed_reply: "could not read what its model wrote",
};

export function classify(endpoint: Endpoint, { status, headers = {}, body }: Refusal): ModelError {
  const { host, apiKey = "", keySetting, secrets = [] } = endpoint;
  const error = innermost(body);
  // A word that stands in for a key, such as "x", is no secret, and masking it would garble the message.
  const hidden = [apiKey, ...secrets].filter(({ length }) => length >= 8).sort((a, b) => b.length - a.length);
  const masked = (text: string) => hidden.reduce((rest, secret) => rest.replaceAll(secret, "[key]"), text);
  const oneLine = (text: string) => headOf(masked(text), 20_000).replace(/[\s\p{Cc}]+/gu, " ");
  const whole = oneLine(typeof body === "string" ? body : (JSON.stringify(body, withoutEchoes) ?? ""));
  const labels = `${error.code} ${error.type} ${error.status}`;
  const retryAfterMs = retryAfterOf(headers, whole);
  const kind = kindOf(
    status ?? statusIn(error.code) ?? statusIn(error.status_code),
    labels,
    whole,
    retryAfterMs ?? waitIn(whole),
  );

  // OpenRouter's own message says only that the upstream provider failed.
  const upstream = innermost(error.metadata).raw;
  const said = [error.message ?? error.detail, upstream].filter((part) => typeof part === "string").join(": ");
  const words = oneLine(said).trim() || whole;
  const hint =
    kind === "auth" && keySetting
      ? NO_WORKSPACE.test(whole)
        ? " Set ANTHROPIC_WORKSPACE_ID, or that header for a named provider."
        : ` Check ${keySetting}.`
      : status === 404
        ? " Check the model's name and the base URL."
        : "";
  // What makes it a quota may stand far down, and a line of progress shows only a message's start.
  const allowance = kind === "quota" ? (/\blimit: 0\b/.exec(whole) ?? NO_ALLOWANCE.exec(whole)) : undefined;
  const facts = [status && `HTTP ${status}`, allowance?.[0]].filter(Boolean).join(", ");
  const summary = `${host} ${SUMMARIES[kind]}${facts && ` (${headOf(facts, 100)})`}`;
  const message = `${words ? `${summary}: ${headOf(words, 500)}` : summary}`.replace(/(?<![.!?])$/, ".") + hint;
  const details = {
    words: typeof error.param === "string" ? `${words} (${oneLine(error.param)})` : words,
    retryAfterMs,
    notFound: status === 404,
    wasCutShort: kind === "malformed_reply",
  };
  if (kind !== "overflow") return new ModelError(kind, message, details);

  const plain = whole.replace(/(?<=\d),(?=\d{3}\b)/g, "");
  const promptTokens = PROMPT_TOKENS.map((pattern) => numberIn(plain, pattern)).find(Boolean);
  return new ModelError(kind, message, { ...details, window: numberIn(plain, WINDOW), promptTokens });
}

/** An error may repeat what the model or the user wrote, and their words say nothing of its kind. */
const withoutEchoes = (key: string, value: unknown) =>
  key === "failed_generation" || key === "input" ? undefined : value;

function kindOf(status: number | undefined, labels: string, whole: string, waitMs = Infinity): ProviderErrorKind {
  if (MALFORMED.test(whole)) return "malformed_reply";
  if (status === 402 || (QUOTA.test(whole) && (status !== 401 || /budget/i.test(whole)))) return "quota";
  if (status === 401 || NO_WORKSPACE.test(whole)) return "auth";
  if (status === 413 || ABOVE_ALLOWANCE.test(whole)) return "overflow";
  if (status === 429 || RATE_LIMIT.test(labels)) return isUsedUp(whole, waitMs) ? "quota" : "rate_limit";
  if (OVERFLOW.test(whole)) return "overflow";
  if (POLICY.test(labels) || TEMPLATE.test(whole)) return "rejected";
  if (status === 403 || AUTH.test(whole)) return "auth";
  if (status === undefined) return INVALID.test(labels) ? "rejected" : "outage";
  return status === 408 || status === 409 || (status >= 500 && status !== 501) ? "outage" : "rejected";
}

function isUsedUp(whole: string, waitMs: number): boolean {
  const at = whole.search(NO_ALLOWANCE);
  if (at < 0) return false;
  // Gemini lists every limit that was met, and names a wait of some seconds even where there is nothing to wait for.
  if (/\blimit:? 0(?!\.?\d)|retryDelay|quotaId|quota_limit_value/i.test(whole)) return true;
  return waitMs > LONGEST_REFILL_MS && !SHORT_PERIOD.test(whole.slice(0, at));
}

/** Errors come bare, under `error`, under two of them, or in an array. */
function innermost(body: unknown): Record<string, unknown> {
  if (Array.isArray(body)) return innermost(body[0]);
  if (typeof body === "string") return { message: body };
  if (typeof body !== "object" || body === null) return {};
  return "error" in body && body.error ? innermost(body.error) : { ...body };
}

const statusIn = (code: unknown) => (/^[45]\d\d$/.test(String(code)) ? Number(code) : undefined);

const numberIn = (text: string, pattern: RegExp) => Number(pattern.exec(text)?.slice(1).find(Boolean)) || undefined;

const UNIT_MS: Record<string, number> = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000 };

/** As in "Please try again in 7m12.5s", which is all that an error inside a stream has of it. */
function waitIn(words: string): number | undefined {
  const wait = /(?:again|retry) (?:in|after) ((?:[\d.]{1,12} ?(?:ms|s|m(?!o)|h)){1,3})/i
    .exec(words)?.[1]
    ?.toLowerCase();
  return wait
    ?.matchAll(/([\d.]+) ?(\D+)/g)
    .reduce((total, [, amount, unit = ""]) => total + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
}

function retryAfterOf(headers: IncomingHttpHeaders, body: string): number | undefined {
  const header = headers["retry-after"] || undefined;
  const waits = [
    Number(headers["retry-after-ms"] || undefined),
    Number(header) * 1000,
    Date.parse(header ?? "") - Date.now(),
    Number(/"retryDelay":"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.ceil(wait));
}
