// A document is read by `doc2text`, a command like any other, under the sandbox's limits and with no way out. It leaves
// the text in a file, which is then paged as any text is.
import type { CallResult } from "@cuebus/protocol";
import type { Ending, SandboxTools, Verdict } from "./places.ts";

/** The caller cannot ask for more, and may be waiting behind other documents. */
const SECONDS = 300;

/** The utility itself, whatever a task has put before it on the PATH. */
const SCRIPT = 'exec "$DOC2TEXT" --for-page "$@"';

export interface DocumentText {
  path: string;
  /** Where its pages, sheets, slides or headings begin. It and `context` are whole lines, or empty. */
  outline: string;
  /** What a page that begins at this line lacks: its page or sheet, and the names of its columns. */
  context: string;
}

export async function textOfDocument(
  path: string,
  { line, commands }: { line: number; commands: boolean },
  sandbox: SandboxTools,
): Promise<DocumentText | CallResult> {
  const args = [path === "-" ? "./-" : path, String(line), commands ? "shell" : "none"];
  const result = await sandbox.run({ text: SCRIPT, args, seconds: SECONDS }, judge);
  if (result.isError) return result;
  const [file = "", outline = "", ...context] = result.text.split("\n");
  const whole = (text: string): string => text.trim() && `${text.trim()}\n`;
  return { path: file, outline: whole(outline), context: whole(context.join("\n")) };
}

function judge({ status, endedBy, failure, start }: Ending): Verdict {
  if (endedBy)
    return {
      isError: true,
      lastLine: `the document was not read: ${failure}. A part of it in a file of its own may be`,
    };
  return { isError: status !== 0, lastLine: start ? undefined : failure };
}
