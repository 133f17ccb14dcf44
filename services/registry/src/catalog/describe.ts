// The jobs that spell out an operation's shapes, whose references can multiply the work without end.
import type { SkippedOperation } from "@cuebus/registry";
import type { Catalog, Operation } from "./catalog.ts";
import { exampleCall, operationHelp } from "./help.ts";

/** Unchecked: that would take most of the time, and a fault here costs only this job. */
const open = (json: Buffer): Catalog => JSON.parse(json.toString());

/** All take the stored catalogue. */
export function helpFor(json: Buffer, api: string, operation: Operation, depth?: number): string[] {
  return operationHelp(api, operation, open(json), depth);
}

export function skippedIn(json: Buffer): SkippedOperation[] {
  return open(json).skipped ?? [];
}

export function exampleFor(json: Buffer, api: string, operation: Operation): string {
  return exampleCall(api, operation, open(json).shapes);
}
