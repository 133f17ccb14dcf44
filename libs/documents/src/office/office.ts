import type { Content } from "../blocks.ts";
import { FORMATS, type Format, problemOfEnding } from "../formats.ts";
import { Refusal } from "../refusal.ts";
import { readDocx } from "./docx.ts";
import { Package } from "./package.ts";
import { readPptx } from "./pptx.ts";
import { readXlsx } from "./xlsx.ts";
import { child } from "./xml.ts";

const KINDS = [
  { root: "document", format: "docx", read: readDocx },
  { root: "workbook", format: "xlsx", read: readXlsx },
  { root: "presentation", format: "pptx", read: readPptx },
] as const;

/** With no `format`, it is whichever of the three the package holds. */
export async function readOffice(
  bytes: Buffer,
  format: Format | undefined,
  withMarks = false,
): Promise<Content & { format: Format }> {
  const pack = await Package.open(bytes);
  const top = await pack.links("");
  const path = top.find(({ type }) => type === "officeDocument")?.path;
  if (!path || path.endsWith(".bin")) throw new Refusal(problemOfEnding(path ? "xlsb" : "zip") ?? "");
  const root = await pack.xml(path);
  const kind = KINDS.find((one) => one.root === root.name);
  if (!kind) throw new Error("its main part is of an unknown kind.");
  if (format && kind.format !== format) {
    const [is, says] = [FORMATS[kind.format].what, FORMATS[format].what];
    throw new Refusal(`is ${is}, though its name says ${says}. Give it the ending .${kind.format}.`);
  }
  const [properties] = await pack.xmlOfType(top, "core-properties");
  const content = await kind.read({ pack, path, root, links: await pack.links(path), withMarks });
  return { title: child(properties, "title")?.text, ...content, format: kind.format };
}
