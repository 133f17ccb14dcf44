// Paragraphs, tables and shapes, which Word, PowerPoint and Excel's drawings write much alike.
import { aside, type Block, heading, oneLine, paragraph, raised, spellsOut, wordsOf } from "../blocks.ts";
import { type Cell, spanOf, tablesOfCells } from "../tables.ts";
import { all, child, type Element, isOn, isTrue, valueAt } from "./xml.ts";

export interface Surroundings {
  /** Charts, diagrams and the like, by the id of their link. */
  linked: Map<string, Block[]>;
  /** Called once for each paragraph, in order. */
  styleOf?(paragraph: Element): { level?: number; label?: string };
  noteOf?(reference: Element): { mark: string; blocks: Block[] } | undefined;
  /** Sees each paragraph and each of its elements that is shown, in order. */
  see?(element: Element): void;
  withMarks?: boolean;
  /** Of hyperlinks, by their id. */
  addresses?: Map<string | undefined, string | undefined>;
}

/** What was deleted or moved away, and properties, among which are tab stops and former states. */
const UNSEEN = new Set(["del", "moveFrom", "pPr", "rPr", "sdtPr", "rt"]);
const CHANGES = new Map(
  Object.entries({ ins: "inserted", del: "deleted", moveTo: "moved here", moveFrom: "moved away" }),
);
const SIGNS = new Map(Object.entries({ tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }));
const TITLES = new Set(["title", "ctrTitle"]);

/** Stands, among marks, for what cannot be read. */
export const PICTURE = "[Picture]";

export const placeholderOf = (shape: Element): string | undefined => {
  const placeholder = child(shape, "nvSpPr", "nvPr", "ph");
  return placeholder && (placeholder.attributes.type ?? "body");
};

export function blocksOf(element: Element | undefined, around: Surroundings): Block[] {
  if (!element || UNSEEN.has(element.name)) return [];
  const { name, attributes, children } = element;
  const inner = (): Block[] => children.flatMap((one) => blocksOf(one, around));
  switch (name) {
    case "p":
      return paragraphOf(element, around);
    case "tbl":
      return tableOf(element, around);
    case "AlternateContent":
      return firstReadable(element, around);
    case "sp":
      if (TITLES.has(placeholderOf(element) ?? "")) return heading(1, wordsOf(inner()));
      return isTrue(child(element, "nvSpPr", "cNvPr")?.attributes.hidden) ? [] : inner();
    // Word has a picture's description in both.
    case "docPr":
    case "cNvPr":
      if (name === "cNvPr" && around.styleOf) return [];
      return around.withMarks
        ? aside("Described as", oneLine(descriptionOf(element)))
        : paragraph(descriptionOf(element));
    case "pic":
    case "imagedata": {
      if (!around.withMarks) return inner();
      const own = around.styleOf ? undefined : all(element, "cNvPr")[0];
      const description = own && oneLine(descriptionOf(own));
      return description && description !== "Picture" ? aside("Picture", description) : paragraph(PICTURE);
    }
    // A watermark.
    case "textpath":
      return paragraph(attributes.string ?? "");
    case "chart":
    case "relIds":
    case "altChunk": {
      const blocks = around.linked.get(attributes[":dm"] ?? attributes[":id"] ?? "") ?? inner();
      // Its figures would pass for more rows of the sheet.
      return around.withMarks && name === "chart" ? [...paragraph("[Chart]"), ...blocks] : blocks;
    }
    default:
      return inner();
  }
}

/** Some writers put the picture's file name there. */
const descriptionOf = ({ attributes: { descr = "" } }: Element): string => (/\.\w{3,4}$/.test(descr) ? "" : descr);

/** A text box is written twice, for new programs and for old ones. */
function firstReadable({ children }: Element, around: Surroundings): Block[] {
  for (const choice of children) {
    const blocks = blocksOf(choice, around);
    if (blocks.length > 0) return blocks;
  }
  return [];
}

