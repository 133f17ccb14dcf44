import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { getSystemErrorMessage } from "node:util";
import { CuebusError } from "@cuebus/system";
import { UsageError } from "./errors.ts";

/** Just under the gateway's limit on a request. */
const MAX_TEXT_MB = 30;

/** A UTF-8 text file, or standard input for "-", with no byte order mark and with LF line ends. */
export async function readTextFile(path: string): Promise<string> {
  const name = path === "-" ? "standard input" : path;
  const bytes = await readBytes(path === "-" ? process.stdin : createReadStream(path), name);
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text.replace(/\r\n?/g, "\n");
  } catch {
    // Refused below.
  }
  throw unreadable(name, "it is not UTF-8 text. Save it as UTF-8");
}

/** The words of a command line as one text. A lone "-" stands for standard input. */
export async function textArgument(words: string[], what = "text"): Promise<string> {
  const text = words.length === 1 && words[0] === "-" ? await readTextFile("-") : words.join(" ");
  if (!text.trim()) throw new UsageError(`The ${what} is empty.`);
  return text;
}

async function readBytes(stream: Readable, name: string): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  try {
    for await (const part of stream) {
      size += part.length;
      if (size > MAX_TEXT_MB * 2 ** 20) throw new Error(`it is larger than ${MAX_TEXT_MB} MB`);
      parts.push(part);
    }
  } catch (error) {
    throw unreadable(name, error as Error);
  }
  return Buffer.concat(parts);
}

export function unreadable(name: string, why: string | NodeJS.ErrnoException): CuebusError {
  const words = typeof why === "string" ? why : why.errno ? getSystemErrorMessage(why.errno) : why.message;
  return new CuebusError("invalid", "UNREADABLE_FILE", `Cannot read ${name}: ${words}.`);
}
