// The YAML at the head of a Markdown file, read as leniently as other harnesses read it.
import type { Document } from "yaml";
import { headOf } from "./text.ts";

/** A key at the margin with a value on its line, and the indented lines that go on with that. */
const INLINE_ENTRY = /^([\w-]+):[ \t]+([^\s|>#].*(?:\n[ \t]+\S.*)*)/gm;
const NEVER_CLOSED = /^(\[[^\]]*|\{[^}]*|"[^"]*|'[^']*)$/;

export interface FrontMatterOptions {
  /** In `failsafe`, all values are text. */
  schema: "failsafe" | "core";
  /** The front matter must end within it. */
  maxKib: number;
  refuse(line: number, cause: string): Error;
}

export interface FrontMatterYaml {
  /** Its ranges are offsets in `source`. */
  document: Document;
  /** Its lines are the file's. */
  source: string;
  /** The line of the opening "---". */
  firstLine: number;
  /** The first line that was not YAML, and was read as plain text. */
  mendedLine: number | undefined;
  /** All that follows the closing "---". */
  body: string;
}

export const lineAt = (source: string, offset: number): number => source.slice(0, offset).split("\n").length;

export async function parseFrontMatter(text: string, options: FrontMatterOptions): Promise<FrontMatterYaml> {
  const { schema, maxKib, refuse } = options;
  const whole = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  // Text that is copied from a web page has no-break spaces, which YAML takes for letters.
  const lines = headOf(whole, maxKib * 1024)
    .replaceAll("\u00A0", " ")
    .split("\n");
  const start = lines.findIndex((line) => line.trim() !== "");
  if (lines[start]?.trim() !== "---") throw refuse(1, 'it must begin with "---", and then a name and a description');
  const end = lines.findIndex((line, index) => index > start && line.trimEnd() === "---");
  if (end < 0) throw refuse(start + 1, `no "---" closes the front matter within ${maxKib} KiB`);

  // Blank lines stand for what comes before, so that the parser's lines are the file's.
  const head = lines.slice(0, end).map((line, index) => (index > start ? line : ""));
  const { document, source, fault } = await parseLeniently(head.join("\n"), schema);
  if (!document) throw refuse(fault.line, `the front matter is not YAML: ${fault.text}`);
  const body = whole.slice(lines.slice(0, end + 1).join("\n").length + 1);
  return { document, source, firstLine: start + 1, mendedLine: fault?.line, body };
}

interface Fault {
  line: number;
  text: string;
}

/** With both, `fault` is what had to be mended. */
type Parsed = { source: string } & ({ document: Document; fault?: Fault } | { document?: undefined; fault: Fault });

/** Other harnesses take a value such as `Use when: …` for text, though YAML does not. */
async function parseLeniently(given: string, schema: FrontMatterOptions["schema"]): Promise<Parsed> {
  const { parseDocument } = await import("yaml");
  function parse(source: string): Parsed {
    const document = parseDocument(source, { schema, intAsBigInt: true, prettyErrors: false, logLevel: "error" });
    const [error] = document.errors;
    if (!error) return { source, document };
    const key = error.code === "DUPLICATE_KEY" && /^[\w-]{1,100}/.exec(source.slice(error.pos[0]))?.[0];
    const text = key
      ? `the key ${key} comes twice`
      : headOf(error.message, 100).replace(/^./, (first) => first.toLowerCase());
    return { source, fault: { line: lineAt(source, error.pos[0]), text } };
  }
  const strict = parse(given);
  if (strict.document) return strict;
  const quoted = given.replace(INLINE_ENTRY, (entry, key: string, value: string) =>
    NEVER_CLOSED.test(value) || parse(entry).document
      ? entry
      : `${key}: ${JSON.stringify(value)}${value.replace(/[^\n]/g, "")}`,
  );
  const lenient = parse(quoted);
  return lenient.document ? { ...lenient, fault: strict.fault } : lenient;
}
