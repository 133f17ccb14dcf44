// A file's bytes as passages. Each parser is loaded when its kind of file first comes.
import type { Passage } from "@cuebus/memory";
import { messageOf } from "@cuebus/system";
import sniffEncoding from "html-encoding-sniffer";
import type { MediaType } from "./media-type.ts";
import { cleanText, cutText, passagesOfSections, type Section, shorten } from "./passages.ts";

const MAX_PASSAGES = 50_000;

export interface Extract {
  title: string;
  passages: Passage[];
  notice?: string;
}

/** `problem` completes a sentence that begins with the file's name. */
export type Extraction = Extract | { reason: string; problem: string };

export async function extract(bytes: Uint8Array, mediaType: MediaType): Promise<Extraction> {
  if (bytes.length === 0) return { reason: "DOCUMENT_EMPTY", problem: "is empty." };
  const result = await (mediaType === "application/pdf" ? fromPdf(bytes) : fromText(bytes, mediaType));
  if ("problem" in result) return result;
  if (result.passages.length === 0) {
    const hint = mediaType === "application/pdf" ? " If it is a scan, run OCR on it first." : "";
    return { reason: "DOCUMENT_EMPTY", problem: `is empty of text.${hint}` };
  }
  if (result.passages.length > MAX_PASSAGES) {
    return { reason: "DOCUMENT_TOO_LONG", problem: `has more than ${MAX_PASSAGES} passages. Split it.` };
  }
  return { ...result, title: shorten(result.title) };
}

async function fromPdf(bytes: Uint8Array): Promise<Extraction> {
  const { readPdf } = await import("./pdf.ts");
  try {
    const { title, pages } = await readPdf(new Uint8Array(bytes));
    const byPage = pages.map((page, index) => cutText(page).map((text) => ({ section: "", page: index + 1, text })));
    const blank = byPage.filter((passages) => passages.length === 0).length;
    const notice = blank > 0 ? `No text was found on ${blank} of its ${pages.length} pages.` : undefined;
    return { title, passages: byPage.flat(), notice };
  } catch (error) {
    const isLocked = error instanceof Error && error.name === "PasswordException";
    return unreadable(isLocked ? "needs a password." : `is not a PDF that can be read: ${messageOf(error)}`);
  }
}

async function fromText(bytes: Uint8Array, mediaType: MediaType): Promise<Extraction> {
  // A byte-order mark names the encoding, and so may an HTML page's own `meta`. Nothing is guessed.
  const options = { defaultEncoding: "UTF-8", maxPrescanBytes: mediaType === "text/html" ? 8_192 : 0 };
  const encoding = sniffEncoding(bytes, options);
  let decoded: string;
  try {
    decoded = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return unreadable(`is not ${encoding} text. Save it as UTF-8 text, Markdown or HTML, or as a PDF.`);
  }
  if (decoded.includes("\0")) return unreadable("is binary. Save it as UTF-8 text, Markdown or HTML, or as a PDF.");
  const text = cleanText(decoded);
  if (mediaType === "text/markdown") return fromSections((await import("./markdown.ts")).sectionsOfMarkdown(text));
  if (mediaType === "text/plain") return fromSections([{ level: 0, heading: "", text }]);
  const { sectionsOfHtml, titleOfHtml } = await import("./html.ts");
  return fromSections(sectionsOfHtml(text), titleOfHtml(text));
}

function fromSections(sections: Section[], title = ""): Extract {
  const firstHeading = sections.find(({ level }) => level === 1)?.heading;
  return { title: title || firstHeading || "", passages: passagesOfSections(sections) };
}

function unreadable(problem: string): Extraction {
  return { reason: "DOCUMENT_UNREADABLE", problem };
}
