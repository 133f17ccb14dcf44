// One file of a description: its value, and the place in its text of whatever is wrong with it.
import { CuebusError, messageOf } from "@cuebus/system";
import { CORE_SCHEMA, EVENT_ID, getScalarValue, load, mergeTag, parseEvents, YAMLException } from "js-yaml";
import { printParseErrorCode, visit } from "jsonc-parser";
import type { Path } from "../catalog/shapes.ts";
import { oneLine } from "../catalog/text.ts";

const MAX_NESTING = 200;
/** Finding a line means reading the text again, which is not worth the wait past this size. */
const MAX_LOCATED_LENGTH = 32 * 2 ** 20;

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
  return { url, name, text, value: /^\s*{/.test(text) ? parseJson(name, text) : parseYaml(name, text) };
}

/** As `FILE:LINE:COLUMN: at /JSON/POINTER: what is wrong`. */
export function faultAt({ name, text }: Source, path: Path, fault: string): CuebusError {
  const pointer = path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
  const offset = text.length > MAX_LOCATED_LENGTH ? undefined : offsetOf(text, path.map(String));
  return broken(placeOf(name, text, offset), pointer ? `at ${oneLine(pointer, 500)}: ${fault}` : fault);
}

function broken(place: string, fault: string): CuebusError {
  return new CuebusError("invalid", "INVALID_OPENAPI", `${place}: ${fault}.`);
}

function placeOf(name: string, text: string, offset: number | undefined): string {
  if (offset === undefined) return name;
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `${name}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}

function parseJson(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // JSON.parse does not always say where.
    const onError = (code: number, offset: number): never => {
      const what = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
      throw broken(placeOf(name, text, offset), `not valid JSON: ${what.toLowerCase()}`);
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
    return load(text, { schema: CORE_SCHEMA.withTags(mergeTag), maxDepth: MAX_NESTING, maxTotalMergeKeys: 1_000_000 });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw broken(placeOf(name, text, error.mark?.position), `not valid YAML: ${oneLine(error.reason, 200)}`);
  }
}

interface OpenCollection {
  isMapping: boolean;
  /** How many nodes it has had. A mapping's are keys and values in turn. */
  count: number;
  isOnPath: boolean;
  /** Its latest key is the next step of the path. */
  keyMatches: boolean;
}

/** Where the longest start of the path that exists begins. JSON is read as the YAML that it is. */
function offsetOf(text: string, path: string[]): number | undefined {
  let events: ReturnType<typeof parseEvents>;
  try {
    events = parseEvents(text, { maxDepth: MAX_NESTING });
  } catch {
    return undefined;
  }
  const open: OpenCollection[] = [];
  let found: number | undefined;
  for (const event of events) {
    if (event.type === EVENT_ID.POP) open.pop();
    if (event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) continue;
    const start = "start" in event ? event.start : "valueStart" in event ? event.valueStart : event.anchorStart;
    const parent = open.at(-1);
    const step = path[open.length - 1];
    let isOnPath = parent === undefined;
    if (parent?.isOnPath && parent.isMapping && parent.count % 2 === 0) {
      parent.keyMatches = event.type === EVENT_ID.SCALAR && getScalarValue(text, event) === step;
      if (parent.keyMatches) found = start;
    } else if (parent?.isOnPath) {
      isOnPath = parent.isMapping ? parent.keyMatches : String(parent.count) === step;
      if (isOnPath && !parent.isMapping && start >= 0) found = start;
    }
    if (parent) parent.count++;
    if ("start" in event)
      open.push({ isMapping: event.type === EVENT_ID.MAPPING, count: 0, isOnPath, keyMatches: false });
  }
  return found;
}