function paragraphOf(element: Element, around: Surroundings): Block[] {
  /** Text boxes and notes follow the paragraph that they belong to. */
  const after: Block[][] = [];
  const changes: Element[] = [];

  function textOf(node: Element): string {
    const { name, children, attributes } = node;
    if (around.withMarks && CHANGES.has(name)) changes.push(node);
    if (UNSEEN.has(name)) return "";
    around.see?.(node);
    if (name === "t") return node.text;
    if (name === "sym") return symbolOf(attributes.char);
    if (name === "ffData") return fieldOf(node);
    if (name.endsWith("Reference")) {
      const note = around.noteOf?.(node);
      after.push(note?.blocks ?? []);
      return note?.mark ?? "";
    }
    if (name === "AlternateContent") {
      const count = after.length;
      for (const choice of children) {
        const text = textOf(choice);
        if (text || after.slice(count).some(({ length }) => length > 0)) return text;
      }
      return "";
    }
    if (name === "drawing" || name === "pict" || name === "object") {
      after.push(blocksOf(node, around));
      return "";
    }
    const style = name === "r" ? child(node, "rPr") : undefined;
    if (isOn(child(style, "vanish"))) return "";
    const text = SIGNS.get(name) ?? children.map(textOf).join("");
    const link = around.withMarks && (name === "hyperlink" ? node : child(style, "hlinkClick"));
    const address = link && around.addresses?.get(link.attributes[":id"]);
    if (address && text.trim() && !spellsOut(text, address)) return `[${text}](${address})`;
    const isStruck =
      isOn(child(style, "strike") ?? child(style, "dstrike")) || /^(sng|dbl)/.test(style?.attributes.strike ?? "");
    if (around.withMarks && isStruck && text.trim()) return `~~${text}~~`;
    const isRaised =
      valueAt(style, "vertAlign") === "superscript" || Number.parseInt(style?.attributes.baseline ?? "", 10) > 0;
    // The last two are parts of a formula.
    return isRaised ? raised(text) : name === "sup" && text ? `^${text}` : name === "den" ? `/${text}` : text;
  }

  around.see?.(element);
  const text = element.children.map(textOf).join("");
  const isDeleted = !text && child(element, "pPr", "rPr", "del");
  const { level, label } = (isDeleted ? undefined : around.styleOf?.(element)) ?? {};
  const whole = label && text.trim() ? `${label} ${text}` : text;
  return [...(level ? heading(level, whole) : paragraph(whole.trim())), ...tracked(changes), ...after.flat()];
}

/** The text reads as if each change were accepted. This tells what has yet to be, and what stood there before. */
function tracked(changes: Element[]): Block[] {
  const told = changes.flatMap((change) => {
    const text = oneLine(changedText(change));
    return text ? oneLine(`${change.attributes.author ?? ""} ${CHANGES.get(change.name)} "${text}"`) : [];
  });
  return aside("Tracked changes, shown as if accepted", told.join("; "));
}

function changedText({ name, text, children }: Element): string {
  if (name === "t" || name === "delText") return text;
  return (SIGNS.get(name) ?? children.map(changedText).join("")) + (name === "p" ? " " : "");
}

/** A sign of a symbol font has no meaning without that font, but it parts words. */
function symbolOf(code = ""): string {
  return /^[0-9a-c][0-9a-f]{3}$/i.test(code) ? String.fromCharCode(Number.parseInt(code, 16)) : " ";
}

/** The older kind of form field keeps its state apart from the text. */
function fieldOf(field: Element): string {
  const [box, list] = [child(field, "checkBox"), child(field, "ddList")];
  if (box) return isOn(child(box, "checked") ?? child(box, "default")) ? "☒" : "☐";
  return all(list, "listEntry")[Number(valueAt(list, "result") ?? 0)]?.attributes.val ?? "";
}

function tableOf(table: Element, around: Surroundings): Block[] {
  /** By column: the cell that those below it may go on with. */
  const above: Cell[] = [];
  const shown = all(table, "tr").filter((row) => !child(row, "trPr", "del"));
  const rows = shown.map((row) => {
    const skipped = valueAt(row, "trPr", "gridBefore");
    let column = Number(skipped) > 0 ? spanOf(skipped) : 0;
    const cells: Cell[] = column > 0 ? [{ blocks: [], across: column, down: 1 }] : [];
    for (const cell of all(row, "tc")) {
      const { gridSpan, rowSpan, hMerge, vMerge } = cell.attributes;
      // PowerPoint writes the cells that a merged one covers.
      if (isTrue(hMerge) || isTrue(vMerge)) continue;
      const across = spanOf(gridSpan ?? valueAt(cell, "tcPr", "gridSpan"));
      const merge = child(cell, "tcPr", "vMerge");
      const upper = merge && merge.attributes.val !== "restart" ? above[column] : undefined;
      if (upper) upper.down++;
      else {
        const own = { blocks: blocksOf(cell, around), across, down: spanOf(rowSpan) };
        above[column] = own;
        cells.push(own);
      }
      column += across;
    }
    return { cells, isMarked: isOn(child(row, "trPr", "tblHeader")) };
  });
  const gone = around.withMarks ? all(table, "tr").filter((row) => child(row, "trPr", "del")) : [];
  const changes = gone.map((row) => ({ ...row, name: "del", attributes: child(row, "trPr", "del")?.attributes ?? {} }));
  return [...tablesOfCells(rows), ...tracked(changes)];
}
