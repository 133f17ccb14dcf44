// The hunks of a patch to a text.
import { structuredPatch } from "diff";

/** A job, since finding them can take the square of the text's length. */
export function fewestChanges(old: string, now: string): string {
  const { hunks } = structuredPatch("", "", old, now, "", "", { context: 3 });
  return hunks
    .map((hunk) => `${header(hunk.oldStart, hunk.oldLines, hunk.newStart, hunk.newLines)}${hunk.lines.join("\n")}\n`)
    .join("");
}

export function allReplaced(old: string, now: string): string {
  const [removed, added] = [allLines("-", old), allLines("+", now)];
  return `${header(1, removed.count, 1, added.count)}${removed.text}${added.text}`;
}

function allLines(sign: string, text: string): { count: number; text: string } {
  if (text === "") return { count: 0, text };
  const body = text.endsWith("\n") ? text.slice(0, -1) : text;
  const signed = sign + body.replaceAll("\n", `\n${sign}`);
  const ending = body === text ? "\n\\ No newline at end of file\n" : "\n";
  return { count: signed.length - body.length, text: signed + ending };
}

/** A range of no lines is named by the line before it. */
function header(oldStart: number, oldLines: number, newStart: number, newLines: number): string {
  return `@@ -${oldLines ? oldStart : oldStart - 1},${oldLines} +${newLines ? newStart : newStart - 1},${newLines} @@\n`;
}
