import { randomUUID } from "node:crypto";
import { isJsonObject } from "@cuebus/system";
import { z } from "zod";
import { invalidArguments, textOf } from "../arguments.ts";
import type { BodyBinding, Style } from "../catalog/catalog.ts";
import { essenceOf, isForm, isJson, isJsonSequence, isMultipart, isYaml, MULTIPART } from "./media.ts";
import { joined, queryText } from "./styles.ts";

const OCTETS = "application/octet-stream";

/** What the sandbox makes of `{"$file": PATH}`. */
const FileArgument = z.object({
  $base64: z.string().regex(/^[\w+/=\s-]*$/),
  filename: z.string().optional(),
  type: z.string().optional(),
});

export interface Body {
  contentType: string;
  bytes: Buffer;
}

type File = z.infer<typeof FileArgument>;

export function encodeBody(value: unknown, { mediaType, encoding }: BodyBinding): Body {
  const declared = mediaType.includes("*") ? undefined : mediaType;
  const file = fileOf(value);
  if (file) return { contentType: declared ?? file.type ?? OCTETS, bytes: Buffer.from(file.$base64, "base64") };
  const isScalar = !isJsonObject(value) && !Array.isArray(value);
  if (isJson(mediaType) || (mediaType === "*/*" && !isScalar)) {
    return { contentType: declared ?? "application/json", bytes: Buffer.from(JSON.stringify(value)) };
  }
  if (isJsonSequence(mediaType) && !isScalar) {
    const mark = essenceOf(mediaType).endsWith("json-seq") ? "\x1E" : "";
    const lines = [value].flat().map((item) => `${mark}${JSON.stringify(item)}\n`);
    return { contentType: mediaType, bytes: Buffer.from(lines.join("")) };
  }
  // JSON is YAML.
  if (isYaml(mediaType) && !isScalar) return { contentType: mediaType, bytes: Buffer.from(JSON.stringify(value)) };
  if (!isForm(mediaType) && !isMultipart(mediaType)) {
    if (!isScalar) throw invalidArguments(`The body is ${mediaType}: give it as a string, or as {"$file":"PATH"}.`);
    return { contentType: declared ?? "text/plain; charset=utf-8", bytes: Buffer.from(textOf(value)) };
  }
  if (isForm(mediaType)) return { contentType: mediaType, bytes: Buffer.from(formText("The body", value, encoding)) };
  if (Array.isArray(value) && essenceOf(mediaType) !== MULTIPART) {
    const parts = value.map((item, index) => ({ item, contentType: (encoding[index] ?? encoding["*"])?.contentType }));
    return multipartOf(mediaType, parts);
  }
  const parts = fieldsOf("The body", value, encoding).flatMap(([name, field, style]) =>
    itemsOf(joined(field, delimiterOf(style)), style.contentType).map((item) => ({ ...style, name, item })),
  );
  return multipartOf(mediaType, parts);
}

type Field = [name: string, value: unknown, encoding: Style];

interface BodyPart {
  name?: string;
  item: unknown;
  contentType?: string;
}

function fieldsOf(what: string, form: unknown, encoding: Record<string, Style>): Field[] {
  if (!isJsonObject(form)) throw invalidArguments(`${what} is a form: give it as an object of its fields.`);
  return Object.entries(form)
    .filter(([, field]) => field !== null)
    .map(([name, field]) => [name, field, Object.hasOwn(encoding, name) ? (encoding[name] ?? {}) : {}]);
}

/** What joins a list that is to be one part. */
function delimiterOf({ delimiter, style = "form", explode = style === "form" }: Style): string | undefined {
  if (delimiter !== undefined || explode || style === "deepObject") return delimiter;
  return style === "spaceDelimited" ? " " : style === "pipeDelimited" ? "|" : ",";
}

export function hasFiles(form: unknown): boolean {
  return isJsonObject(form) && Object.values(form).some((field) => [field].flat().some(isFile));
}

/** With no style of its own, a list repeats its name and an object is JSON. */
export function formText(what: string, form: unknown, encoding: Record<string, Style>): string {
  if (hasFiles(form)) throw invalidArguments(`${what} is a URL-encoded form, which holds no file. Give its text.`);
  const pairs = fieldsOf(what, form, encoding).flatMap(([name, value, { contentType, ...style }]) => {
    if (Object.values(style).some((setting) => setting !== undefined)) return queryText(name, value, style);
    return itemsOf(value, contentType).map((item) => queryText(name, partText(item, contentType), {}));
  });
  return pairs.filter(Boolean).join("&");
}

/** FormData cannot give a part a type unless it is a file, which the specification asks for objects. */
function multipartOf(mediaType: string, given: BodyPart[]): Body {
  const boundary = `cuebus-${randomUUID()}`;
  const quote = (text: string): string => `"${text.replace(/["\\\r\n]/g, encodeURIComponent)}"`;
  const parts = given.flatMap(({ name, item, contentType }) => {
    const file = fileOf(item);
    const declared = contentType && !/[*,]/.test(contentType) ? contentType : undefined;
    const usual = file ? OCTETS : isJsonObject(item) || Array.isArray(item) ? "application/json" : undefined;
    const type = (file?.type ?? declared ?? usual)?.replace(/[\r\n]/g, "");
    const filename = file ? `; filename=${quote(file.filename ?? name ?? "")}` : "";
    return [
      `--${boundary}\r\n`,
      name === undefined ? "" : `Content-Disposition: form-data; name=${quote(name)}${filename}\r\n`,
      type ? `Content-Type: ${type}\r\n\r\n` : "\r\n",
      file ? Buffer.from(file.$base64, "base64") : partText(item, contentType),
      "\r\n",
    ];
  });
  const stated = mediaType.includes("*") ? MULTIPART : mediaType.replace(/; *boundary=[^;]*/i, "");
  return {
    contentType: `${stated}; boundary=${boundary}`,
    bytes: Buffer.concat([...parts, `--${boundary}--\r\n`].map((part) => Buffer.from(part))),
  };
}

function itemsOf(value: unknown, contentType: string | undefined): unknown[] {
  return Array.isArray(value) && !(contentType && isJson(contentType)) ? value : [value];
}

function partText(item: unknown, contentType: string | undefined): string {
  const isStructured = isJsonObject(item) || Array.isArray(item) || (contentType !== undefined && isJson(contentType));
  return isStructured ? JSON.stringify(item) : textOf(item);
}

function isFile(value: unknown): boolean {
  return isJsonObject(value) && "$base64" in value;
}

export function fileOf(value: unknown): File | undefined {
  if (!isFile(value)) return undefined;
  const parsed = FileArgument.safeParse(value);
  if (!parsed.success) throw invalidArguments('A file is {"$file":"PATH"}, or {"$base64":"…"} with valid base64.');
  return parsed.data;
}
