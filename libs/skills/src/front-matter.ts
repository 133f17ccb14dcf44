// The head of a SKILL.md. Skills that were written for other harnesses load, with a warning where they bend the specification.
import { isUtf8 } from "node:buffer";
import { CuebusError, headOf, normalized } from "@cuebus/system";
import type { Document } from "yaml";

/** The specification's own validator takes both. */
export const SKILL_FILES = ["SKILL.md", "skill.md"];
/** Only so much of the file is looked at. */
export const MAX_HEAD_BYTES = 16 * 1024;
const MAX_NAME_CHARS = 64;
const MAX_DESCRIPTION_CHARS = 1_024;
const NAME_RULE = `must be at most ${MAX_NAME_CHARS} lower-case letters and digits, with single hyphens between them`;

/** A key at the margin with a value on its line, and the indented lines that go on with that. */
const INLINE_ENTRY = /^([\w-]+):[ \t]+([^\s|>#].*(?:\n[ \t]+\S.*)*)/gm;
const NEVER_CLOSED = /^(\[[^\]]*|\{[^}]*|"[^"]*|'[^']*)$/;

export interface FrontMatter {
  name: string;
  /** On one line. */
  description: string;
  /** It is offered only to a task that names it. */
  onRequest: boolean;
  warnings: string[];
}

export interface SkillPlace {
  /** As messages name it. */
  file: string;
  /** The name of its folder, if it has one. */
  folder: string;
  /** Whether the name becomes that of a folder, and so must follow the rule. */
  needsSoundName: boolean;
}

export const badSkill = (text: string): CuebusError => new CuebusError("invalid", "BAD_SKILL", text);

/** Throws a CuebusError that names the file, the line and the cause. */
export async function readFrontMatter(bytes: Uint8Array, place: SkillPlace): Promise<FrontMatter> {
  const { file, folder, needsSoundName } = place;
  const at = (line: number, text: string): string => `${file}, line ${line}: ${text}.`;
  const head = Buffer.from(bytes.subarray(0, MAX_HEAD_BYTES));
  // Text that is copied from a web page has no-break spaces, which YAML takes for letters.
  const lines = new TextDecoder()
    .decode(head)
    .replaceAll("\u00A0", " ")
    .split(/\r\n?|\n/);
  if (head.subarray(0, 4).includes(0)) throw badSkill(at(1, "it is not UTF-8 text. Save it as UTF-8"));
  const start = lines.findIndex((line) => line.trim() !== "");
  if (lines[start]?.trim() !== "---")
    throw badSkill(at(1, 'it must begin with "---", and then a name and a description'));
  const end = lines.findIndex((line, index) => index > start && line.trimEnd() === "---");
  if (end < 0) throw badSkill(at(start + 1, `no "---" closes the front matter within ${MAX_HEAD_BYTES / 1024} KiB`));

  // Blank lines stand for what comes before, so that the parser's lines are the file's.
  const source = lines.slice(0, end).map((line, index) => (index > start ? line : ""));
  const lineOf = (key: string): number => source.findIndex((line) => line.startsWith(`${key}:`)) + 1 || start + 1;
  const { document, fault } = await parseLeniently(source.join("\n"));
  if (!document) throw badSkill(at(fault.line, `the front matter is not YAML: ${fault.text}`));
  const warnings = fault ? [at(fault.line, "this is not YAML, so it was read as plain text. Put it in quotes")] : [];
  function textOf(key: string): string {
    const value = document?.get(key) ?? "";
    if (typeof value !== "string") throw badSkill(at(lineOf(key), `the ${key} must be text. Put it in quotes`));
    return value
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim()
      .toWellFormed();
  }

  const [name, description] = [normalized(textOf("name"), "NFKC"), textOf("description")];
  if (!description) throw badSkill(at(lineOf("description"), "the description is missing"));
  const named = `the name ${JSON.stringify(headOf(name, 100))}`;
  if (!isSoundName(name)) {
    const text = at(lineOf("name"), name ? `${named} ${NAME_RULE}` : "the name is missing");
    if (needsSoundName) throw badSkill(text);
    warnings.push(text);
  } else if (folder && name !== normalized(folder, "NFKC")) {
    warnings.push(at(lineOf("name"), `${named} is not that of its folder`));
  }
  const characters = [...description];
  if (characters.length > MAX_DESCRIPTION_CHARS) {
    const text = `the description has ${characters.length} characters, and only the first ${MAX_DESCRIPTION_CHARS} are used`;
    warnings.push(at(lineOf("description"), text));
  }
  const garbled = isUtf8(head) ? -1 : source.findIndex((line) => line.includes("\uFFFD"));
  if (garbled >= 0) warnings.push(at(garbled + 1, "some characters are lost, as it is not UTF-8. Save it as UTF-8"));
  return {
    name: headOf(name || folder, 2 * MAX_NAME_CHARS),
    description: characters.slice(0, MAX_DESCRIPTION_CHARS).join(""),
    onRequest: /^true$/i.test(String(document.get("disable-model-invocation"))),
    warnings,
  };
}

export interface Head extends SkillPlace {
  bytes: Uint8Array;
}

/** For each, its front matter, or why it cannot be loaded. */
export function readAll(heads: Head[]): Promise<(FrontMatter | string)[]> {
  return Array.fromAsync(heads, (head) =>
    readFrontMatter(head.bytes, head).catch((error) =>
      error instanceof CuebusError ? error.message : Promise.reject(error),
    ),
  );
}

const isSoundName = (name: string): boolean =>
  [...name].length <= MAX_NAME_CHARS && /^[\p{L}\p{N}]+(-[\p{L}\p{N}]+)*$/u.test(name) && name === name.toLowerCase();

interface Fault {
  line: number;
  text: string;
}

/** With both, `fault` is what had to be mended. */
type Parsed = { document: Document; fault?: Fault } | { document?: undefined; fault: Fault };

/** Other harnesses take a value such as `Use when: …` for text, though YAML does not. */
async function parseLeniently(source: string): Promise<Parsed> {
  const { parseDocument } = await import("yaml");
  function parse(text: string): Parsed {
    // All values are text in this schema, so that a skill may be called 2048.
    const document = parseDocument(text, { schema: "failsafe", prettyErrors: false, logLevel: "error" });
    const [error] = document.errors;
    if (!error) return { document };
    const line = text.slice(0, error.pos[0]).split("\n").length;
    return { fault: { line, text: headOf(error.message, 100).replace(/^./, (first) => first.toLowerCase()) } };
  }
  const strict = parse(source);
  if (strict.document) return strict;
  const quoted = source.replace(INLINE_ENTRY, (entry, key: string, value: string) =>
    NEVER_CLOSED.test(value) || parse(entry).document
      ? entry
      : `${key}: ${JSON.stringify(value)}${value.replace(/[^\n]/g, "")}`,
  );
  const lenient = parse(quoted);
  return lenient.document ? { ...lenient, fault: strict.fault } : lenient;
}
