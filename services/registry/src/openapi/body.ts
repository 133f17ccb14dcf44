import { randomUUID } from "node:crypto";
import { z } from "zod";
import { invalidArguments, isObject, textOf } from "../arguments.ts";
import type { HttpBinding, Style } from "../catalog/catalog.ts";
import { isForm, isJson, isMultipart } from "./media.ts";
import { queryText } from "./styles.ts";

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

interface File {
  bytes: Buffer;
  filename: string | undefined;
  type: string | undefined;
}

export function encodeBody(value: unknown, { mediaType, encoding }: NonNullable<HttpBinding["body"]>): Body {
  const declared = mediaType.includes("*") ? undefined : mediaType;
  const file = fileOf(value);
  if (file) return { contentType: declared ?? file.type ?? OCTETS, bytes: file.bytes };
  const isScalar = !isObject(value) && !Array.isArray(value);
  if (isJson(mediaType) || (mediaType === "*/*" && !isScalar)) {
    return { contentType: declared ?? "application/json", bytes: Buffer.from(JSON.stringify(value)) };
  }
  if (!isForm(mediaType) && !isMultipart(mediaType)) {
    if (!isScalar) throw invalidArguments(`The body is ${mediaType}: give it as a string, or as {"$file":"PATH"}.`);
    return { contentType: declared ?? "text/plain; charset=utf-8", bytes: Buffer.from(textOf(value)) };
  }
  if (!isObject(value)) throw invalidArguments("The body is a form: give it as an object of its fields.");
  const fields = Object.entries(value)
    .filter(([, field]) => field !== null)
    .map(([name, field]): Field => [name, field, Object.hasOwn(encoding, name) ? (encoding[name] ?? {}) : {}]);
  return isForm(mediaType) ? { contentType: mediaType, bytes: formOf(fields) } : multipartOf(mediaType, fields);
}

type Field = [name: string, value: unknown, encoding: Style];

/** With no style of its own, a list repeats its name and an object is JSON. */
function formOf(fields: Field[]): Buffer {
  const pairs = fields.flatMap(([name, value, { contentType, ...style }]) => {
    if (Object.values(style).some((setting) => setting !== undefined)) return queryText(name, value, style);
    return itemsOf(value, contentType).map((item) => queryText(name, partText(item, contentType), {}));
  });
  return Buffer.from(pairs.filter(Boolean).join("&"));
}

/** FormData cannot give a part a type unless it is a file, which the specification asks for objects. */
function multipartOf(mediaType: string, fields: Field[]): Body {
  const boundary = `cuebus-${randomUUID()}`;
  const quote = (text: string): string => `"${text.replace(/["\\\r\n]/g, encodeURIComponent)}"`;
  const parts = fields.flatMap(([name, value, { contentType }]) =>
    itemsOf(value, contentType).flatMap((item) => {
      const file = fileOf(item);
      const declared = contentType && !/[*,]/.test(contentType) ? contentType : undefined;
      const usual = file ? OCTETS : isObject(item) || Array.isArray(item) ? "application/json" : undefined;
      const type = (file?.type ?? declared ?? usual)?.replace(/[\r\n]/g, "");
      const filename = file ? `; filename=${quote(file.filename ?? name)}` : "";
      const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quote(name)}${filename}\r\n`;
      return [
        head,
        type ? `Content-Type: ${type}\r\n\r\n` : "\r\n",
        file?.bytes ?? partText(item, contentType),
        "\r\n",
      ];
    }),
  );
  return {
    contentType: `${mediaType.split(";", 1)[0]}; boundary=${boundary}`,
    bytes: Buffer.concat([...parts, `--${boundary}--\r\n`].map((part) => Buffer.from(part))),
  };
}

function itemsOf(value: unknown, contentType: string | undefined): unknown[] {
  return Array.isArray(value) && !(contentType && isJson(contentType)) ? value : [value];
}

function partText(item: unknown, contentType: string | undefined): string {
  const isStructured = isObject(item) || Array.isArray(item) || (contentType !== undefined && isJson(contentType));
  return isStructured ? JSON.stringify(item) : textOf(item);
}

function fileOf(value: unknown): File | undefined {
  if (!isObject(value) || !("$base64" in value)) return undefined;
  const parsed = FileArgument.safeParse(value);
  if (!parsed.success) throw invalidArguments('A file is {"$file":"PATH"}, or {"$base64":"…"} with valid base64.');
  const { $base64, filename, type } = parsed.data;
  return { bytes: Buffer.from($base64, "base64"), filename, type };
}
