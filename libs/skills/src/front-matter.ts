// The head of a SKILL.md. Skills that were written for other harnesses load, with a warning where they bend the specification.
import { isUtf8 } from "node:buffer";
import { CuebusError, headOf, normalized, parseFrontMatter } from "@cuebus/system";

/** The specification's own validator takes both. */
export const SKILL_FILES = ["SKILL.md", "skill.md"];
/** Only so much of the file is looked at. */
export const MAX_HEAD_BYTES = 16 * 1024;
const MAX_NAME_CHARS = 64;
const MAX_DESCRIPTION_CHARS = 1_024;
const NAME_RULE = `must be at most ${MAX_NAME_CHARS} lower-case letters and digits, with single hyphens between them`;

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
  if (head.subarray(0, 4).includes(0)) throw badSkill(at(1, "it is not UTF-8 text. Save it as UTF-8"));
  const { document, source, firstLine, mendedLine } = await parseFrontMatter(head.toString(), {
    // All values are text, so that a skill may be called 2048.
    schema: "failsafe",
    maxKib: MAX_HEAD_BYTES / 1024,
    refuse: (line, cause) => badSkill(at(line, cause)),
  });
  const lines = source.split("\n");
  const lineOf = (key: string): number => lines.findIndex((line) => line.startsWith(`${key}:`)) + 1 || firstLine;
  const warnings = mendedLine
    ? [at(mendedLine, "this is not YAML, so it was read as plain text. Put it in quotes")]
    : [];
  function textOf(key: string): string {
    const value = document.get(key) ?? "";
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
  const garbled = isUtf8(head) ? -1 : lines.findIndex((line) => line.includes("\uFFFD"));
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
