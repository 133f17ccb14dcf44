// What a failed call of a remote agent means for the work.
import {
  A2AError,
  RequestMalformedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import { CuebusError, messageOf } from "@cuebus/system";
import { NotA2aError } from "./connection.ts";

/** The SDK has no class for a reply that came, and that it cannot read. */
const UNREADABLE = /^(Invalid response|JSON-RPC response ID mismatch|HTTP error .{0,60}Status: 4)/;
const SILENCES = ["UND_ERR_HEADERS_TIMEOUT", "UND_ERR_BODY_TIMEOUT"];

/** `unsent`: the agent did not get the message. `unknown`: it may have. `silent`: it has, and said nothing in time. */
export function fateOfMessage(error: unknown): "unsent" | "unknown" | "silent" | "refused" {
  if (error instanceof CuebusError && error.kind !== "unavailable") return "refused";
  if (error instanceof CuebusError) return error.reason === "UNREACHABLE" ? "unsent" : "unknown";
  if (protocolErrorIn(error) || error instanceof NotA2aError) return "refused";
  if (UNREADABLE.test(messageOf(error))) return "refused";
  return isSilence(error) ? "silent" : "unknown";
}

const isSilence = (error: unknown): boolean =>
  error instanceof Error && "code" in error && SILENCES.includes(String(error.code));

export const isRefusedCredential = (error: unknown): boolean =>
  error instanceof CuebusError && error.kind === "unauthenticated";

export const isUnknownTask = (error: unknown): boolean => protocolErrorIn(error) instanceof TaskNotFoundError;

export const isNotCancelable = (error: unknown): boolean => protocolErrorIn(error) instanceof TaskNotCancelableError;

/** The agent lacks the method, whatever its card says. */
export function isUnsupported(error: unknown): boolean {
  const found = protocolErrorIn(error);
  return found instanceof UnsupportedOperationError || found instanceof RequestMalformedError;
}

/** Whether asking after a task is no use, now or later. A server that restarts may answer anything else. */
export function isLasting(error: unknown): boolean {
  return (error instanceof CuebusError && error.kind !== "unavailable") || isUnknownTask(error) || isUnsupported(error);
}

/** The SDK wraps one that came in a stream. */
export function protocolErrorIn(error: unknown): Error | undefined {
  const all: unknown[] = [error, (error as Error | undefined)?.cause];
  return all.find((one): one is Error => one instanceof A2AError);
}
