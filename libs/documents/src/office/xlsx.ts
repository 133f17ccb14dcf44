import { type Block, type Content, oneLine, type Part, paragraph } from "../blocks.ts";
import { checkCells, type Row, tablesOf } from "../tables.ts";
import { blocksOf } from "./body.ts";
import { readLinked } from "./linked.ts";
import { builtInFormat, shownNumber } from "./number-formats.ts";
import type { Main, Package } from "./package.ts";
import { all, child, type Element, isOn, isTrue } from "./xml.ts";

interface Book {
  pack: Package;
  strings: string[];
  styles: { pattern: string | undefined; isBold: boolean }[];
  countsFrom1904: boolean;
  /** Formulas that no program has worked out yet. */
  uncalculated: number;
}

/** By number, from 0. Only what is filled is there. */
type Grid = Map<number, { cells: Map<number, string>; isMarked: boolean }>;

/** Fonts, sizes, colours, and the places of the page's number and the date. */
const HEADER_CODE = /&(?:"[^"]*"|\d+|K\w{6}|[A-Z])/g;

export async function readXlsx({ pack, root, links }: Main): Promise<Content> {
  const strings: string[] = [];
  const shared = links.find(({ type }) => type === "sharedStrings");
  if (shared) await pack.xml(shared.path, (one) => one.name === "si" && strings.push(stringOf(one)) > 0);
  const styles = stylesOf((await pack.xmlOfType(links, "styles"))[0]);
  const countsFrom1904 = isTrue(child(root, "workbookPr")?.attributes.date1904);
  const book: Book = { pack, strings, styles, countsFrom1904, uncalculated: 0 };
  const parts: Part[] = [];
  for (const { attributes } of all(child(root, "sheets"), "sheet")) {
    const link = links.find(({ id }) => id === attributes[":id"]);
    if (!link && attributes[":id"]) throw new Error(`its sheet ${attributes.name} is missing.`);
    const place = { kind: "sheet" as const, number: parts.length + 1, name: attributes.name };
    parts.push({ place, blocks: link ? await readSheet(book, link.path) : [] });
  }
  const notice = `The file holds no value for ${book.uncalculated} of its formulas. Open it in a spreadsheet, and save it again.`;
  return { parts, notice: book.uncalculated > 0 ? notice : undefined };
}

function stylesOf(sheet: Element | undefined): Book["styles"] {
  const own = new Map(all(child(sheet, "numFmts"), "numFmt").map(({ attributes: a }) => [a.numFmtId, a.formatCode]));
  const fonts = all(child(sheet, "fonts"), "font");
  return all(child(sheet, "cellXfs"), "xf").map(({ attributes: { numFmtId, fontId } }) => ({
    pattern: own.get(numFmtId) ?? builtInFormat(Number(numFmtId)),
    isBold: isOn(child(fonts[Number(fontId)], "b")),
  }));
}

async function readSheet(book: Book, path: string): Promise<Block[]> {
  const { pack } = book;
  const grid: Grid = new Map();
  let number = 0;
  const sheet = await pack.xml(path, (row) => {
    if (row.name !== "row") return false;
    number = Number(row.attributes.r) || number + 1;
    const cells = new Map<number, string>();
    let [column, isMarked] = [-1, true];
    for (const cell of row.children) {
      column = cell.attributes.r ? placeOf(cell.attributes.r).column : column + 1;
      const text = shownIn(cell, book);
      if (!text) continue;
      cells.set(column, text);
      isMarked &&= book.styles[Number(cell.attributes.s)]?.isBold ?? false;
    }
    if (cells.size > 0) grid.set(number - 1, { cells, isMarked });
    return true;
  });
  const links = await pack.links(path);
  const drawings: Block[][] = [];
  for (const { path: drawing } of links.filter(({ type }) => type === "drawing")) {
    drawings.push(blocksOf(await pack.xml(drawing), { linked: await readLinked(pack, await pack.links(drawing)) }));
  }
  const comments = (await pack.xmlOfType(links, "comments")).flatMap((list) => all(list, "comment"));
  const remarks = [
    ...comments.map((comment) => `Comment on ${comment.attributes.ref}: ${stringOf(child(comment, "text"))}`),
    ...(child(sheet, "headerFooter")?.children ?? []).map(({ text }) =>
      oneLine(
        text
          .split("&&")
          .map((piece) => piece.replace(HEADER_CODE, " "))
          .join("&"),
      ),
    ),
  ];
  const merges = all(child(sheet, "mergeCells"), "mergeCell").map(({ attributes }) => attributes.ref ?? "");
  return [...tablesOf(rowsOf(grid, merges)), ...drawings.flat(), ...paragraph(remarks.filter(Boolean).join("\n"))];
}

function shownIn(cell: Element, book: Book): string {
  const { t: type, s: style } = cell.attributes;
  const [value = "", formula] = [child(cell, "v")?.text, child(cell, "f")];
  if (type === "inlineStr") return stringOf(child(cell, "is"));
  if (!value && formula && type !== "str") {
    book.uncalculated++;
    return oneLine(`=${formula.text}`);
  }
  if (!value) return "";
  if (type === "s") {
    const text = book.strings[Number(value)];
    if (text === undefined) throw new Error("the text of its cells is missing.");
    return text;
  }
  if (type === "b") return isTrue(value) ? "TRUE" : "FALSE";
  if (type === "d") return value.replace(/T00:00:00(\.0+)?Z?$/, "");
  if (type === "str" || type === "e") return unescaped(value);
  return oneLine(shownNumber(value, book.styles[Number(style ?? 0)]?.pattern, book.countsFrom1904));
}

/** Without the readings that Japanese cells keep beside their text. */
function stringOf(item: Element | undefined): string {
  const runs = item?.children.map((one) => (one.name === "r" ? child(one, "t") : one.name === "t" ? one : undefined));
  return unescaped(runs?.map((run) => run?.text ?? "").join("") ?? "");
}

function unescaped(text: string): string {
  return oneLine(text.replace(/_x([0-9a-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16))));
}

function placeOf(reference: string): { row: number; column: number } {
  const [, letters = "", digits = ""] = /^\$?([A-Z]{0,3})\$?(\d*)/.exec(reference.toUpperCase()) ?? [];
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}

/** Only rows and columns that hold something are laid out, so a stray cell far away costs nothing. */
function rowsOf(grid: Grid, merges: string[]): Row[] {
  const ascending = (numbers: Iterable<number>): number[] => [...numbers].sort((one, other) => one - other);
  const numbers = ascending(grid.keys());
  const columns = ascending(new Set(grid.values().flatMap(({ cells }) => cells.keys())));
  let count = numbers.length * columns.length;
  checkCells(count);
  const places = new Map(numbers.map((number, index) => [number, index]));
  for (const merge of merges) {
    const [from = placeOf(""), to = from] = merge.split(":").map(placeOf);
    const text = grid.get(from.row)?.cells.get(from.column);
    if (!text) continue;
    const covered = columns.filter((column) => column >= from.column && column <= to.column);
    for (let at = places.get(from.row) ?? 0; (numbers[at] ?? Number.POSITIVE_INFINITY) <= to.row; at++) {
      count += covered.length;
      checkCells(count);
      for (const column of covered) grid.get(numbers[at] ?? -1)?.cells.set(column, text);
    }
  }
  return numbers.flatMap((number, index) => {
    const { cells, isMarked } = grid.get(number) ?? {};
    const row = { cells: columns.map((column) => cells?.get(column) ?? ""), isMarked };
    return numbers[index - 1] === number - 1 ? [row] : [{ cells: [] }, row];
  });
}
