// What every format is read into.

/** Stands where one word may be two, as at a line's end nothing tells "re-sign" from "resign". `textOf` drops it. */
export const SOFT_HYPHEN = "\u00ad";

export interface Table {
  kind: "table";
  columns: string[];
  /** Each cell is one line. A row may end early. */
  rows: string[][];
}

export type Block = { kind: "heading"; level: number; text: string } | { kind: "text"; text: string } | Table;

/** A spreadsheet's cell, for one who computes from it or changes it. */
export interface GridCell {
  /** As the sheet shows it, but for a date, which is in ISO 8601. */
  shown: string;
  /** With no format, and with its own spaces and line ends. */
  exact: string;
  /** `shown` lacks digits or the sign. */
  isRounded?: boolean;
  /** With its `=`. */
  formula?: string;
  isUncalculated?: boolean;
  remarks?: string[];
}

/** Rows and columns count from 0, and come in order. Only what is filled is there. */
export interface Grid {
  rows: { number: number; cells: Map<number, GridCell>; isHidden: boolean; isBold: boolean }[];
  columns: { number: number; isHidden: boolean }[];
}

export interface Part {
  /** A format that has none of these has one part, with no place. */
  place?: { kind: "page" | "slide" | "sheet"; number: number; name?: string; isHidden?: boolean };
  /** Of a sheet that is read with marks. Its blocks are then what stands beside the cells. */
  grid?: Grid;
  blocks: Block[];
}

export interface Content {
  title?: string;
  parts: Part[];
  /** What a person would see and the reader did not. */
  notice?: string;
}

export interface Reading extends Content {
  mediaType: string;
  /** Empty if it has none. */
  title: string;
}

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

/** No block for no text. */
export const paragraph = (text: string): Block[] => (text.trim() ? [{ kind: "text", text }] : []);

/** What is no part of the running text, such as a comment. No block for no text. */
export const aside = (label: string, text: string): Block[] => paragraph(text.trim() && `[${label}: ${text}]`);

export const commentBy = (author: string | undefined): string =>
  author?.trim() ? `Comment by ${oneLine(author)}` : "Comment";

/** Whether a link's address is there to read already. */
export const spellsOut = (text: string, address: string): boolean =>
  text.includes(address.replace(/^(https?:\/\/|mailto:)|\/$/g, ""));

export const heading = (level: number, text: string): Block[] =>
  text.trim() ? [{ kind: "heading", level, text: oneLine(text) }] : [];

/** A raised number is a note's mark or a power, and no part of the word or the number before it. */
export const raised = (text: string): string => (/^[-−]?\d/.test(text) ? `^${text}` : text);

/** The column names, and then each row. */
export function linesOfTable({ columns, rows }: Table): string[] {
  const lineOf = (cells: string[]): string => cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ");
  return [columns, ...rows].map((cells) => lineOf(cells).trim());
}

/** As a person or a model would read it. */
export function textOf(blocks: Block[]): string {
  const texts = blocks.map((block) => {
    if (block.kind === "table") return linesOfTable(block).join("\n");
    return block.kind === "heading" ? `${"#".repeat(block.level)} ${block.text}` : block.text;
  });
  return texts.join("\n\n").replaceAll(SOFT_HYPHEN, "");
}

/** For a cell, a note or a title, in which headings and tables are only words. */
export function wordsOf(blocks: Block[]): string {
  return oneLine(blocks.map((block) => (block.kind === "table" ? textOf([block]) : block.text)).join(" "));
}
