import { CuebusError } from "@cuebus/system";

export const EXIT = { failed: 1, usage: 2, waiting: 3, interrupted: 130 } as const;

/** The command line cannot be right. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}

export const failure = (message: string): CuebusError => new CuebusError("unavailable", "COMMAND_FAILED", message);

const WRONG_USAGE = new Set(["BAD_SETTING", "MALFORMED_FILE"]);

export function exitStatusOf(error: unknown): number {
  const isRefusedArgument = error instanceof Error && "code" in error && error.code === "INVALID_ARGUMENT";
  const isWrong = error instanceof UsageError || (error instanceof CuebusError && WRONG_USAGE.has(error.reason));
  return isWrong || isRefusedArgument ? EXIT.usage : EXIT.failed;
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
