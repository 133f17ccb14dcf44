/** A line below the one before, a text at a place of its own, or the dictionary of an annotation. */
export type Drawn = string | [x: number, y: number, text: string] | { annotation: string };

const streamOf = (content: string): string => `<< /Length ${content.length} >>\nstream\n${content}\nendstream`;

/**
 * Chinese is set in a standard font that is not embedded, as many programs do. `\\256` is the ligature of f and i, `~` a
 * soft hyphen, and `{|}` the three glyphs of سلام.
 */
export function pdfOf(pages: Drawn[][], title = "", trailing = ""): Buffer {
  const hex = (text: string): string => Buffer.from(text, "utf16le").swap16().toString("hex");
  const show = (line: string): string =>
    /\p{sc=Han}/u.test(line) ? `/Han 12 Tf <${hex(line)}> Tj T*` : `/Latin 12 Tf (${line}) Tj T*`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${6 + 2 * index} 0 R`).join(" ")}]
      /MediaBox [0 0 612 792] /Resources << /Font << /Latin 3 0 R /Han 4 0 R >> >> >>`,
    `<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode ${6 + 2 * pages.length} 0 R
      /Encoding << /Differences [126 /uni00AD] >> >>`,
    `<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [
      << /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light
        /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >>
        /FontDescriptor << /Type /FontDescriptor /FontName /STSong-Light /Flags 6 >> >>] >>`,
    `<< /Title <feff${hex(title)}> >>`,
    ...pages.flatMap((lines, index) => {
      const texts = lines.map((line) =>
        Array.isArray(line)
          ? `1 0 0 1 ${line[0]} ${line[1]} Tm ${show(line[2])}`
          : typeof line === "string"
            ? show(line)
            : "",
      );
      const annotations = lines.flatMap((line) =>
        typeof line === "object" && "annotation" in line ? `<< /Rect [72 72 272 92] ${line.annotation} >>` : [],
      );
      const content = `BT 14 TL 72 720 Td ${texts.join(" ")} ET`;
      const page = `<< /Type /Page /Parent 2 0 R /Contents ${7 + 2 * index} 0 R /Annots [${annotations.join(" ")}] >>`;
      return [page, streamOf(content)];
    }),
    streamOf("3 beginbfchar <7b> <0633> <7c> <06440627> <7d> <0645> endbfchar"),
  ];
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 5 0 R ${trailing} >>`;
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF\n`, "latin1");
}
