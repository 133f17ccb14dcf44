// A page as a browser would show it with no style sheet and no script.
import { type DefaultTreeAdapterTypes as Dom, defaultTreeAdapter, parse } from "parse5";
import { type Block, type Content, heading, oneLine, paragraph, raised, SOFT_HYPHEN, wordsOf } from "./blocks.ts";
import { LIMITS, tooDeep } from "./refusal.ts";
import { spanOf, tablesOfCells } from "./tables.ts";

const setOf = (names: string): Set<string> => new Set(names.split(/\s+/));
const UNSEEN = setOf("title script style noscript noembed datalist rp metadata defs annotation");
const BLOCKS = setOf(`address article aside blockquote caption center dd details dialog div dl dt fieldset figcaption
  figure footer form header hgroup hr legend li main menu nav ol p pre section summary table td th tr ul`);
/** Boxes in a line, whose words do not run into their neighbours'. */
const BOXES = setOf("button label object option rt text textarea");
const TABLE_ROLES = setOf("table grid treegrid");
const ROW_ROLES = setOf("row");
const CELL_ROLES = setOf("cell gridcell columnheader rowheader");
const IDLE_JOINT = /(?<![\p{L}\p{N}])\u00ad|\u00ad(?![\p{L}\p{N}\u00ad])/gu;
const HIDING = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;

const attribute = (element: Dom.Element, name: string): string | undefined =>
  element.attrs.find((one) => one.name === name)?.value;
const has = (element: Dom.Element, name: string): boolean => attribute(element, name) !== undefined;
const roleOf = (element: Dom.Element): string => attribute(element, "role") ?? "";
const childrenOf = (parent: Dom.ParentNode, ...names: string[]): Dom.Element[] =>
  parent.childNodes.filter((node): node is Dom.Element => names.includes(node.nodeName));

export function readHtml(html: string): Content {
  const page = parsePage(html);
  const [title] = ["html", "head", "title"].reduce<Dom.ParentNode[]>(
    (parents, name) => parents.flatMap((parent) => childrenOf(parent, name)),
    [page],
  );
  return { title: title && wordsOf(blocksIn(title)), parts: [{ blocks: blocksIn(page) }] };
}

export const blocksOfHtml = (html: string): Block[] => blocksIn(parsePage(html));

/** The parser's time is the square of the depth, so it is stopped as it goes. */
function parsePage(html: string): Dom.Document {
  let depth = 0;
  const treeAdapter = {
    ...defaultTreeAdapter,
    onItemPush() {
      if (++depth > LIMITS.depth) throw tooDeep();
    },
    onItemPop: () => void depth--,
  };
  return parse(html, { treeAdapter });
}

function blocksIn(root: Dom.ParentNode): Block[] {
  const blocks: Block[][] = [];
  let line = "";
  /** A list item's, until its first text comes. */
  let marker = "";
  let preformatted = 0;
  let lastEnded: { name: string; at: number } | undefined;

  function endBlock(...more: Block[][]): void {
    const joined = line.replace(IDLE_JOINT, "");
    const text = preformatted ? joined.trimEnd() : joined.split("\n").map(oneLine).join("\n").trim();
    if (text) blocks.push(paragraph(marker + text));
    if (text) marker = "";
    blocks.push(...more);
    [line, lastEnded] = ["", undefined];
  }

  function visitChildren(parent: Dom.ParentNode): void {
    let number = parent.nodeName === "ol" ? Number(attribute(parent as Dom.Element, "start") ?? 1) : Number.NaN;
    for (const node of parent.childNodes) {
      if ("value" in node) line += preformatted ? node.value : node.value.replace(/\s+/g, " ");
      if (!("tagName" in node) || isUnseen(node)) continue;
      if (node.tagName === "li") {
        endBlock();
        number = Number(attribute(node, "value") ?? number);
        marker = Number.isNaN(number) ? "- " : `${number++}. `;
      }
      visit(node);
      if (node.tagName === "li") marker = "";
    }
  }

  function visit(element: Dom.Element): void {
    const name = element.tagName;
    const shown = shownBy(element);
    if (shown !== undefined) line += shown;
    else if (/^h[1-6]$/.test(name)) endBlock(heading(Number(name[1]), wordsOf(blocksIn(element))));
    else if (name === "table") endBlock(tablesIn(element));
    else if (TABLE_ROLES.has(roleOf(element))) endBlock(tablesByRole(element));
    else if (name === "iframe") endBlock(blocksOfHtml(attribute(element, "srcdoc") ?? ""));
    else if (name === "template") visitChildren((element as Dom.Template).content);
    else if (BLOCKS.has(name)) {
      endBlock();
      if (name === "pre") preformatted++;
      visitChildren(element);
      endBlock();
      if (name === "pre") preformatted--;
    } else {
      // A drawing's label begins each of its lines at a place of its own.
      if (BOXES.has(name) || (name === "tspan" && has(element, "x"))) line += " ";
      else if (!preformatted && lastEnded?.at === line.length) line += jointOf(lastEnded.name, name);
      visitChildren(element);
      if (BOXES.has(name)) line += " ";
      lastEnded = { name, at: line.length };
    }
  }

  visitChildren(root);
  endBlock();
  return blocks.flat();
}

