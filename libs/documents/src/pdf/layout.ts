// Fragments as paragraphs, columns and tables. The order of drawing is nearly always that of reading, and is kept.
import { type Block, paragraph } from "../blocks.ts";
import { beginsTable, tablesOf } from "../tables.ts";
import type { Fragment } from "./fragments.ts";
import { inRows, WORDS_OF_PROSE } from "./stacks.ts";

/** Side by side. A cell whose text is wrapped has line ends, and the `base` of its last line. */
type Line = Fragment[];

const MIN_TABLE_CELLS = 6;
/** A jump further up than this many font sizes is to the next column of the page, and not to the next cell. */
const TALLEST_ROW = 10;
const PARAGRAPH_GAP = 1.7;
/** What may stand between two pieces of one table: a subtitle, or a page's footer and the next one's header. */
const LINES_WITHIN_TABLE = 2;
const LINES_OF_MARGINS = 6;

const overlap = (one: Fragment, other: Fragment): number =>
  Math.min(one.right, other.right) - Math.max(one.left, other.left);

/** Takes a document's pages in order, since a table may go on from one to the next. */
export class Layout {
  #table: { anchors: Line; columns: string[]; lastRow: string[]; font?: string } | undefined;
  #linesSinceTable = 0;

  blocksOf(fragments: Fragment[]): Block[] {
    if (this.#linesSinceTable > LINES_OF_MARGINS) this.#table = undefined;
    this.#linesSinceTable = -LINES_OF_MARGINS;
    const runs: Line[][] = [];
    for (const line of linesOf(inRows(fragments))) {
      const run = runs.at(-1);
      if (run?.[0] && run[0].length > 1 === line.length > 1) run.push(line);
      else runs.push([line]);
    }
    const blocks: Block[][] = [];
    let prose: Line[][] = [];
    for (const run of runs) {
      const own = run[0]?.length === 1 ? undefined : this.#sideBySide(run);
      if (own) blocks.push(paragraph(proseOf(prose.flat())), own);
      if (own) prose = [];
      else prose.push(run);
      this.#linesSinceTable = own ? 0 : this.#linesSinceTable + run.length;
    }
    if (!blocks.some((own) => own.at(-1)?.kind === "table")) this.#table = undefined;
    return [...blocks.flat(), ...paragraph(proseOf(prose.flat()))];
  }

  /** Undefined if the lines are too few to be columns or a table. */
  #sideBySide(run: Line[]): Block[] | undefined {
    const anchors = run.reduce((widest, line) => (line.length > widest.length ? line : widest));
    const before = this.#linesSinceTable <= LINES_WITHIN_TABLE ? this.#table : undefined;
    if (before && fits(anchors, before.anchors)) {
      const rows = run.map((line) => cellsOf(line, before.anchors));
      const [first = []] = rows;
      const isRepeated = first.join() === before.columns.join();
      const isMarked = run[0]?.every(({ font }) => font !== before.font);
      if (isRepeated || !beginsTable({ cells: first, isMarked }, before.lastRow)) {
        before.lastRow = rows.at(-1) ?? [];
        return [{ kind: "table", columns: before.columns, rows: rows.slice(isRepeated ? 1 : 0) }];
      }
    }
    const rows = run.map((line) => cellsOf(line, anchors));
    if (run.length > 1 && isProse(run, anchors)) {
      return paragraph(anchors.map((_, at) => rows.flatMap((cells) => cells[at] || []).join("\n")).join("\n"));
    }
    if (run.length < 2 || run.length * anchors.length < MIN_TABLE_CELLS) return undefined;
    const blocks = tablesOf(rows.map((cells) => ({ cells })));
    const table = blocks.at(-1);
    // A form's labels and values stand side by side too, under no names.
    const hasNames = table?.kind === "table" && !table.columns.some((name) => name.endsWith(":"));
    const font = run[run.length >> 1]?.at(-1)?.font;
    this.#table = hasNames ? { anchors, columns: table.columns, lastRow: rows.at(-1) ?? [], font } : undefined;
    return blocks;
  }
}

function linesOf(fragments: Fragment[]): Line[] {
  const lines: Line[] = [];
  for (const next of fragments) {
    const line = lines.at(-1) ?? [];
    const [last, before] = [line.at(-1), line.at(-2)];
    const drop = last ? (next.base - last.base) / next.size : Number.NaN;
    if (last && next.left >= last.right && drop < (before ? TALLEST_ROW / 4 : 0.7) && drop > -TALLEST_ROW) {
      if (!before) takeWrappedLines(lines, next);
      lines.at(-1)?.push({ ...next });
    } else if (
      last &&
      before &&
      drop > 0 &&
      drop < PARAGRAPH_GAP &&
      next.left > before.right &&
      overlap(last, next) > 0
    ) {
      line[line.length - 1] = stacked(last, next);
    } else lines.push([{ ...next }]);
  }
  return lines;
}

/** The lines of a row's first cell looked like lines of their own, until the second cell began beside them. */
function takeWrappedLines(lines: Line[], beside: Fragment): void {
  for (;;) {
    const [[upper, ...others] = [], [lower] = []] = [lines.at(-2), lines.at(-1)];
    if (!upper || !lower || others.length > 0 || upper.right > beside.left) return;
    if (upper.base < beside.base - 0.7 * beside.size || upper.base >= lower.base) return;
    lines.splice(-2, 2, [stacked(upper, lower)]);
  }
}

function stacked(upper: Fragment, lower: Fragment): Fragment {
  const [left, right] = [Math.min(upper.left, lower.left), Math.max(upper.right, lower.right)];
  return { ...lower, text: `${upper.text}\n${lower.text}`, left, right };
}

/** Each fragment goes to the column that it is nearest to. */
function cellsOf(line: Line, anchors: Line): string[] {
  if (line.length === anchors.length) return line.map(({ text }) => text);
  const cells = anchors.map(() => "");
  for (const fragment of line) {
    const overlaps = anchors.map((anchor) => overlap(anchor, fragment));
    const at = overlaps.indexOf(Math.max(...overlaps));
    cells[at] = `${cells[at]} ${fragment.text}`.trim();
  }
  return cells;
}

function fits(line: Line, anchors: Line): boolean {
  return line.length === anchors.length && line.every((cell, at) => overlap(cell, anchors[at] ?? cell) > -cell.size);
}

/** Columns of running text that were drawn line by line across the page: their lines are long, and go on in the next. */
function isProse(run: Line[], anchors: Line): boolean {
  const texts = run.flat().map(({ text }) => text);
  if (anchors.length > 3 || texts.some((text) => text.includes("\n"))) return false;
  const isLong = anchors.every((_, at) => {
    const words = run.flatMap((line) => line[at]?.text.split(" ") ?? []);
    return words.length >= WORDS_OF_PROSE * run.filter((line) => line[at]).length;
  });
  return isLong && 4 * texts.filter((text) => /^\p{Ll}/u.test(text)).length >= texts.length;
}

function proseOf(lines: Line[]): string {
  const texts = lines.map((line, index) => {
    const [above, first] = [lines[index - 1]?.at(-1), line[0]];
    const isApart = above && first && first.base - above.base > PARAGRAPH_GAP * first.size;
    return (isApart ? "\n" : "") + line.map(({ text }) => text).join(line.some(isWrapped) ? "\n" : " ");
  });
  return texts.join("\n");
}

const isWrapped = ({ text }: Fragment): boolean => text.includes("\n");
