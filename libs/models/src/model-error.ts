/** `malformed_reply`: the server could not make a call, or JSON, of what its model wrote. */
export type ProviderErrorKind =
  "overflow" | "rate_limit" | "outage" | "unreachable" | "quota" | "auth" | "rejected" | "malformed_reply";
/** The last two are calls that we ended ourselves. */
export type ModelErrorKind = ProviderErrorKind | "reply_too_large" | "out_of_time";

export interface ModelErrorDetails {
  retryAfterMs?: number;
  window?: number;
  promptTokens?: number;
  timedOut?: boolean;
  notFound?: boolean;
  wasCutShort?: boolean;
  words?: string;
}

/** A failed attempt at a model call. Its message is for a person: it names the host and the cause, and never a key. */
export class ModelError extends Error {
  override readonly name = "ModelError";
  readonly kind: ModelErrorKind;
  /** The wait that the provider asked for. */
  readonly retryAfterMs?: number;
  /** For an overflow, the real window and the prompt's size, where the provider gave them. */
  readonly window?: number;
  readonly promptTokens?: number;
  /** The attempt ended because we gave up waiting. */
  readonly timedOut?: boolean;
  /** The server has no such model or path. */
  readonly notFound?: boolean;
  /** The provider had the request and did not refuse it, so it may bill the call. */
  readonly wasCutShort?: boolean;
  /** What the server said, with the fields that it named. */
  readonly words?: string;
  /** The optional fields of the request that it answers. */
  fields?: string[];

  constructor(kind: ModelErrorKind, message: string, details: ModelErrorDetails = {}) {
    super(message);
    this.kind = kind;
    this.retryAfterMs = details.retryAfterMs;
    this.window = details.window;
    this.promptTokens = details.promptTokens;
    this.timedOut = details.timedOut;
    this.notFound = details.notFound;
    this.wasCutShort = details.wasCutShort;
    this.words = details.words;
  }
}
