// Our errors as A2A has them. Inside, A2A's own are CuebusErrors too, so that the gate takes none for a fault.
import { A2A_ERROR_CODE, A2A_ERROR_DOMAIN } from "@a2a-js/sdk/errors";
import { CuebusError } from "@cuebus/system";
import { status } from "@grpc/grpc-js";
import { detailsOf, type Failure, failureOf } from "../rpc/failure.ts";

/** By the reason that the specification gives each. */
const A2A_REASONS = [
  "TASK_NOT_FOUND",
  "TASK_NOT_CANCELABLE",
  "PUSH_NOTIFICATION_NOT_SUPPORTED",
  "UNSUPPORTED_OPERATION",
  "VERSION_NOT_SUPPORTED",
  "INVALID_PARAMS",
] as const;

/** JSON-RPC leaves this one to a server, and A2A does not take it. */
const OTHER_REFUSAL = -32_000;

/** Of the HTTP body. A2A's ContentTypeNotSupportedError is about a message's parts, of which every type is taken. */
export const WRONG_BODY_TYPE = "UNSUPPORTED_MEDIA_TYPE";

/** JSON-RPC's codes for what never became a call. */
const ENVELOPE_CODES: Partial<Record<string, number>> = {
  NOT_JSON: A2A_ERROR_CODE.PARSE_ERROR,
  NOT_JSON_RPC: A2A_ERROR_CODE.INVALID_REQUEST,
  NO_SUCH_METHOD: A2A_ERROR_CODE.METHOD_NOT_FOUND,
  [WRONG_BODY_TYPE]: A2A_ERROR_CODE.CONTENT_TYPE_NOT_SUPPORTED,
};

export const unsupported = (text: string): CuebusError => new CuebusError("conflict", "UNSUPPORTED_OPERATION", text);

export const noPush = (): CuebusError =>
  new CuebusError(
    "conflict",
    "PUSH_NOTIFICATION_NOT_SUPPORTED",
    "Nothing is pushed. Subscribe to the task, or poll it.",
  );

export const finished = (): CuebusError =>
  unsupported(
    "The task has ended. GetTask has its result, and a message with its contextId and no taskId follows it up.",
  );

export function a2aFailureOf(error: unknown): Failure {
  const failure = failureOf(error instanceof CuebusError && error.reason === "TASK_FINISHED" ? finished() : error);
  if (A2A_REASONS.some((reason) => reason === failure.reason)) return { ...failure, domain: A2A_ERROR_DOMAIN };
  if (failure.code === status.INVALID_ARGUMENT && failure.reason !== WRONG_BODY_TYPE)
    return { ...failure, reason: "INVALID_PARAMS", domain: A2A_ERROR_DOMAIN };
  if (failure.code !== status.UNAUTHENTICATED) return failure;
  return { ...failure, headers: { ...failure.headers, "www-authenticate": "Bearer" } };
}

export function detailsJson(failure: Failure): object[] {
  return detailsOf(failure).map(({ type, debug }) => ({ "@type": `type.googleapis.com/${type}`, ...debug }));
}

export function jsonRpcCodeOf({ code, reason, headers }: Failure): number {
  const own = A2A_REASONS.find((known) => known === reason);
  const other = code === status.INTERNAL || code === status.UNAVAILABLE ? A2A_ERROR_CODE.INTERNAL_ERROR : OTHER_REFUSAL;
  return ENVELOPE_CODES[headers["cuebus-reason"] ?? ""] ?? (own ? A2A_ERROR_CODE[own] : other);
}

/** The patch number does not count, and a client that names no version speaks 0.3. */
export function checkVersion(named: string | undefined): void {
  if (/^1\.0(\.\d+)?$/.test(named?.trim() ?? "")) return;
  const text = `Only A2A 1.0 is served. Send \`A2A-Version: 1.0\`${named ? "" : ": a call without it counts as 0.3"}.`;
  throw new CuebusError("conflict", "VERSION_NOT_SUPPORTED", text);
}
