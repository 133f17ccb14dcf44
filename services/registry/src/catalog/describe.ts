// The jobs that spell out an operation's shapes, whose references can multiply the work without end.
import { z } from "zod";
import { type Operation, Shape } from "./catalog.ts";
import { exampleCall, operationHelp } from "./help.ts";

const Shapes = z.object({ shapes: z.record(z.string(), Shape) });

/** Both take the stored catalogue. */
export function helpFor(json: Buffer, api: string, operation: Operation, depth?: number): string[] {
  return operationHelp(api, operation, Shapes.parse(JSON.parse(json.toString())), depth);
}

export function exampleFor(json: Buffer, api: string, operation: Operation): string {
  return exampleCall(api, operation, Shapes.parse(JSON.parse(json.toString())).shapes);
}
