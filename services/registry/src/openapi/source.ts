// One file of a description: its value, and the place in its text of whatever is wrong with it.
import { CuebusError, messageOf, parseExactJson } from "@cuebus/system";
import { CORE_SCHEMA, defineScalarTag, intCoreTag, load, mergeTag, YAMLException } from "js-yaml";
import { printParseErrorCode, visit } from "jsonc-parser";
import type { Path } from "../catalog/shapes.ts";
import { oneLine } from "../catalog/text.ts";
import { offsetsOf, placesIn } from "./lines.ts";

const MAX_NESTING = 200;
/** Finding a line means reading the text again, which is not worth the wait past this size. */
const MAX_LOCATED_LENGTH = 32 * 2 ** 20;

/** An integer that a double would change keeps its digits, as text. */
const exactIntegerTag = defineScalarTag<unknown>(intCoreTag.tagName, {
  ...intCoreTag,
  resolve(text, ...rest) {
    const value = intCoreTag.resolve(text, ...rest);
    return typeof value === "number" && !Number.isSafeInteger(value) ? text : value;
  },
});
const YAML_SCHEMA = CORE_SCHEMA.withTags(mergeTag, exactIntegerTag);

export interface Source {
  url: URL;
  /** As errors call it. */
  name: string;
  text: string;
  value: unknown;
}

export function parseSource(url: URL, name: string, bytes: Uint8Array): Source {
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw broken(name, "it is not UTF-8 text. Save it as UTF-8");
  }
  if (text.trim() === "") throw broken(name, "it is empty");
  if (/^\s*</.test(text)) throw broken(name, "it is HTML or XML, not JSON or YAML. Give the description, not its page");
  if (/^\s*```/.test(text)) throw broken(name, "it starts with a Markdown fence. Give only what is inside");
  if (/^\s*({|\/[/*])/.test(text)) return { url, name, text, value: parseJson(name, text) };
  // Most parsers let a closing bracket stand below its key, as Docker's description has it. This one wants it further in.
  text = text.replace(/^ *[}\]][ ,]*$/gm, " $&");
  return { url, name, text, value: parseYaml(name, text) };
}

/** Its message has no line, since finding one means reading the file again. `explainFaults` adds them. */
export class Fault extends CuebusError {
  readonly source: Source;
  readonly path: Path;
  readonly text: string;

  constructor(source: Source, path: Path, fault: string) {
    const text = `${path.length > 0 ? `at ${oneLine(pointerOf(path), 500)}: ` : ""}${fault}.`;
    super("invalid", "INVALID_OPENAPI", `${source.name}: ${text}`);
    [this.source, this.path, this.text] = [source, path, text];
  }
}

export function faultAt(source: Source, path: Path, fault: string): Fault {
  return new Fault(source, path, fault);
}

/** Whether an error is the description's own, and so costs only the part that it is in. */
export function isFault(error: unknown): error is CuebusError {
  return error instanceof CuebusError && error.reason === "INVALID_OPENAPI";
}

/** For a part that no call needs. */
export function ignoreFault(error: unknown): undefined {
  if (!isFault(error)) throw error;
}

export function pointerOf(path: Path): string {
  return path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** Each as `FILE:LINE:COLUMN: at /JSON/POINTER: what is wrong`. */
export function explainFaults(faults: CuebusError[]): string[] {
  const explained = new Map<CuebusError, string>();
  const placed = faults.filter((fault) => fault instanceof Fault);
  for (const inFile of Map.groupBy(placed, ({ source }) => source.url.href).values()) {
    const { name = "", text = "" } = inFile[0]?.source ?? {};
    if (text.length > MAX_LOCATED_LENGTH) continue;
    const placeOf = placesIn(name, text);
    const paths = inFile.map(({ path }) => path);
    const offsets = offsetsOf(text, paths, MAX_NESTING);
    for (const [index, fault] of inFile.entries()) explained.set(fault, `${placeOf(offsets[index])}: ${fault.text}`);
  }
  return faults.map((fault) => explained.get(fault) ?? fault.message);
}

function broken(place: string, fault: string): CuebusError {
  return new CuebusError("invalid", "INVALID_OPENAPI", `${place}: ${fault}.`);
}

function parseJson(name: string, text: string): unknown {
  try {
    return parseExactJson(text);
  } catch (error) {
    // JSON.parse does not always say where.
    const onError = (code: number, offset: number): never => {
      const what = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
      throw broken(placesIn(name, text)(offset), `not valid JSON: ${what.toLowerCase()}`);
    };
    try {
      visit(text, { onError }, { disallowComments: true });
    } catch (located) {
      if (located instanceof CuebusError) throw located;
    }
    throw broken(name, `not valid JSON: ${oneLine(messageOf(error), 200)}`);
  }
}

function parseYaml(name: string, text: string): unknown {
  try {
    return load(text, { schema: YAML_SCHEMA, maxDepth: MAX_NESTING, maxTotalMergeKeys: 1_000_000 });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw broken(placesIn(name, text)(error.mark?.position), `not valid YAML: ${oneLine(error.reason, 200)}`);
  }
}
