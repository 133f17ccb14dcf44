// What the functions that read and change one file share in asking the supervisor.
import type { CallResult } from "@cuebus/protocol";
import { z } from "zod";
import { expandHome } from "./arguments.ts";
import type { SandboxTools } from "./places.ts";

/** The supervisor advises a command only to an agent that can run one. */
export function fileRequest(op: string, path: string, { callable }: SandboxTools) {
  return { op, path: expandHome(path), commands: callable.includes("shell") };
}

export const Notes = z.array(z.string().transform((note) => note.toWellFormed())).max(10);

/** Each on a line of its own, and before the text, so that a status stays its last line. */
export function withNotes(result: CallResult, notes: string[]): CallResult {
  return { ...result, text: notes.map((note) => `[${note}]\n`).join("") + result.text };
}
