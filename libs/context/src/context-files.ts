// Names in `../context`. All agents of a task share the folder, so each name holds a call's id or an agent's.
import type { ContextFile } from "@cuebus/protocol";
import type { StepCall } from "./history.ts";

/** The file that holds a call's output. */
export const contextFileOf = (callId: string): string => `${callId}.txt`;

/** A file's path as the model and its commands see it. */
export const contextPathOf = (name: string): string => `../context/${name}`;

export const contextFile = (name: string, text: string): ContextFile => ({ name, text: text.toWellFormed() });

const CONTEXT_FILE = /^(?:(?:\.\/)*\.\.|\/task)\/context\/\w[\w.-]*$/;

/** Whether a path names one of these files, as a model would write it. Skills, which lie deeper and can change, do not. */
export const isInContext = (path: string): boolean => CONTEXT_FILE.test(path);

/** Copies of the images that a call's result still has. */
export function imageFilesOf({ id, result }: StepCall): ContextFile[] {
  return (result?.images ?? []).map(({ mediaType, base64 }, index) => ({
    name: `${id}${index > 0 ? `.${index + 1}` : ""}.${/^image\/([a-z]{1,8})$/.exec(mediaType)?.[1] ?? "image"}`,
    text: base64,
    encoding: "base64",
  }));
}
