/** What a caller can do about a failure. The gateway maps each kind to a gRPC status. */
export type FailureKind =
  | "invalid"
  | "not_found"
  | "conflict"
  | "unauthenticated"
  | "forbidden"
  | "too_large"
  | "exhausted"
  | "unavailable"
  | "misconfigured";

/** A failure that a person can act on. Its message names the cause, and is shown without a stack trace. */
export class CuebusError extends Error {
  override readonly name = "CuebusError";
  readonly kind: FailureKind;
  /** A stable upper-case name for programs, such as `TASK_FINISHED`. */
  readonly reason: string;

  constructor(kind: FailureKind, reason: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
    this.reason = reason;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** By name, so that the libraries that throw them need not be loaded. */
const EXPLAINED = new Set(["UsageError", "CuebusError", "SetupError", "ApiError", "TaskError", "ClientError"]);

/** What to tell a person. Only a fault of our own, which no message explains, comes with its stack. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return EXPLAINED.has(error.name) || "syscall" in error ? error.message : (error.stack ?? error.message);
}
