// Some programs write for a terminal even into a pipe. Lines keep their numbers here, so that they match the stored file's.

// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences are what it looks for.
const CONTROL_SEQUENCE = /\x1b\[[0-?]*[ -/]*[@-~]/g;
/** A percentage, a rate, curl's clock, or a count such as (3/20). A file whose lines end in CR has no need of these. */
const PROGRESS = /\d ?%|\/s\b|\d:\d\d:\d\d|--:--|[([ ]\d+\/\d+[)\] ]/;

/** The text without its colours, and with only the last state of each progress bar. */
export function asLastDrawn(text: string): string {
  return text.replace(CONTROL_SEQUENCE, "").split("\n").map(lastDrawn).join("\n");
}

function lastDrawn(line: string): string {
  const frames = line.split("\r").filter((frame) => frame.trim() !== "");
  if (frames.length < 2) return line;
  // What follows a bar on its line may be an error, and what stands before it a title.
  const kept = frames.filter((frame, index) => !PROGRESS.test(frame) || !PROGRESS.test(frames[index + 1] ?? ""));
  return kept.length < frames.length ? kept.join("\r") : line;
}
