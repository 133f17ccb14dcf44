// Names in `../context`. All agents of a task share the folder, so each name holds a call's id or an agent's.
import type { ContextFile } from "@cuebus/protocol";

/** The file that holds a call's output. */
export const contextFileOf = (callId: string): string => `${callId}.txt`;

/** A file's path as the model and its commands see it. */
export const contextPathOf = (name: string): string => `../context/${name}`;

export const contextFile = (name: string, text: string): ContextFile => ({ name, text: text.toWellFormed() });