/** Between two elements that touch. A style sheet may set spans apart, or they may be the parts of one word. */
function jointOf(before: string, after: string): string {
  if (before !== after) return "";
  return after === "a" ? " " : after === "span" ? SOFT_HYPHEN : "";
}

function isUnseen(element: Dom.Element): boolean {
  if (UNSEEN.has(element.tagName)) return true;
  if (element.tagName === "template") return !has(element, "shadowrootmode") || !("content" in element);
  // A click or a search shows these.
  if (roleOf(element) === "tabpanel" || attribute(element, "hidden") === "until-found") return false;
  const isWhole = element.tagName === "body" || element.tagName === "html";
  return !isWhole && (has(element, "hidden") || HIDING.test(attribute(element, "style") ?? ""));
}

/** What an element shows in place of its children, if it does. */
function shownBy(element: Dom.Element): string | undefined {
  const apart = (text = ""): string => ` ${oneLine(text)} `;
  switch (element.tagName) {
    case "br":
      return "\n";
    case "sup":
      return raised(wordsOf(blocksIn(element)));
    case "img":
    case "area":
      return apart(attribute(element, "alt"));
    case "select": {
      if (has(element, "multiple") || Number(attribute(element, "size")) > 1) return undefined;
      const options = [element, ...childrenOf(element, "optgroup")].flatMap((group) => childrenOf(group, "option"));
      const chosen = options.findLast((option) => has(option, "selected")) ?? options[0];
      return apart(chosen && (attribute(chosen, "label") || wordsOf(blocksIn(chosen))));
    }
    case "textarea":
      return element.childNodes.length > 0 ? undefined : apart(attribute(element, "placeholder"));
    case "input": {
      const type = attribute(element, "type")?.toLowerCase();
      if (type === "hidden" || type === "password") return "";
      if (type === "checkbox" || type === "radio") return apart(has(element, "checked") ? "☒" : "☐");
      return apart(attribute(element, type === "image" ? "alt" : "value") || attribute(element, "placeholder"));
    }
    default:
      return undefined;
  }
}

function tablesIn(table: Dom.Element): Block[] {
  const groups = ["thead", "tbody", "tfoot"].flatMap((name) => childrenOf(table, name));
  const rows = groups.flatMap((group) => {
    const own = isUnseen(group) ? [] : childrenOf(group, "tr").filter((row) => !isUnseen(row));
    return own.map((row, index) => {
      const elements = childrenOf(row, "th", "td").filter((cell) => !isUnseen(cell));
      const cells = elements.map((cell) => {
        const [span, left] = [attribute(cell, "rowspan"), own.length - index];
        const down = span === "0" ? left : spanOf(span, left);
        return { blocks: blocksIn(cell), across: spanOf(attribute(cell, "colspan")), down };
      });
      const isMarked = group.tagName === "thead" || (cells.length > 0 && elements.every((one) => one.tagName === "th"));
      return { cells, isMarked };
    });
  });
  const inCells = rows.flatMap(({ cells }) => cells.flatMap(({ blocks }) => blocks));
  const isLayout =
    roleOf(table) === "presentation" ||
    (!rows.some(({ isMarked }) => isMarked) && inCells.some(({ kind }) => kind !== "text"));
  return [...childrenOf(table, "caption").flatMap(blocksIn), ...(isLayout ? inCells : tablesOfCells(rows))];
}

/** At any depth, but not inside one another. */
function withRole(parent: Dom.Element, roles: Set<string>): Dom.Element[] {
  return parent.childNodes.flatMap((node) => {
    if (!("tagName" in node) || isUnseen(node)) return [];
    return roles.has(roleOf(node)) ? [node] : withRole(node, roles);
  });
}

/** A table of plain boxes, whose roles say what they are. What stands outside its cells comes before it. */
function tablesByRole(table: Dom.Element): Block[] {
  const rows = withRole(table, ROW_ROLES).map((row) => {
    const elements = withRole(row, CELL_ROLES);
    const cells = elements.map((cell) => ({ blocks: blocksIn(cell), across: 1, down: 1 }));
    for (const cell of elements) cell.childNodes = [];
    return { cells, isMarked: elements.some((cell) => roleOf(cell) === "columnheader") };
  });
  return [...blocksIn(table), ...tablesOfCells(rows)];
}
