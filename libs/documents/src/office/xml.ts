// The XML of an Office file as a light tree. Prefixes are dropped: writers choose their own, and Word's and PowerPoint's
// paragraphs and tables then have the same names.
import { Parser } from "htmlparser2";
import { LIMITS, tooDeep } from "../refusal.ts";

export interface Element {
  name: string;
  /** One with a prefix is also there as `:name`, since a slide has both `id` and `r:id`. */
  attributes: Record<string, string | undefined>;
  children: Element[];
  text: string;
}

/** Sees each element at its end. One for which it returns true is dropped, so a long sheet is never held whole. */
export type Take = (element: Element) => boolean;

export function parseXml(xml: string, take?: Take): Element {
  const root: Element = { name: "", attributes: {}, children: [], text: "" };
  const open = [root];
  const parser = new Parser(
    {
      onopentag(name, given) {
        if (open.length > LIMITS.depth) throw tooDeep();
        const attributes: Element["attributes"] = given;
        for (const key in given) {
          const colon = key.indexOf(":");
          if (colon < 0 || key.startsWith("xmlns")) continue;
          attributes[key.slice(colon)] = given[key];
          attributes[key.slice(colon + 1)] ??= given[key];
        }
        open.push({ name: name.slice(name.indexOf(":") + 1), attributes, children: [], text: "" });
      },
      ontext(text) {
        (open.at(-1) ?? root).text += text;
      },
      onclosetag() {
        const element = open.pop();
        if (element && !take?.(element)) open.at(-1)?.children.push(element);
      },
    },
    { xmlMode: true },
  );
  parser.write(xml);
  if (open.length > 1) throw new Error("its XML breaks off.");
  return root.children[0] ?? root;
}

/** The first element on this path of names. */
export function child(element: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce((parent, name) => parent?.children.find((one) => one.name === name), element);
}

/** At any depth, but not inside one another. */
export function all(element: Element | undefined, name: string): Element[] {
  return element?.children.flatMap((one) => (one.name === name ? [one] : all(one, name))) ?? [];
}

export const valueAt = (element: Element | undefined, ...path: string[]): string | undefined =>
  child(element, ...path)?.attributes.val;

export const isTrue = (value: string | undefined): boolean => value === "1" || value === "true" || value === "on";

/** A switch is on by being there, unless its value says otherwise. */
export const isOn = (element: Element | undefined): boolean => !!element && isTrue(element.attributes.val ?? "1");
