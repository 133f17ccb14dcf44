// An error as a caller learns of it, whichever way it called.
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { CuebusError, type FailureKind } from "@cuebus/system";
import { status } from "@grpc/grpc-js";
import { MAX_REQUEST_BYTES } from "./limits.ts";

export const ERROR_DOMAIN = "cuebus";
export const ERROR_INFO = "google.rpc.ErrorInfo";

/** It travels in trailers, percent-encoded and once more in base64, and clients take 8 kB of those. */
const MAX_MESSAGE_BYTES = 1_500;

const CODES: Record<FailureKind, status> = {
  invalid: status.INVALID_ARGUMENT,
  not_found: status.NOT_FOUND,
  conflict: status.FAILED_PRECONDITION,
  misconfigured: status.FAILED_PRECONDITION,
  unauthenticated: status.UNAUTHENTICATED,
  forbidden: status.PERMISSION_DENIED,
  too_large: status.RESOURCE_EXHAUSTED,
  exhausted: status.RESOURCE_EXHAUSTED,
  unavailable: status.UNAVAILABLE,
};

/** The reasons whose code is not that of their kind. */
const OWN_CODES: Partial<Record<string, status>> = {
  // To an actor a full store is a reason to wait. A client that took it so would retry in vain.
  STORE_FULL: status.RESOURCE_EXHAUSTED,
  // Both protocols prescribe these.
  UNSUPPORTED_ENCODING: status.UNIMPLEMENTED,
  DEADLINE_EXCEEDED: status.DEADLINE_EXCEEDED,
};

export const malformed = (cause: string): CuebusError =>
  new CuebusError("invalid", "MALFORMED_REQUEST", `The request cannot be read: ${cause}.`);

export const requestTooLarge = (): CuebusError =>
  new CuebusError("too_large", "TOO_LARGE", `A request may take at most ${MAX_REQUEST_BYTES} bytes.`);

export const unsupportedEncoding = (known: string[]): CuebusError =>
  new CuebusError("invalid", "UNSUPPORTED_ENCODING", `A request can be compressed only with ${known.join(" or ")}.`);

export const deadlineExceeded = (): CuebusError =>
  new CuebusError("unavailable", "DEADLINE_EXCEEDED", "The time that the caller gave this call has run out.");

export class RateLimitedError extends CuebusError {
  readonly retryAfterSeconds: number;

  constructor(perMinute: number, waitMs: number) {
    const seconds = Math.ceil(waitMs / 1_000);
    super("exhausted", "RATE_LIMITED", `The tenant may make ${perMinute} calls a minute. Try again in ${seconds} s.`);
    this.retryAfterSeconds = seconds;
  }
}

export interface Failure {
  code: status;
  reason: string;
  message: string;
  /** As gRPC trailers or HTTP headers. */
  headers: Record<string, string>;
}

/** What is not a CuebusError is a fault of ours, whose details are for the log alone. */
export function failureOf(error: unknown): Failure {
  if (!(error instanceof CuebusError)) {
    const message = "The gateway failed. Its log has the cause.";
    return { code: status.INTERNAL, reason: "INTERNAL", message, headers: { "cuebus-reason": "INTERNAL" } };
  }
  const { kind, reason } = error;
  return {
    code: OWN_CODES[reason] ?? CODES[kind],
    reason,
    message: Buffer.from(error.message).toString("utf8", 0, MAX_MESSAGE_BYTES),
    headers: {
      "cuebus-reason": reason,
      ...(error instanceof RateLimitedError && { "retry-after": String(error.retryAfterSeconds) }),
    },
  };
}

const text = (writer: BinaryWriter, field: number, value: string): BinaryWriter =>
  writer.tag(field, WireType.LengthDelimited).string(value);

export function encodeErrorInfo({ reason }: Failure): Uint8Array {
  return text(text(new BinaryWriter(), 1, reason), 2, ERROR_DOMAIN).finish();
}

/** A google.rpc.Status with the ErrorInfo as its one detail. */
export function encodeStatus(failure: Failure): Uint8Array {
  const detail = text(new BinaryWriter(), 1, `type.googleapis.com/${ERROR_INFO}`)
    .tag(2, WireType.LengthDelimited)
    .bytes(encodeErrorInfo(failure));
  return text(new BinaryWriter().tag(1, WireType.Varint).int32(failure.code), 2, failure.message)
    .tag(3, WireType.LengthDelimited)
    .bytes(detail.finish())
    .finish();
}
