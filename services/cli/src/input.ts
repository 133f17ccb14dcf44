import { readTextFile } from "@cuebus/system";
import { UsageError } from "./errors.ts";

/** The words of a command line as one text. A lone "-" stands for standard input. */
export async function textArgument(words: string[], what = "text"): Promise<string> {
  const text = words.length === 1 && words[0] === "-" ? await readTextFile("-") : words.join(" ");
  if (!text.trim()) throw new UsageError(`The ${what} is empty.`);
  return text;
}
