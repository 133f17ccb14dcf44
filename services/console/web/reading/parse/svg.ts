import { Parser } from "htmlparser2";

const MAX_SHAPES = 50_000;
const MAX_DEPTH = 200;
const REFERENCE = /^\s*#(.+)|url\(\s*["']?#([^"')\s]+)/g;

interface Shape {
  /** Its children, and the ids that it refers to. */
  parts: (Shape | string)[];
  count?: number;
}

/**
 * A browser draws an SVG on the page's own thread, and one of a few lines can ask for billions of shapes by repeating
 * what repeats. This throws unless their number is fit to draw.
 */
export function checkSvg(text: string): true {
  // An entity would hide shapes from the count. Illustrator's own hold only addresses.
  if (/<!ENTITY\s+(?![\w-]+\s+"[^"<&%]*"\s*>)/.test(text)) throw new Error("defines entities that hold markup.");
  const root: Shape = { parts: [] };
  const open = [root];
  const named = new Map<string, Shape>();
  const idsIn = (value: string): string[] =>
    Array.from(value.matchAll(REFERENCE), ([, id, other]) => id ?? other ?? "");
  function onopentag(_name: string, attributes: Record<string, string>): void {
    const shape = { parts: Object.values(attributes).flatMap(idsIn) };
    if (attributes.id && !named.has(attributes.id)) named.set(attributes.id, shape);
    open.at(-1)?.parts.push(shape);
    if (open.push(shape) > MAX_DEPTH) throw new Error(`nests more than ${MAX_DEPTH} deep.`);
  }
  new Parser({ onopentag, onclosetag: () => open.pop() }, { xmlMode: true }).end(text);

  function countOf(part: Shape | string): number {
    const shape = typeof part === "string" ? named.get(decodeURIComponent(part.trim())) : part;
    if (shape && shape.count === undefined) {
      // A circle of references counts as endless.
      shape.count = Number.POSITIVE_INFINITY;
      shape.count = shape.parts.reduce((sum: number, inner) => sum + countOf(inner), 1);
    }
    return shape?.count ?? 0;
  }
  if (countOf(root) > MAX_SHAPES) throw new Error(`has more than ${MAX_SHAPES.toLocaleString("en")} shapes.`);
  return true;
}
