// Small Office files, from the XML that matters to a test.
import { strToU8, zipSync } from "fflate";
import { pdfOf } from "./pdf.ts";

/** Parts by the id of their link. Each is its link's type, its XML, and the parts that it points at itself. */
export type Parts = Record<string, [type: string, xml: string, parts?: Parts]>;

const TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

export function zipOf(files: Record<string, string>): Buffer {
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)]))));
}

function filesOf(list: string, parts: Parts): Record<string, string> {
  const entries = Object.entries(parts);
  const links = entries.map(
    ([id, [type]]) => `<Relationship Id="${id}" Type="${TYPES}/${type}" Target="/x/${id}.xml"/>`,
  );
  return Object.assign(
    { [list]: `<Relationships>${links.join("")}</Relationships>` },
    ...entries.map(([id, [, xml, own = {}]]) => ({ [`x/${id}.xml`]: xml, ...filesOf(`x/_rels/${id}.xml.rels`, own) })),
  );
}

const packageOf = (xml: string, parts: Parts): Buffer =>
  zipOf(filesOf("_rels/.rels", { main: ["officeDocument", xml, parts] }));

export const docxOf = (body: string, parts: Parts = {}): Buffer =>
  packageOf(`<w:document><w:body>${body}</w:body></w:document>`, parts);

/** `sheets` has the XML inside each, by its name, and with it any attributes of its entry in the workbook. */
export function xlsxOf(
  sheets: Record<string, string | [xml: string, attributes: string]>,
  parts: Parts = {},
  properties = "",
): Buffer {
  const all = Object.entries(sheets).map(([name, sheet]) => [name, sheet].flat());
  const list = all.map(([name, , attributes = ""], at) => `<sheet name="${name}" r:id="sheet${at}" ${attributes}/>`);
  const own = all.map(([, xml], at) => [`sheet${at}`, ["worksheet", `<worksheet>${xml}</worksheet>`]]);
  const book = `<workbook><workbookPr ${properties}/><sheets>${list.join("")}</sheets></workbook>`;
  return packageOf(book, { ...parts, ...Object.fromEntries(own) });
}

/** The slides' files are numbered against the order in which they are shown. */
export function pptxOf(slides: [shapes: string, parts?: Parts, attributes?: string][]): Buffer {
  const idOf = (at: number): string => `slide${slides.length - at}`;
  const list = slides.map((_, at) => `<p:sldId id="${256 + at}" r:id="${idOf(at)}"/>`);
  const own = slides.map(([shapes, parts, attributes = ""], at) => [
    idOf(at),
    ["slide", `<p:sld ${attributes}><p:cSld>${shapes}</p:cSld></p:sld>`, parts],
  ]);
  return packageOf(
    `<p:presentation><p:sldIdLst>${list.join("")}</p:sldIdLst></p:presentation>`,
    Object.fromEntries(own.reverse()),
  );
}

/** A file of each format that needs a parser, by its name. Each holds `words`. */
export function oneOfEach(words: string): Record<string, Buffer | string> {
  return {
    "a.pdf": pdfOf([[words]]),
    "a.docx": docxOf(`<w:p><w:r><w:t>${words}</w:t></w:r></w:p>`),
    "a.xlsx": xlsxOf({ One: `<sheetData><row><c t="str"><v>${words}</v></c></row></sheetData>` }),
    "a.pptx": pptxOf([[`<p:sp><a:p><a:r><a:t>${words}</a:t></a:r></a:p></p:sp>`]]),
    "a.html": `<p>${words}`,
    "a.csv": `name\n${words}`,
    "a.md": words,
  };
}
