import { fileURLToPath } from "node:url";
import { getDocument, VerbosityLevel } from "pdfjs-dist/legacy/build/pdf.mjs";
import { z } from "zod";
import { aside, type Block, type Content, paragraph } from "../blocks.ts";
import { locked, Refusal } from "../refusal.ts";
import { linksOf, textsOfAnnotations } from "./annotations.ts";
import { joinBrokenWords } from "./broken-words.ts";
import { fragmentsOf } from "./fragments.ts";
import { closeUpLetters, glyphsOf, restoreLigatures } from "./glyphs.ts";
import { Layout } from "./layout.ts";
import { softHyphenRestorer } from "./soft-hyphens.ts";

const Info = z.object({ Title: z.string().catch("") });
const folderOf = (name: string): string => fileURLToPath(new URL(name, import.meta.resolve("pdfjs-dist/package.json")));

export async function readPdf(bytes: Uint8Array, withMarks = false): Promise<Content> {
  const loading = getDocument({
    // The parser takes the array for itself.
    data: new Uint8Array(bytes),
    // Chinese, Japanese and Korean PDFs often name a standard character map and do not embed it.
    cMapUrl: folderOf("cmaps/"),
    standardFontDataUrl: folderOf("standard_fonts/"),
    enableXfa: true,
    // Nothing is drawn, so no picture need be decoded.
    maxImageSize: 0,
    verbosity: VerbosityLevel.ERRORS,
  });
  try {
    const pdf = await loading.promise.catch((error: Error) => {
      throw error.name === "PasswordException" ? locked() : error;
    });
    if (pdf.isPureXfa) throw new Refusal("is an XFA form, which is not read. Print it to a new PDF.");
    const layout = new Layout();
    const restoreSoftHyphens = softHyphenRestorer();
    const pages: Block[][] = [];
    const notes: Block[][] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const items = (await page.getTextContent()).items.filter((item) => "str" in item);
      const glyphs = glyphsOf(page);
      await restoreLigatures(items, glyphs);
      await closeUpLetters(items, glyphs);
      const fragments = fragmentsOf(items);
      await restoreSoftHyphens(glyphs, fragments);
      pages.push(layout.blocksOf(fragments));
      const annotations = await page.getAnnotations();
      const links = withMarks && items.length > 0 ? linksOf(annotations, items.map(({ str }) => str).join("")) : [];
      notes.push([
        ...paragraph(textsOfAnnotations(annotations, withMarks).join("\n")),
        ...aside("Links", links.join(" ")),
      ]);
      page.cleanup();
    }
    const parts = joinBrokenWords(pages).map((blocks, index) => ({
      place: { kind: "page" as const, number: index + 1 },
      blocks: [...blocks, ...(notes[index] ?? [])],
    }));
    const blank = parts.filter(({ blocks }) => blocks.length === 0).length;
    const notice = blank > 0 ? `No text was found on ${blank} of its ${parts.length} pages.` : undefined;
    return { title: Info.parse((await pdf.getMetadata()).info).Title, parts, notice };
  } finally {
    await loading.destroy();
  }
}
