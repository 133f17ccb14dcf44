import { type Content, textOf } from "../blocks.ts";
import { FORMATS, type Format, formatOfEnding, problemOfEnding } from "../formats.ts";
import { endingOfBinary } from "../identify.ts";
import { PICTURE } from "../office/body.ts";
import { isDamage, Refusal } from "../refusal.ts";

const CONTAINERS = ["504b0304", "d0cf11e0"];
/** The old formats share one container, in which the name of a stream tells them apart. */
const STREAMS = Object.entries({
  msg: "__substg1.0_",
  doc: "WordDocument",
  ppt: "PowerPoint Document",
  xls: "Workbook",
});

/** What a font gives that does not tell its letters. They would make a text pass for binary. */
export const UNREADABLE = /[^\P{Cc}\t\n]|\ufffd/gu;

/** A refusal after which another program may help. `format` is an ending, such as `doc`, or else `scan`. */
export class OtherFormat extends Refusal {
  readonly format: string;

  constructor(format: string, message = problemOfEnding(format) ?? `is a .${format} file, which is not read.`) {
    super(message);
    this.format = format;
  }
}

/**
 * A PDF, DOCX, XLSX or PPTX, known by its bytes alone, for one who is to cite it or work on it and not only to find it.
 * What is no running text is marked as what it is, and a sheet comes cell by cell. Throws a `Refusal`.
 */
export async function readMarked(bytes: Buffer): Promise<Content & { format: Format }> {
  const isPdf = !CONTAINERS.includes(bytes.toString("hex", 0, 4));
  const ending = isPdf ? "pdf" : await endingOfBinary(bytes);
  if (ending === "cfb") {
    throw new OtherFormat(STREAMS.find(([, name]) => bytes.includes(name, 0, "utf16le"))?.[0] ?? ending);
  }
  const format = formatOfEnding(ending);
  if (!format && ending !== "zip") throw new OtherFormat(ending);
  const content = await parse(bytes, isPdf).catch((error: Error) => {
    if (!isDamage(error) || /allocat/i.test(error.message)) throw error;
    const what = format ? FORMATS[format].what : "an Office document or an archive";
    const cause = error.message.slice(0, 200).split(/\.(?: |$)/)[0];
    throw new Refusal(`is ${what} that is damaged or cut off (${cause}). Another copy is needed.`);
  });
  const texts = content.parts.map(({ blocks, grid }) => (grid?.rows.length ? "cells" : textOf(blocks)));
  const isGarbled = (text: string): boolean => text.replace(UNREADABLE, "").length < 0.75 * text.length;
  if (isPdf && texts.some(isGarbled) && texts.every((text) => !text || isGarbled(text))) {
    throw new OtherFormat("scan", "is a PDF whose fonts do not tell their letters. Like a scan, it needs OCR first.");
  }
  if (texts.some((text) => text.replaceAll(PICTURE, "").trim())) return content;
  const { what } = FORMATS[content.format];
  if (isPdf) {
    const pages = texts.length === 1 ? "its one page" : `any of its ${texts.length} pages`;
    throw new OtherFormat("scan", `is ${what} with no text on ${pages}: a scan, or blank. A scan needs OCR first.`);
  }
  if (texts.some(Boolean))
    throw new OtherFormat("pictures", `is ${what} with pictures and no text. They need OCR first.`);
  throw new Refusal(`is ${what} that is empty.`, "empty");
}

async function parse(bytes: Buffer, isPdf: boolean): Promise<Content & { format: Format }> {
  if (isPdf) return { ...(await (await import("../pdf/pdf.ts")).readPdf(bytes, true)), format: "pdf" };
  return (await import("../office/office.ts")).readOffice(bytes, undefined, true);
}
