// Some programs write for a terminal even into a pipe. Lines keep their numbers here, so that they match the stored file's.

// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences are what it looks for.
const CONTROL_SEQUENCE = /\x1b\[[0-?]*[ -/]*[@-~]/g;
/** A percentage, a rate, curl's clock, or a count such as (3/20). */
const PROGRESS = /\d ?%|\/s\b|\d:\d\d:\d\d|--:--|[([ ]\d+\/\d+[)\] ]/;
/** A table whose lines end in CR may hold those too. A bar has a comma only before a space, or in a number. */
const BETWEEN_CELLS = /[\t;]|,(?! |\d{3}\b)/;

const isProgress = (frame: string): boolean => PROGRESS.test(frame) && !BETWEEN_CELLS.test(frame);

/** The text without its colours, and with only the last state of each progress bar. */
export function asLastDrawn(text: string): string {
  return text.replace(CONTROL_SEQUENCE, "").split("\n").map(lastDrawn).join("\n");
}

function lastDrawn(line: string): string {
  const frames = line.split("\r").filter((frame) => frame.trim() !== "");
  if (frames.length < 2) return line;
  // What follows a bar on its line may be an error, and what stands before it a title.
  const kept = frames.filter((frame, index) => !isProgress(frame) || !isProgress(frames[index + 1] ?? ""));
  return kept.length < frames.length ? kept.join("\r") : line;
}
