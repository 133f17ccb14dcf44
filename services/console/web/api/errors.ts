export class ApiError extends Error {
  /** A gRPC code in lower case, such as "not_found". */
  readonly code: string;
  readonly reason: string;

  constructor(code: string, message: string, reason = "") {
    super(message);
    this.code = code;
    this.reason = reason;
  }
}

/** Thrown by a form's `onSubmit`, it takes the person to the field of that name. */
export class FieldError extends Error {
  readonly field: string;

  constructor(field: string, message: string) {
    super(message);
    this.field = field;
  }
}

export const unreachable = (): ApiError => new ApiError("unavailable", "The gateway cannot be reached.");

/** Whether the same call may succeed if it is only made again. */
export const mayPass = (error: unknown): boolean =>
  error instanceof ApiError && (error.code === "unavailable" || error.reason === "RATE_LIMITED");

/** With these, the call may have been carried out all the same. */
const UNSURE = ["unavailable", "unknown", "internal", "deadline_exceeded", "canceled"];

/** Whether the service has said no, which is more than not having said yes. */
export const isRefusal = (error: unknown): boolean => error instanceof ApiError && !UNSURE.includes(error.code);

/** For `catch`, where it is no fault that the thing is not there. */
export function unlessGone(error: unknown): undefined {
  if (!(error instanceof ApiError && error.code === "not_found")) throw error;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The gateway's error body. Anything else came from a proxy in front of it. */
export function errorFrom(body: string, status: number): ApiError {
  try {
    const { code, message, details } = JSON.parse(body);
    if (typeof code === "string") return new ApiError(code, String(message ?? code), details?.[0]?.debug?.reason);
  } catch {
    // Not JSON.
  }
  return status >= 502 ? unreachable() : new ApiError("unknown", `The server answered with status ${status}.`);
}
