// Headers that the user adds to a provider's requests. No message here repeats a value, since most are secrets.
import { z } from "zod";

const NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const OURS = new Set(["host", "connection", "content-length", "content-type", "transfer-encoding", "accept-encoding"]);
/** Masking these would hide a product's name or a site's address wherever it is written. */
const PUBLIC = new Set(["user-agent", "http-referer", "x-title", "x-openrouter-title", "anthropic-beta"]);
export const SHORTEST_SECRET = 8;

/** A comma ends a pair only where another begins, because some values are lists. */
function pairsIn(text: string): [string, string | undefined][] {
  const pairs = text.split(/[\r\n]+|,(?=\s*[\w.-]+\s*=[^=])/).map((pair) => pair.trim().replace(/,$/, ""));
  return pairs.filter(Boolean).map((pair) => {
    const [, name = "", value] = /^([^=]*)=(.*)$/s.exec(pair) ?? [];
    return [name, value];
  });
}

/** `NAME=VALUE` pairs, with commas or line breaks between them, or a mapping. Names come out in lower case. */
export const ExtraHeaders = z
  .union([z.string(), z.record(z.string(), z.union([z.string(), z.int(), z.boolean()]))], "Give NAME=VALUE pairs")
  .transform((given, context) => {
    const headers = new Map<string, string>();
    for (const [written, value] of typeof given === "string" ? pairsIn(given) : Object.entries(given)) {
      const name = written.trim().toLowerCase();
      const text = String(value).trim();
      if (value === undefined || !NAME.test(name)) context.addIssue("Give NAME=VALUE pairs, with commas between them");
      else if (OURS.has(name)) context.addIssue(`The header ${name} cannot be set`);
      else if (/[^\t\x20-\x7e]/.test(text))
        context.addIssue(`The value of ${name} holds a character that no header can`);
      headers.set(name, text);
    }
    return Object.fromEntries(headers);
  });

/** Each value, and the token alone where a scheme such as `Bearer` comes first. A short word is no secret. */
export const secretsInHeaders = (headers: Record<string, string> = {}): string[] =>
  Object.entries(headers)
    .filter(([name]) => !PUBLIC.has(name))
    .flatMap(([, value]) => [...new Set([value, value.replace(/^\w+ +/, "")])])
    .filter((value) => value.length >= SHORTEST_SECRET);
