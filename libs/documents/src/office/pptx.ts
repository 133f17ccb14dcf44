import { aside, type Block, type Content, type Part, paragraph, wordsOf } from "../blocks.ts";
import { blocksOf, placeholderOf } from "./body.ts";
import { readLinked } from "./linked.ts";
import type { Link, Main, Package } from "./package.ts";
import { all, child, type Element, isTrue } from "./xml.ts";

const ALONE = { linked: new Map() };
/** What a page of notes has beside the notes. */
const FURNITURE = new Set(["sldNum", "sldImg", "dt", "hdr", "ftr"]);

export async function readPptx({ pack, root, links, withMarks }: Main): Promise<Content> {
  const labelled = withMarks ? aside : plainly;
  const parts: Part[] = [];
  const seen = new Set<string>();
  // This list has the order in which the slides are shown. Their files are numbered as they were made.
  for (const { attributes } of all(child(root, "sldIdLst"), "sldId")) {
    const number = parts.length + 1;
    const path = links.find(({ id }) => id === attributes[":id"])?.path;
    if (!path) throw new Error(`its slide ${number} is missing.`);
    const own = await pack.links(path);
    const slide = await pack.xml(path);
    const shown = blocksOf(child(slide, "cSld"), {
      linked: await readLinked(pack, own),
      withMarks,
      addresses: await pack.addresses(path),
    });
    const notes = (await pack.xmlOfType(own, "notesSlide")).flatMap((page) =>
      shapesOf(page, (placeholder) => !FURNITURE.has(placeholder ?? "")),
    );
    const comments = (await pack.xmlOfType(own, "comments")).flatMap((list) => all(list, "cm"));
    const blocks = [
      ...shown.filter(({ kind }) => kind === "heading"),
      ...shown.filter(({ kind }) => kind !== "heading"),
      ...(await readBackground(pack, own, seen)),
      ...labelled("Notes", wordsOf(notes)),
      ...comments.flatMap((one) => labelled("Comment", child(one, "text")?.text ?? wordsOf(blocksOf(one, ALONE)))),
    ];
    parts.push({ place: { kind: "slide", number, isHidden: !isTrue(slide.attributes.show ?? "1") }, blocks });
  }
  return { parts };
}

/** The fixed text of a layout and its master, with the first slide that shows it. Their placeholders are only prompts. */
async function readBackground(pack: Package, links: Link[], seen: Set<string>, type = "slideLayout"): Promise<Block[]> {
  const path = links.find((link) => link.type === type)?.path;
  if (!path || seen.has(path)) return [];
  seen.add(path);
  const own = shapesOf(await pack.xml(path), (placeholder) => !placeholder);
  if (type === "slideMaster") return own;
  return [...own, ...(await readBackground(pack, await pack.links(path), seen, "slideMaster"))];
}

function shapesOf(page: Element, isWanted: (placeholder: string | undefined) => boolean): Block[] {
  return all(page, "sp").flatMap((shape) => (isWanted(placeholderOf(shape)) ? blocksOf(shape, ALONE) : []));
}

const plainly = (label: string, text: string): Block[] => paragraph(text.trim() && `${label}: ${text}`);
