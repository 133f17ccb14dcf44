// A workbook cell by cell, each in its own place, with its exact value and its formula.
import { aside, type Content, commentBy, type Grid, type GridCell, oneLine, type Part, spellsOut } from "../blocks.ts";
import { checkCells } from "../tables.ts";
import { numberCell } from "./number-formats.ts";
import { moved, placeOf } from "./references.ts";
import { type Book, lacksValue, readSheet, textIn } from "./workbook.ts";
import { all, child, type Element, isTrue } from "./xml.ts";

const [MAX_ROWS, MAX_COLUMNS] = [2 ** 20, 2 ** 14];
/** What Excel puts before a comment with replies, for programs that know none. */
const THREAD_PREAMBLE = /^\[[^\]]+\] .{0,400}?linkid=870924 \S+ ?/;

export async function readGrids(book: Book, root: Element): Promise<Content> {
  const parts: Part[] = [];
  for (const { place, path } of book.sheets)
    parts.push({ place, ...(path ? await readGrid(book, path) : { blocks: [] }) });
  if (isTrue(child(root, "calcPr")?.attributes.fullCalcOnLoad)) distrustZeros(parts);
  const names = all(child(root, "definedNames"), "definedName").flatMap(
    ({ attributes: { name = "", hidden }, text }) =>
      name.startsWith("_xlnm.") || isTrue(hidden) ? [] : oneLine(`${name} = ${text}`),
  );
  parts.at(-1)?.blocks.push(...aside("Names in the workbook", names.join("; ")));
  return { parts };
}

async function readGrid(book: Book, path: string): Promise<Pick<Part, "grid" | "blocks">> {
  const rows = new Map<number, Grid["rows"][number]>();
  const shared = new Map<string | undefined, { text: string; row: number; column: number }>();
  let count = 0;

  function formulaOf(cell: Element, row: number, column: number): string | undefined {
    const { text = "", attributes = {} } = child(cell, "f") ?? {};
    if (text && attributes.t === "shared") shared.set(attributes.si, { text, row, column });
    const first = !text && attributes.t === "shared" ? shared.get(attributes.si) : undefined;
    const own = first ? moved(first.text, row - first.row, column - first.column) : text;
    return own ? `=${own.replace(/^=/, "")}` : undefined;
  }

  const sheet = await readSheet(book, path, (number, given, { attributes }) => {
    const cells = new Map<number, GridCell>();
    let isBold = true;
    for (const [column, element] of given) {
      const style = book.styles[Number(element.attributes.s ?? 0)];
      const text = textIn(element, book);
      const cell: GridCell =
        text === undefined
          ? numberCell(child(element, "v")?.text ?? "", style?.pattern, book.countsFrom1904)
          : { shown: oneLine(text), exact: text };
      const formula = formulaOf(element, number, column);
      if (formula) Object.assign(cell, { formula, isUncalculated: lacksValue(element) });
      if (!formula && !cell.exact.trim()) continue;
      if (style?.isStruck) cell.remarks = ["struck out"];
      cells.set(column, cell);
      isBold &&= style?.isBold ?? false;
    }
    count += cells.size;
    checkCells(count);
    if (cells.size > 0) rows.set(number, { number, cells, isHidden: isTrue(attributes.hidden), isBold });
  });

  const remark = (cell: GridCell | undefined, text: string): void => {
    if (!cell) return;
    cell.remarks ??= [];
    cell.remarks.push(text);
  };
  for (const merge of sheet.merges) {
    const { row, column } = placeOf(merge);
    remark(rows.get(row)?.cells.get(column), `merged ${merge}`);
  }
  const addresses = await book.pack.addresses(path);
  for (const { attributes } of all(child(sheet.root, "hyperlinks"), "hyperlink")) {
    const { row, column } = placeOf(attributes.ref ?? "");
    const [cell, address] = [rows.get(row)?.cells.get(column), addresses.get(attributes[":id"])];
    if (cell && address && !spellsOut(cell.exact, address)) remark(cell, `link ${oneLine(address)}`);
  }
  for (const { reference, author, text } of sheet.comments) {
    const { row: number, column } = placeOf(reference);
    const row = rows.get(number) ?? { number, cells: new Map(), isHidden: false, isBold: false };
    if (!row.cells.has(column)) row.cells.set(column, { shown: "", exact: "" });
    rows.set(number, row);
    // A thread has its id in the author's place.
    remark(row.cells.get(column), `${commentBy(author?.replace(/^tc=.*/, ""))}: ${text.replace(THREAD_PREAMBLE, "")}`);
  }
  const blocks = [...sheet.drawings, ...aside("Page header or footer", sheet.margins.join("; "))];
  return { grid: gridOf([...rows.values()], sheet.root), blocks };
}

function gridOf(rows: Grid["rows"], sheet: Element): Grid {
  const used = new Set(rows.values().flatMap(({ cells }) => cells.keys()));
  const isWithin = (number: number, end: number): boolean => Number.isInteger(number) && number >= 0 && number < end;
  if (
    !rows.every(({ number }) => isWithin(number, MAX_ROWS)) ||
    !used.values().every((at) => isWithin(at, MAX_COLUMNS))
  ) {
    throw new Error("a cell lies outside its sheet.");
  }
  const hidden = new Uint8Array(MAX_COLUMNS);
  for (const { attributes } of all(child(sheet, "cols"), "col")) {
    if (isTrue(attributes.hidden)) hidden.fill(1, Number(attributes.min) - 1, Number(attributes.max));
  }
  const columns = [...used].map((number) => ({ number, isHidden: hidden[number] === 1 }));
  const inOrder = <T extends { number: number }>(list: T[]): T[] =>
    list.sort((one, other) => one.number - other.number);
  return { rows: inOrder(rows), columns: inOrder(columns) };
}

/** Some writers store 0 for each formula, and ask the next program to work them out. */
function distrustZeros(parts: Part[]): void {
  for (const { grid } of parts) {
    const formulas = (grid?.rows ?? []).flatMap(({ cells }) => [...cells.values()].filter(({ formula }) => formula));
    // Under a date's format, 0 is midnight or the day before the first.
    if (!formulas.every(({ exact }) => /^(0|00?:00:00|1900-01-00|1904-01-01|)$/.test(exact))) continue;
    for (const cell of formulas) Object.assign(cell, { shown: "", exact: "", isRounded: false, isUncalculated: true });
  }
}
