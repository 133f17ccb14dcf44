// What the example prints and asks. The desk's streamed words and the feed's lines share one terminal.
import { createInterface } from "node:readline";
import { styleText } from "node:util";
import type { api } from "@cuebus/client/source";

let isMidLine = false;

export function write(text: string): void {
  process.stdout.write(text);
  isMidLine = !text.endsWith("\n");
}

export function say(line: string): void {
  write(`${isMidLine ? "\n" : ""}${line}\n`);
}

export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) {
    say(`${question} Yes, since there is no terminal to ask at.`);
    return true;
  }
  say(`${question} [y/N]`);
  const lines = createInterface({ input: process.stdin });
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y/i.test(value);
}

/** Prints a line for an event that is worth one. */
export function describe({ agent, kind }: api.Event): void {
  const note = (text: string) => say(styleText("dim", `  [${agent?.role}] ${text}`));
  if (kind?.$case === "toolCallStarted") note(`${kind.value.toolCall?.name} ${kind.value.toolCall?.arguments}`);
  if (kind?.$case === "agentProgressed") note(kind.value.text);
  if (kind?.$case === "agentStarted") kind.value.warnings.forEach(note);
}
