// What passes between the pool and a runner's process.
import { CuebusError, type FailureKind, messageOf } from "../errors.ts";
import type { Cost } from "./job.ts";

/** How often the meter reports, and the descriptor that it writes its lines of JSON to. */
export const METER = { everyMs: 25, fd: 4 };

export interface Reading extends Cost {
  serial: number;
}

export interface Work {
  module: string;
  name: string;
  args: unknown[];
}

/** A copy of an error would lose its class. */
export type Outcome = { value: unknown } | { message: string; stack?: string; kind?: FailureKind; reason?: string };

/** `callbacks` are the indexes of the arguments that are functions. */
export type Order =
  ({ type: "run"; serial: number; callbacks: number[] } & Work) | { type: "answer"; id: number; outcome: Outcome };

export type Report =
  | { type: "begun" }
  | { type: "call"; id: number; index: number; args: unknown[] }
  | { type: "done"; outcome: Outcome; cpuMs: number; residentMb: number };

export function failureOf(error: unknown): Outcome {
  if (error instanceof CuebusError) return { message: error.message, kind: error.kind, reason: error.reason };
  return { message: messageOf(error), stack: error instanceof Error ? error.stack : undefined };
}

export function resultOf(outcome: Outcome): unknown {
  if ("value" in outcome) return outcome.value;
  const { message, stack, kind, reason } = outcome;
  throw kind && reason ? new CuebusError(kind, reason, message) : Object.assign(new Error(message), { stack });
}
