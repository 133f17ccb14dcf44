// A tool's result as a command gets it: a value, the text that the server gave beside that, and files.
import { hash } from "node:crypto";
import { posix } from "node:path";
import { Readable } from "node:stream";
import { PARTS_HEADER, type ResultFiles } from "@cuebus/registry";
import { headOf, isJsonObject, parseExactJson } from "@cuebus/system";
import { extension } from "mime-types";
import { oneLine } from "../catalog/text.ts";
import { type Answer, PLAIN_TEXT } from "../visit.ts";

const TOOL_ERROR = 422;
const MAX_FILES = 1_000;

type Block = Record<string, unknown>;

interface SavedFile {
  path: string;
  bytes: Buffer;
}

/** `name` is the tool's, for files that have none. */
export function answerOf(result: Block, name: string, wanted: ResultFiles | undefined): Answer {
  const { content, isError: flag, resultType: _type, _meta, ...rest } = result;
  // A result with neither of the two fields is all value.
  const isBare = content === undefined && !("structuredContent" in rest) && Object.keys(rest).length > 0;
  const structuredContent = isBare ? rest : rest.structuredContent;
  const files = new Files(name, wanted?.folder);
  const texts = [content ?? []].flat().map((block) => textOf(block, files));
  const isError = flag === true;
  const status = isError ? TOOL_ERROR : 200;
  if (structuredContent === undefined || structuredContent === null) {
    return inParts({ status, headers: PLAIN_TEXT, body: texts.join("\n") }, "", files.all);
  }
  const shown = files.replaceIn(structuredContent);
  if (isError && texts.length > 0) {
    const isRepeated = texts.some(repeats([structuredContent]));
    const body = [...texts, ...(isRepeated ? [] : [JSON.stringify(shown)])].join("\n");
    return inParts({ status, headers: PLAIN_TEXT, body }, "", files.all);
  }
  const body = JSON.stringify(wanted?.inValue === false ? shown : structuredContent);
  const answer = { status, headers: { "content-type": "application/json" }, body };
  const isRepeat = repeats(withMembers(structuredContent));
  return wanted ? inParts(answer, texts.filter((text) => !isRepeat(text)).join("\n"), files.all) : answer;
}

/** Files go as their bytes, so that a secret in one is masked like any other, and no length changes by that. */
function inParts(answer: Answer & { body: string }, text: string, files: SavedFile[]): Answer {
  if (text === "" && files.length === 0) return answer;
  const [words, value] = [Buffer.from(text), Buffer.from(answer.body)];
  const index = Buffer.from(
    JSON.stringify({ text: words.length, files: files.map(({ path, bytes }) => [path, bytes.length]) }),
  );
  const body = Readable.from([index, words, ...files.map(({ bytes }) => bytes), value]);
  return { ...answer, headers: { ...answer.headers, [PARTS_HEADER]: String(index.length) }, body };
}

function textOf(block: unknown, files: Files): string {
  if (typeof block === "string") return block;
  if (!isJsonObject(block)) return JSON.stringify(block);
  const { type, text, uri, name, mimeType, description } = isJsonObject(block.resource) ? block.resource : block;
  const source = [uri, mimeType].filter((part) => typeof part === "string").join(", ");
  const file = files.add(block);
  if (file) return `[${oneLine(source || String(block.type), 300)}, ${file.bytes.length} bytes: ${file.path}]`;
  if (typeof text === "string") return block.resource ? `[${oneLine(source, 300)}]\n${text}` : text;
  if (type !== "resource_link") return JSON.stringify(block);
  const words = [name, description].filter((part) => typeof part === "string").join(": ");
  return `[link: ${source}] ${words}`.trim();
}

/** Servers wrap a result that is no object in one, as `{"result": …}`, and give each item of a list a text of its own. */
function withMembers(value: unknown): unknown[] {
  const members = isJsonObject(value) ? Object.values(value) : [];
  const [only = value] = members.length === 1 ? members : [];
  return [value, ...members, ...(Array.isArray(only) ? only : [])];
}

/** Whether a text says just what one of the values does. The specification asks for such a copy, for older clients. */
function repeats(values: unknown[]): (text: string) => boolean {
  const said = new Set(values.map((value) => (typeof value === "string" ? value : JSON.stringify(value))));
  return (text) => {
    try {
      return said.has(text) || said.has(JSON.stringify(parseExactJson(text)));
    } catch {
      return false;
    }
  };
}

/** The files of one result. With no folder, the caller can take none. */
class Files {
  readonly all: SavedFile[] = [];
  readonly #byBase64 = new Map<string, SavedFile>();
  readonly #tool: string;
  readonly #folder: string | undefined;

  constructor(tool: string, folder: string | undefined) {
    this.#tool = tool;
    this.#folder = folder;
  }

  /** If the block is an image, a sound or a binary resource. */
  add(block: Block): SavedFile | undefined {
    const { data, blob, uri, mimeType } = isJsonObject(block.resource) ? block.resource : block;
    const isBinary = ["image", "audio", "blob", "resource"].some((type) => type === block.type);
    const base64 = blob ?? data;
    if (!isBinary || typeof base64 !== "string") return undefined;
    const known = this.#byBase64.get(base64);
    if (known) return known;
    const bytes = Buffer.from(base64.replace(/^data:[^,]{0,200},/, ""), "base64");
    const folder = this.all.length < MAX_FILES ? this.#folder : undefined;
    const path = folder === undefined ? "not saved" : posix.join(folder, this.#nameOf(bytes, uri, mimeType));
    const file = { path, bytes };
    this.#byBase64.set(base64, file);
    if (folder !== undefined) this.all.push(file);
    return file;
  }

  /** A copy of a value, with a path wherever it holds a file's bytes. */
  replaceIn(value: unknown): unknown {
    if (typeof value === "string") return (value !== "" && this.#byBase64.get(value)?.path) || value;
    if (Array.isArray(value)) return value.map((item) => this.replaceIn(item));
    if (!isJsonObject(value)) return value;
    if (value.mimeType !== undefined || value.resource !== undefined) this.add(value);
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, this.replaceIn(inner)]));
  }

  /** No file takes the place of another, and no word of the server's leads out of the folder. */
  #nameOf(bytes: Buffer, uri: unknown, mimeType: unknown): string {
    const { name, ext } = posix.parse(typeof uri === "string" ? (URL.parse(uri)?.pathname ?? "") : "");
    const stem = headOf(name || this.#tool, 60).replace(/[^\w-]+/g, "-");
    const ending = /^\.\w{1,10}$/.test(ext) ? ext : `.${extension(String(mimeType)) || "bin"}`;
    return `${stem}-${hash("sha256", bytes).slice(0, 10)}${ending}`;
  }
}
