import { fileURLToPath } from "node:url";
import { getDocument, VerbosityLevel } from "pdfjs-dist/legacy/build/pdf.mjs";
import { z } from "zod";

const Info = z.object({ Title: z.string().catch("") });
/** Chinese is wrapped anywhere, so a line's end there is no break between words. */
const WRAPPED_HAN = /(?<=\p{sc=Han})\n(?=\p{sc=Han})/gu;

export async function readPdf(data: Uint8Array): Promise<{ title: string; pages: string[] }> {
  const loading = getDocument({
    data,
    // Chinese PDFs often name a standard character map and do not embed it.
    cMapUrl: fileURLToPath(new URL("cmaps/", import.meta.resolve("pdfjs-dist/package.json"))),
    verbosity: VerbosityLevel.ERRORS,
  });
  try {
    const pdf = await loading.promise;
    const pages: string[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const { items } = await page.getTextContent();
      const text = items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
      pages.push(text.replace(WRAPPED_HAN, ""));
      page.cleanup();
    }
    return { title: Info.parse((await pdf.getMetadata()).info).Title, pages };
  } finally {
    await loading.destroy();
  }
}
