// Providers disagree on statuses, codes and the shape of an error, so all three are read, and then the wording.
import type { IncomingHttpHeaders } from "node:http";
import { headOf } from "@cuebus/system";
import { ModelError, type ProviderErrorKind } from "./model-error.ts";
import type { Endpoint } from "./settings.ts";

export interface Refusal {
  /** Absent for an error inside a stream. */
  status?: number;
  headers?: IncomingHttpHeaders;
  /** Parsed JSON, or text. */
  body: unknown;
}

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map((pattern) => pattern.source).join("|"), "i");

const OVERFLOW = anyOf(
  /context_length_exceeded|exceed_context_size|model_context_window_exceeded|request_too_large/,
  /prompt is too long|input is too long|maximum (context|prompt) length|maximum model length/,
  /input token count.{0,40}exceeds|exceeds? (the )?(available |model's )?context (size|window|limit|length)/,
  /context size has been exceeded|longer than the model's context length|reduce the length of the messages/,
);
/** One request that is larger than a minute's allowance comes as a 429, and no wait would let it through. */
const ABOVE_ALLOWANCE = /request too large for/i;
const QUOTA = anyOf(
  /insufficient_quota|credit_balance_exhausted|spend_limit_(exceeded|reached)|usage_limit_exceeded/,
  /billing_error|billing_hard_limit|credit balance is too low|you have reached your specified/,
  /insufficient (balance|credits)/,
);
const AUTH = /invalid_api_key|authentication_error|permission_error|api key not valid|valid api key/i;
const RATE_LIMIT = /rate_limit|slow_down|resource_exhausted/i;
const POLICY = /content_filter|_policy|moderation/i;
const INVALID = /invalid_|not_found|image_/i;
/** llama-server answers 500 when its template refuses a history, which it will do every time. */
const TEMPLATE = /jinja|raise_exception|requires --|is not supported - hint/i;

const WINDOW = anyOf(
  /"n_ctx":(\d+)|(?:context|prompt|model) length (?:is|of) (\d+)|context (?:length|size) \((\d+)/,
  /> (\d+) maximum|tokens allowed \(?(\d+)|context limit: \d+ \+ \d+ > (\d+)|limit (\d+), requested|limit of (\d+) tokens/,
);
/** In order of trust: a total that includes the reply's allowance comes last. */
const PROMPT_TOKENS = [
  /"n_prompt_tokens":(\d+)|(\d+) (?:in the messages|of text input|input tokens|tokens from the input)/i,
  /resulted in (\d+)|too long: (\d+)|(?:count|input|request) \((\d+)|context limit: (\d+)|\(length (\d+)/i,
  /(?:requested(?: about)?|request contains) (\d+)/i,
];

const SUMMARIES: Record<ProviderErrorKind, string> = {
  overflow: "found the prompt too long",
  rate_limit: "is limiting the rate of requests",
  outage: "failed",
  unreachable: "cannot be reached",
  quota: "says that the quota or credit is used up",
  auth: "refused the key",
  rejected: "rejected the request",
};

export function classify({ host, apiKey, keySetting }: Endpoint, { status, headers = {}, body }: Refusal): ModelError {
  const error = innermost(body);
  const whole = headOf(typeof body === "string" ? body : (JSON.stringify(body) ?? ""), 20_000);
  const labels = `${error.code} ${error.type} ${error.status}`;
  const kind = kindOf(status ?? statusIn(error.code), labels, whole);

  // OpenRouter's own message says only that the upstream provider failed.
  const upstream = innermost(error.metadata).raw;
  const said = [error.message ?? error.detail, upstream].filter((part) => typeof part === "string").join(": ") || whole;
  // A word that stands in for a key, such as "x", is no secret, and masking it would garble the message.
  const masked = apiKey && apiKey.length >= 8 ? said.replaceAll(apiKey, "[key]") : said;
  const cause = headOf(masked.replace(/[\s\p{Cc}]+/gu, " ").trim(), 500);
  const hint =
    kind === "auth" && keySetting
      ? ` Check ${keySetting}.`
      : status === 404
        ? " Check the model's name and the base URL."
        : "";
  const summary = `${host} ${SUMMARIES[kind]}${status ? ` (HTTP ${status})` : ""}`;
  const message = `${cause ? `${summary}: ${cause}` : summary}`.replace(/(?<![.!?])$/, ".") + hint;
  if (kind !== "overflow")
    return new ModelError(kind, message, { retryAfterMs: retryAfterOf(headers, whole), notFound: status === 404 });

  const plain = whole.replace(/(?<=\d),(?=\d{3}\b)/g, "");
  const promptTokens = PROMPT_TOKENS.map((pattern) => numberIn(plain, pattern)).find(Boolean);
  return new ModelError(kind, message, { window: numberIn(plain, WINDOW), promptTokens });
}

function kindOf(status: number | undefined, labels: string, whole: string): ProviderErrorKind {
  if (status === 401) return "auth";
  if (status === 402 || QUOTA.test(whole)) return "quota";
  if (status === 413 || ABOVE_ALLOWANCE.test(whole)) return "overflow";
  if (status === 429 || RATE_LIMIT.test(labels)) return "rate_limit";
  if (OVERFLOW.test(whole)) return "overflow";
  if (POLICY.test(labels) || TEMPLATE.test(whole)) return "rejected";
  if (status === 403 || AUTH.test(whole)) return "auth";
  if (status === undefined) return INVALID.test(labels) ? "rejected" : "outage";
  return status === 408 || status === 409 || (status >= 500 && status !== 501) ? "outage" : "rejected";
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
