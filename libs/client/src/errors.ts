import { type ServiceError, status } from "@grpc/grpc-js";
import type { Task } from "./api.ts";

export type StatusName = keyof typeof status;

/** A call that the gateway refused, or that did not reach it. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  /** The gRPC status, such as "NOT_FOUND". */
  readonly code: StatusName;
  /** The gateway's stable name for the cause, such as "TASK_FINISHED". Empty if the gateway did not answer. */
  readonly reason: string;
  /** How long the gateway asked us to wait, or zero. */
  readonly retryAfterMs: number;

  constructor(code: StatusName, reason: string, message: string, options?: { cause?: unknown; retryAfterMs?: number }) {
    super(message, options);
    this.code = code;
    this.reason = reason;
    this.retryAfterMs = options?.retryAfterMs ?? 0;
  }
}

/** A task that ended without a result, or with one that does not fit its schema. */
export class TaskError extends Error {
  override readonly name = "TaskError";
  readonly task: Task;

  constructor(task: Task, message: string) {
    super(message);
    this.task = task;
  }
}

/** A fault on this side: an option that cannot be right, or a file that cannot be read or saved. */
export class ClientError extends Error {
  override readonly name: string = "ClientError";
}

export interface Conflict {
  path: string;
  /** In words, such as "you deleted it, and the task changed it". */
  why: string;
}

/** The folder's changes and the task's cannot be merged. Nothing was written. */
export class ConflictError extends ClientError {
  override readonly name = "ConflictError";
  readonly conflicts: Conflict[];
  /** The `files` for a follow-up that is to settle them. None if the folder is no copy of what was sent. */
  readonly files: string[];

  constructor(conflicts: Conflict[], files: string[]) {
    super(
      `Nothing was written, because of conflicts. ${conflicts.map(({ path, why }) => `${path}: ${why}.`).join(" ")}`,
    );
    this.conflicts = conflicts;
    this.files = files;
  }
}

export function apiErrorOf(error: ServiceError, address: string): ApiError {
  const code = status[error.code] as StatusName;
  const reason = String(error.metadata.get("cuebus-reason")[0] ?? "");
  const retryAfterMs = 1000 * Number(error.metadata.get("retry-after")[0]) || 0;
  const isLost = !reason && (code === "UNAVAILABLE" || code === "CANCELLED" || error.details.includes("RST_STREAM"));
  if (!isLost) return new ApiError(code, reason, error.details, { cause: error, retryAfterMs });
  const why = error.details.replace(/^.*Last error: (Error: )?|\.? Resolution note:.*$/gs, "");
  return new ApiError("UNAVAILABLE", "", `Cannot reach the gateway at ${address}: ${why}`, { cause: error });
}
