// Files that a person names, read with errors that the person can act on.
import { createReadStream } from "node:fs";
import { getSystemErrorMessage } from "node:util";
import { CuebusError, messageOf } from "./errors.ts";
import { numberFrom, parseExactJson } from "./exact-json.ts";
import { readAll } from "./streams.ts";

/** Just under the gateway's limit on a request. */
const MAX_TEXT_MB = 30;

/** A UTF-8 text file, or standard input for "-", with no byte order mark and with LF line ends. */
export async function readTextFile(path: string): Promise<string> {
  const name = path === "-" ? "standard input" : path;
  const stream = path === "-" ? process.stdin : createReadStream(path);
  const tooLarge = (): Error => new Error(`it is larger than ${MAX_TEXT_MB} MB`);
  const bytes = await readAll(stream, MAX_TEXT_MB * 2 ** 20, tooLarge).catch((error) => {
    throw unreadable(name, error);
  });
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text.replace(/\r\n?/g, "\n");
  } catch {
    // Refused below.
  }
  throw unreadable(name, "it is not UTF-8 text. Save it as UTF-8");
}

/** JSON or YAML; null if it is empty. A fault is told without the text around it, which may hold a secret. */
export async function readDataFile(file: string): Promise<unknown> {
  const text = await readTextFile(file);
  if (!text.trim()) return null;
  // Read as YAML, a comment or a curly quote in JSON would become part of a key, and a schema would check less.
  const isJson = /\.json$/i.test(file) || (!/\.ya?ml$/i.test(file) && /^\s*\{/.test(text));
  return isJson ? parseJson(text, file) : parseYaml(text, file);
}

function parseJson(text: string, file: string): unknown {
  try {
    return parseExactJson(text);
  } catch (error) {
    const fault = messageOf(error).replace(/(, |^)(\.\.\.)?".*| (in JSON )?at position \d+/s, "");
    throw malformed(`${file} is not JSON${fault && `: ${fault}`}.`);
  }
}

async function parseYaml(text: string, file: string): Promise<unknown> {
  const { LineCounter, parse, YAMLError } = await import("yaml");
  const lineCounter = new LineCounter();
  try {
    const exact = (_key: unknown, value: unknown) => (typeof value === "bigint" ? numberFrom(String(value)) : value);
    return parse(text, exact, { intAsBigInt: true, lineCounter, prettyErrors: false, logLevel: "error" });
  } catch (error) {
    const line = error instanceof YAMLError ? `, line ${lineCounter.linePos(error.pos[0]).line}` : "";
    throw malformed(`${file}${line}: ${messageOf(error).replace(/: \S.*/s, "")}.`);
  }
}

export function unreadable(name: string, why: string | NodeJS.ErrnoException): CuebusError {
  const words = typeof why === "string" ? why : why.errno ? getSystemErrorMessage(why.errno) : why.message;
  return new CuebusError("invalid", "UNREADABLE_FILE", `Cannot read ${name}: ${words}.`);
}

const malformed = (message: string): CuebusError => new CuebusError("invalid", "MALFORMED_FILE", message);
