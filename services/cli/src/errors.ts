import { CuebusError } from "@cuebus/system";

export const EXIT = { failed: 1, usage: 2, waiting: 3, interrupted: 130 } as const;

/** The command line, or a setting, cannot be right. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}

export const failure = (message: string): CuebusError => new CuebusError("unavailable", "COMMAND_FAILED", message);

/** By name, so that the libraries that throw them need not be loaded. */
const EXPLAINED = new Set(["UsageError", "CuebusError", "SetupError", "ApiError", "TaskError", "ClientError"]);

/** What to tell a person. Only a fault of our own, which no message explains, comes with its stack. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return EXPLAINED.has(error.name) || "syscall" in error ? error.message : (error.stack ?? error.message);
}

export function exitStatusOf(error: unknown): number {
  const isRefusedArgument = error instanceof Error && "code" in error && error.code === "INVALID_ARGUMENT";
  return error instanceof UsageError || isRefusedArgument ? EXIT.usage : EXIT.failed;
}

/** Why a command was stopped from outside, by a signal or by the end of its reader. */
export class Interrupt extends Error {
  override readonly name = "Interrupt";
  readonly status: number;

  constructor(status: number) {
    super("Interrupted.");
    this.status = status;
  }
}
