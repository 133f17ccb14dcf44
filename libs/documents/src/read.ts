import { type Block, type Content, paragraph, type Reading } from "./blocks.ts";
import { FORMATS } from "./formats.ts";
import { type Identified, identify } from "./identify.ts";
import { isDamage, LIMITS, pastLimit, Refusal } from "./refusal.ts";

/**
 * Throws a `Refusal` for a file that it does not read. A `mediaType` goes before the ending of the name. Its cost is the
 * file's to decide, so run it where time and memory are limited.
 */
export async function readDocument(data: Uint8Array, name: string, mediaType?: string): Promise<Reading> {
  if (data.length === 0) throw new Refusal("is empty.", "empty");
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  const file = await identify(bytes, name, mediaType);
  const format = FORMATS[file.format];
  const content = await parse(file, bytes).catch((error: Error) => {
    if (!isDamage(error)) throw error;
    throw new Refusal(`is not ${format.what} that can be read: ${error.message.slice(0, 200)}`);
  });
  const blocks = content.parts.flatMap((part) => part.blocks);
  if (blocks.length === 0) {
    const hint = "text" in file ? "" : " If it is a scan, run OCR on it first.";
    throw new Refusal(`is empty of text.${hint}`, "empty");
  }
  if (blocks.reduce((sum, block) => sum + lengthOf(block), 0) > LIMITS.characters) {
    throw pastLimit(LIMITS.characters, "characters");
  }
  const first = blocks.filter((block) => block.kind === "heading").find(({ level }) => level === 1);
  return { ...content, mediaType: format.mediaType, title: content.title?.trim() || first?.text || "" };
}

/** Each parser is loaded when its kind of file first comes. */
async function parse(file: Identified, bytes: Buffer): Promise<Content> {
  switch (file.format) {
    case "pdf":
      return (await import("./pdf/pdf.ts")).readPdf(bytes);
    case "docx":
    case "xlsx":
    case "pptx":
      return (await import("./office/office.ts")).readOffice(bytes, file.format);
    case "html":
      return (await import("./html.ts")).readHtml(file.text);
    case "markdown":
      return (await import("./markdown.ts")).readMarkdown(file.text);
    case "csv":
    case "tsv":
      return (await import("./csv.ts")).readCsv(file.text);
    case "text":
    case "code":
      return { parts: [{ blocks: paragraph(file.text) }] };
  }
}

function lengthOf(block: Block): number {
  if (block.kind !== "table") return block.text.length;
  let length = 0;
  for (const row of [block.columns, ...block.rows]) for (const cell of row) length += cell.length;
  return length;
}
