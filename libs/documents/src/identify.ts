// What a file is. Its name says so, and its bytes must agree.
import { MIMEType } from "node:util";
import sniffEncoding from "html-encoding-sniffer";
import { endingOf, FORMATS, type Format, formatOfEnding, formatOfMediaType, problemOfEnding } from "./formats.ts";
import { locked, Refusal } from "./refusal.ts";

type Packed = "pdf" | "docx" | "xlsx" | "pptx";
type Unpacked = Exclude<Format, Packed>;
export type Identified = { format: Packed } | { format: Unpacked; text: string };

const HEAD = 8_192;
const XML_START = String.raw`^\s*(?:<\?[^>]*>\s*|<!--[^>]*-->\s*|<!DOCTYPE (?!html)[^>]*>\s*)*`;
const MAIL_HEADERS = String.raw`^(?:From \S.*\n)?(?=[\w-]+:)(?:[\w-]+:.*\n|[ \t].*\n)*?`;
const PIECE_OF_PAGE = /^\s*<(?:div|p|h[1-6]|ul|ol)[\s>]/i;

/** Formats that are text to a decoder and markup to a person, each with its usual ending. */
const MARKUP = Object.entries({
  rtf: /^\s*\{\\rtf/,
  ps: /^%!PS/,
  mht: new RegExp(`${MAIL_HEADERS}Content-Type: *multipart/related`, "i"),
  eml: new RegExp(`${MAIL_HEADERS}(?:MIME-Version: 1|Message-ID:\\s+<|Return-Path: <)`, "i"),
  ipynb: /^\s*\{\s*"(?:cells"\s*:\s*\[\s*\{[\s\S]*"cell_type|nbformat|metadata"[\s\S]*"nbformat)"/,
  svg: new RegExp(`${XML_START}<svg\\b`),
  fodt: new RegExp(`${XML_START}<office:document`),
  fb2: new RegExp(`${XML_START}<FictionBook`),
  rss: new RegExp(`${XML_START}<(?:rss|feed|TEI)[\\s>]`),
  dbk: new RegExp(`${XML_START}<[^>]*(?://DTD (?:DocBook|DITA|JATS)|xmlns="http://docbook)`),
  "office-xml": new RegExp(`${XML_START}<(?:w:wordDocument|w:document|pkg:package|(?:ss:)?Workbook)\\s`),
  html: new RegExp(`${XML_START}<(?:!doctype html|html[\\s>]|head>|body[\\s>])`, "i"),
});

const isPacked = (format: Format | undefined): format is Packed =>
  format === "pdf" || format === "docx" || format === "xlsx" || format === "pptx";

export async function identify(bytes: Buffer, name: string, mediaType: string | undefined): Promise<Identified> {
  const stated = mediaType ? parseMediaType(mediaType) : undefined;
  const ending = stated ? "" : endingOf(name);
  const named = stated?.format ?? formatOfEnding(ending);
  // A byte order mark names the encoding, and so may the caller or a page itself. Nothing is guessed.
  const sniffing = {
    defaultEncoding: "UTF-8",
    transportLayerEncodingLabel: stated?.charset ?? declaredInXml(bytes),
    maxPrescanBytes: !named || named === "html" ? HEAD : 0,
  };
  const encoding = sniffEncoding(bytes, sniffing);
  // Viewers take a PDF with something before its header.
  const isPdf = bytes.subarray(0, named === "pdf" ? 1_024 : 8).includes("%PDF-");
  const text = isPdf ? undefined : decode(bytes, encoding);
  const found = isPdf ? "pdf" : text === undefined ? await endingOfBinary(bytes) : endingOfMarkup(text);
  const actual = formatOfEnding(found);

  // A template is code, though it begins as a page does. So is a page that the caller states to be plain text.
  const isCode = named === "code" || stated?.format === "text";
  if (text !== undefined && actual === "html" && isCode) return { format: "code", text };
  // A page may begin with a drawing.
  if (text !== undefined && found === "svg" && (named === "html" || named === "markdown"))
    return { format: named, text };
  if (actual && named && actual !== named) {
    const [label, fix] = stated ? ["media type", FORMATS[actual].mediaType] : ["name", `the ending .${found}`];
    throw new Refusal(`is ${FORMATS[actual].what}, though its ${label} says ${FORMATS[named].what}. Give it ${fix}.`);
  }
  if (isPacked(actual)) return { format: actual };
  // The package itself says best what it is, or how it is damaged.
  if (found === "zip" && isPacked(named) && named !== "pdf") return { format: named };
  const byName = problemOfEnding(ending);
  if (actual && byName)
    throw new Refusal(`is a web page, though its name ends in .${ending}. Give it the ending .html.`);
  // These two hold many formats, which only the name tells apart.
  const problem = found === "cfb" || found === "zip" ? (byName ?? problemOfEnding(found)) : problemOfEnding(found);
  if (problem ?? byName) throw new Refusal(problem ?? byName ?? "");
  if (isPacked(named)) {
    const what = text === undefined ? "it is damaged, or of another format" : "it is text. Give it its right ending";
    throw new Refusal(`is not ${FORMATS[named].what}, though it is named as one: ${what}.`);
  }
  if (text !== undefined) return { format: actual === "html" ? actual : formatOfText(text, named, !!stated), text };
  if (bytes.includes(0))
    throw new Refusal("is binary, or UTF-16 with no byte order mark. Save it as UTF-8 text or PDF.");
  throw new Refusal(`is not ${encoding} text. Save it as UTF-8.`);
}

/** Spreadsheets save tables with tabs as `.txt`, and a piece of a page is often saved with no ending. */
function formatOfText(text: string, named: Unpacked | undefined, isStated: boolean): Unpacked {
  if (named && (named !== "text" || isStated)) return named;
  if (!named && PIECE_OF_PAGE.test(text.slice(0, HEAD))) return "html";
  const lines = text.slice(0, HEAD).split("\n").slice(0, -1);
  const widths = new Set(lines.map((line) => line.split("\t").length));
  return lines.length > 2 && widths.size === 1 && !widths.has(1) && !lines[0]?.startsWith("\t") ? "tsv" : "text";
}

function parseMediaType(given: string): { format: Format; charset: string | undefined } {
  const type = /^\s*[\w.+-]+\/[\w.+-]+\s*(;|$)/.test(given) ? new MIMEType(given) : undefined;
  const format = type && formatOfMediaType(type.essence);
  if (format) return { format, charset: type.params.get("charset") ?? undefined };
  const known = [...new Set(Object.values(FORMATS).map(({ mediaType }) => mediaType))].join(", ");
  throw new Refusal(`has the media type ${JSON.stringify(given.slice(0, 100))}, which is none of ${known}.`);
}

function declaredInXml(bytes: Buffer): string | undefined {
  return /^<\?xml[^>]*encoding=["'](?!utf-16)([\w-]+)/i.exec(bytes.toString("latin1", 0, 200))?.[1];
}

function decode(bytes: Buffer, encoding: string): string | undefined {
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : text.replace(/\r{1,2}\n|\r/g, "\n");
  } catch {
    return undefined;
  }
}

function endingOfMarkup(text: string): string {
  const head = text.slice(0, HEAD);
  return MARKUP.find(([, pattern]) => pattern.test(head))?.[0] ?? "";
}

export async function endingOfBinary(bytes: Buffer): Promise<string> {
  const { fileTypeFromBuffer } = await import("file-type");
  const isZip = bytes.toString("latin1", 0, 4) === "PK\x03\x04";
  const ending = (await fileTypeFromBuffer(bytes).catch(() => undefined))?.ext ?? (isZip ? "zip" : "");
  if (ending === "cfb" && bytes.includes("EncryptedPackage", 0, "utf16le")) throw locked();
  return ending || endingOfMarkup(bytes.toString("latin1", 0, HEAD).replaceAll("\r", "")).replace("html", "");
}
