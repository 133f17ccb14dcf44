import { type Block, type Content, paragraph, textOf, wordsOf } from "../blocks.ts";
import { blocksOf, type Surroundings } from "./body.ts";
import { readLinked } from "./linked.ts";
import type { Main } from "./package.ts";
import { paragraphStyles } from "./word-styles.ts";
import { all, child, type Element } from "./xml.ts";

const NOTES = ["footnote", "endnote", "comment"];

export async function readDocx({ pack, root, links }: Main): Promise<Content> {
  const [[styles], [numbering]] = [await pack.xmlOfType(links, "styles"), await pack.xmlOfType(links, "numbering")];
  const styleOf = paragraphStyles(styles, numbering);
  const aside: Surroundings = { linked: new Map(), styleOf: () => ({}) };

  const notes = new Map<string, Element>();
  for (const kind of NOTES) {
    const [list] = await pack.xmlOfType(links, `${kind}s`);
    for (const note of all(list, kind)) notes.set(`${kind}Reference ${note.attributes.id}`, note);
  }
  let count = 0;
  function noteOf({ name, attributes }: Element): { mark: string; blocks: Block[] } | undefined {
    const key = `${name} ${attributes.id}`;
    const text = wordsOf(blocksOf(notes.get(key), aside));
    notes.delete(key);
    if (!text) return undefined;
    if (name === "commentReference") return { mark: "", blocks: paragraph(`Comment: ${text}`) };
    count++;
    return { mark: `[^${count}]`, blocks: paragraph(`[^${count}]: ${text}`) };
  }
  const body = blocksOf(child(root, "body"), { linked: await readLinked(pack, links), styleOf, noteOf });

  // Headers and footers come first, where they fall under no heading. Sections often repeat them.
  const margins = [...(await pack.xmlOfType(links, "header")), ...(await pack.xmlOfType(links, "footer"))];
  const distinct = new Map(margins.flatMap((part) => blocksOf(part, aside)).map((block) => [textOf([block]), block]));
  return { parts: [{ blocks: [...distinct.values(), ...body] }] };
}
