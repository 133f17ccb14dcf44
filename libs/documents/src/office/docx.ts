import { aside, type Block, type Content, commentBy, oneLine, paragraph, textOf, wordsOf } from "../blocks.ts";
import { blocksOf, type Surroundings } from "./body.ts";
import { readLinked } from "./linked.ts";
import type { Main } from "./package.ts";
import { paragraphStyles } from "./word-styles.ts";
import { all, child, type Element } from "./xml.ts";

const NOTES = ["footnote", "endnote", "comment"];
const QUOTED_CHARS = 80;

export async function readDocx({ pack, path, root, links, withMarks }: Main): Promise<Content> {
  const [[styles], [numbering]] = [await pack.xmlOfType(links, "styles"), await pack.xmlOfType(links, "numbering")];
  const styleOf = paragraphStyles(styles, numbering);
  const apart: Surroundings = { linked: new Map(), styleOf: () => ({}), withMarks };

  const notes = new Map<string, Element>();
  for (const kind of NOTES) {
    const [list] = await pack.xmlOfType(links, `${kind}s`);
    for (const note of all(list, kind)) notes.set(`${kind}Reference ${note.attributes.id}`, note);
  }
  /** The start of the words that each comment is about, and the comments that still gather theirs. */
  const [quotes, open] = [new Map<unknown, string>(), new Set<unknown>()];
  function see({ name, attributes, text }: Element): void {
    if (name === "commentRangeStart") open.add(attributes.id);
    if (name === "commentRangeEnd") open.delete(attributes.id);
    const words = name === "t" ? text : name === "p" ? " " : "";
    for (const id of words ? open : []) {
      const quote = (quotes.get(id) ?? "") + words;
      const isLong = quote.length > QUOTED_CHARS;
      quotes.set(id, isLong ? `${quote.slice(0, QUOTED_CHARS).toWellFormed()}…` : quote);
      if (isLong) open.delete(id);
    }
  }
  let count = 0;
  function noteOf({ name, attributes }: Element): { mark: string; blocks: Block[] } | undefined {
    const key = `${name} ${attributes.id}`;
    const note = notes.get(key);
    const text = wordsOf(blocksOf(note, apart));
    notes.delete(key);
    if (!text) return undefined;
    if (name === "commentReference") {
      open.delete(attributes.id);
      const quote = oneLine(quotes.get(attributes.id) ?? "");
      const label = commentBy(note?.attributes.author) + (quote && ` on "${quote}"`);
      return { mark: "", blocks: withMarks ? aside(label, text) : paragraph(`Comment: ${text}`) };
    }
    count++;
    return { mark: `[^${count}]`, blocks: paragraph(`[^${count}]: ${text}`) };
  }
  const body = blocksOf(child(root, "body"), {
    linked: await readLinked(pack, links),
    styleOf,
    noteOf,
    see,
    addresses: await pack.addresses(path),
    withMarks,
  });

  // Headers and footers come first, where they fall under no heading. Sections often repeat them.
  const margins = [...(await pack.xmlOfType(links, "header")), ...(await pack.xmlOfType(links, "footer"))];
  const shown = margins.flatMap((part) => {
    const blocks = blocksOf(part, apart);
    return withMarks ? aside(part.name === "hdr" ? "Page header" : "Page footer", wordsOf(blocks)) : blocks;
  });
  const distinct = new Map(shown.map((block) => [textOf([block]), block]));
  return { parts: [{ blocks: [...distinct.values(), ...body] }] };
}
