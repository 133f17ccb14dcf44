// What both readings of a workbook share: its strings and styles, a sheet's rows, and what stands beside them.
import { type Block, oneLine, type Part } from "../blocks.ts";
import { blocksOf } from "./body.ts";
import { readLinked } from "./linked.ts";
import { builtInFormat } from "./number-formats.ts";
import type { Main, Package } from "./package.ts";
import { placeOf } from "./references.ts";
import { all, child, type Element, isOn, isTrue } from "./xml.ts";

export interface Book {
  pack: Package;
  strings: string[];
  styles: { pattern: string | undefined; isBold: boolean; isStruck: boolean }[];
  countsFrom1904: boolean;
  withMarks: boolean;
  sheets: { place: Part["place"]; path: string | undefined }[];
}

export interface Sheet {
  /** Without its rows. */
  root: Element;
  drawings: Block[];
  comments: { reference: string; author: string | undefined; text: string }[];
  /** The page's headers and footers. */
  margins: string[];
  merges: string[];
}

/** Fonts, sizes, colours, and the places of the page's number and the date. */
const HEADER_CODE = /&(?:"[^"]*"|\d+|K\w{6}|[A-Z])/g;

export async function openBook({ pack, root, links, withMarks }: Main): Promise<Book> {
  const strings: string[] = [];
  const shared = links.find(({ type }) => type === "sharedStrings");
  if (shared) await pack.xml(shared.path, (one) => one.name === "si" && strings.push(stringOf(one)) > 0);
  const styles = stylesOf((await pack.xmlOfType(links, "styles"))[0]);
  const countsFrom1904 = isTrue(child(root, "workbookPr")?.attributes.date1904);
  const sheets = all(child(root, "sheets"), "sheet").map(({ attributes }, at) => {
    const link = links.find(({ id }) => id === attributes[":id"]);
    if (!link && attributes[":id"]) throw new Error(`its sheet ${attributes.name} is missing.`);
    const isHidden = (attributes.state ?? "visible") !== "visible";
    return { place: { kind: "sheet" as const, number: at + 1, name: attributes.name, isHidden }, path: link?.path };
  });
  return { pack, strings, styles, countsFrom1904, withMarks, sheets };
}

function stylesOf(sheet: Element | undefined): Book["styles"] {
  const own = new Map(all(child(sheet, "numFmts"), "numFmt").map(({ attributes: a }) => [a.numFmtId, a.formatCode]));
  const fonts = all(child(sheet, "fonts"), "font");
  return all(child(sheet, "cellXfs"), "xf").map(({ attributes: { numFmtId, fontId } }) => ({
    pattern: own.get(numFmtId) ?? builtInFormat(Number(numFmtId)),
    isBold: isOn(child(fonts[Number(fontId)], "b")),
    isStruck: isOn(child(fonts[Number(fontId)], "strike")),
  }));
}

/** `take` gets each row with its number and its cells by column, both from 0. */
export async function readSheet(
  { pack, withMarks }: Book,
  path: string,
  take: (number: number, cells: [column: number, cell: Element][], row: Element) => void,
): Promise<Sheet> {
  let number = 0;
  const root = await pack.xml(path, (row) => {
    if (row.name !== "row") return false;
    number = Number(row.attributes.r) || number + 1;
    let column = -1;
    const cells = row.children.map((cell): [number, Element] => {
      column = cell.attributes.r ? placeOf(cell.attributes.r).column : column + 1;
      return [column, cell];
    });
    take(number - 1, cells, row);
    return true;
  });
  const links = await pack.links(path);
  const drawings: Block[][] = [];
  for (const { path: drawing } of links.filter(({ type }) => type === "drawing")) {
    const linked = await readLinked(pack, await pack.links(drawing));
    drawings.push(blocksOf(await pack.xml(drawing), { linked, withMarks }));
  }
  const comments = (await pack.xmlOfType(links, "comments")).flatMap((list) => {
    const authors = all(list, "author");
    return all(list, "comment").map((comment) => ({
      reference: comment.attributes.ref ?? "",
      author: authors[Number(comment.attributes.authorId)]?.text,
      text: oneLine(stringOf(child(comment, "text"))),
    }));
  });
  const margins = (child(root, "headerFooter")?.children ?? []).map(({ text }) => {
    const pieces = text.split("&&").map((piece) => piece.replace(HEADER_CODE, " "));
    return oneLine(pieces.join("&"));
  });
  const merges = all(child(root, "mergeCells"), "mergeCell").map(({ attributes }) => attributes.ref ?? "");
  return { root, drawings: drawings.flat(), comments, margins: margins.filter(Boolean), merges };
}

/** Undefined for a number, which its format has yet to shape. */
export function textIn(cell: Element, book: Book): string | undefined {
  const [type, value = ""] = [cell.attributes.t, child(cell, "v")?.text];
  if (type === "inlineStr") return stringOf(child(cell, "is"));
  if (!value) return "";
  if (type === "s") {
    const text = book.strings[Number(value)];
    if (text === undefined) throw new Error("the text of its cells is missing.");
    return text;
  }
  if (type === "b") return isTrue(value) ? "TRUE" : "FALSE";
  if (type === "d") return value.replace(/T00:00:00(\.0+)?Z?$/, "");
  if (type === "str" || type === "e") return unescaped(value);
  return undefined;
}

/** A formula that no program has worked out yet. */
export function lacksValue(cell: Element): boolean {
  const [type, value] = [cell.attributes.t, child(cell, "v")];
  return !!child(cell, "f") && type !== "inlineStr" && (type === "str" ? !value : !value?.text);
}

/** Without the readings that Japanese cells keep beside their text. */
function stringOf(item: Element | undefined): string {
  const runs = item?.children.map((one) => (one.name === "r" ? child(one, "t") : one.name === "t" ? one : undefined));
  return unescaped(runs?.map((run) => run?.text ?? "").join("") ?? "");
}

function unescaped(text: string): string {
  return text.replace(/_x([0-9a-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}
