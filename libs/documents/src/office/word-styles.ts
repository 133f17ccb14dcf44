// Which paragraphs are headings, and the numbers that Word shows before them, which no file holds as text.
import { all, child, type Element, valueAt } from "./xml.ts";

const LEVELS = 9;
const MAX_BASES = 20;
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

const byAttribute = (elements: Element[], name: string): Map<string | undefined, Element> =>
  new Map(elements.map((element) => [element.attributes[name] ?? "", element]));

/** The function counts as it goes, so give it each paragraph once and in order. */
export function paragraphStyles(styleSheet: Element | undefined, numbering: Element | undefined) {
  const styles = byAttribute(all(styleSheet, "style"), "styleId");
  const nextLabel = counter(numbering);
  return (paragraph: Element): { level?: number; label?: string } => {
    const id = valueAt(paragraph, "pPr", "pStyle");
    const chain = [paragraph];
    for (let style = styles.get(id); style && chain.length < MAX_BASES; style = styles.get(valueAt(style, "basedOn"))) {
      chain.push(style);
    }
    const inherited = (...path: string[]): string | undefined =>
      chain.map((one) => valueAt(one, "pPr", ...path)).find((value) => value !== undefined);
    // A built-in style has its English name in every language.
    const name = valueAt(chain[1], "name") ?? id ?? "";
    const named = /^title$/i.test(name) ? 1 : Number(/^heading ?(\d)$/i.exec(name)?.[1]);
    const level = named || Number(inherited("outlineLvl")) + 1;
    const label = nextLabel(inherited("numPr", "numId"), Math.min(LEVELS - 1, Number(inherited("numPr", "ilvl")) || 0));
    return { level: level >= 1 && level <= LEVELS ? level : undefined, label };
  };
}

function counter(numbering: Element | undefined): (list: string | undefined, depth: number) => string | undefined {
  const lists = byAttribute(all(numbering, "num"), "numId");
  const schemes = byAttribute(all(numbering, "abstractNum"), "abstractNumId");
  /** Lists of one scheme count on together, unless one says where it starts. */
  const countsOf = new Map<Element, (number | undefined)[]>();
  const begun = new Set<string>();
  const atDepth = (elements: Element[], depth: number): Element | undefined =>
    elements.find(({ attributes }) => Number(attributes.ilvl) === depth);

  return (id, depth) => {
    const list = lists.get(id);
    const scheme = schemes.get(valueAt(list, "abstractNumId"));
    if (!scheme) return undefined;
    const overrideAt = (at: number) => atDepth(all(list, "lvlOverride"), at);
    const levelAt = (at: number) => child(overrideAt(at), "lvl") ?? atDepth(all(scheme, "lvl"), at);
    const startAt = (at: number): number => Number(valueAt(levelAt(at), "start") ?? 1);
    const counts = countsOf.get(scheme)?.slice(0, depth + 1) ?? [];
    const restart = begun.has(`${id} ${depth}`) ? undefined : valueAt(overrideAt(depth), "startOverride");
    begun.add(`${id} ${depth}`);
    counts[depth] = restart ? Number(restart) : (counts[depth] ?? startAt(depth) - 1) + 1;
    countsOf.set(scheme, counts);
    if (valueAt(levelAt(depth), "numFmt") === "bullet") return "-";
    return valueAt(levelAt(depth), "lvlText")?.replace(/%([1-9])/g, (_, place) => {
      const style = child(levelAt(depth), "isLgl") ? "decimal" : valueAt(levelAt(place - 1), "numFmt");
      return numeral(counts[place - 1] ?? startAt(place - 1), style);
    });
  };
}

function numeral(number: number, style = "decimal"): string {
  if (style === "none") return "";
  if (style === "decimalZero") return String(number).padStart(2, "0");
  if (!/Letter|Roman/.test(style) || !(number >= 1 && number < 4_000)) return String(number);
  const letters = String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));
  const text = style.endsWith("Letter") ? letters : roman(number);
  return style.startsWith("upper") ? text.toUpperCase() : text;
}

function roman(number: number): string {
  const [sign, value] = ROMAN.find(([, worth]) => worth <= number) ?? [];
  return sign && value ? sign + roman(number - value) : "";
}
