// What is typed into a form or written on a page is no part of the page's own text.
import { z } from "zod";
import { commentBy, oneLine, spellsOut } from "../blocks.ts";

const [HIDDEN, NO_VIEW] = [0x02, 0x20];
const Text = z.string().catch("");
const Flag = z.boolean().catch(false);

const Annotation = z.object({
  subtype: Text,
  annotationFlags: z.number().catch(0),
  contentsObj: z.object({ str: Text }).catch({ str: "" }),
  titleObj: z.object({ str: Text }).catch({ str: "" }),
  /** The words that it highlights or strikes out. */
  overlaidText: Text,
  /** As its appearance shows it. */
  textContent: z.array(Text).catch([]),
  url: Text,
  fieldName: Text,
  alternativeText: Text,
  fieldValue: z.union([z.string().transform((value) => [value]), z.array(Text)]).catch([]),
  options: z.array(z.object({ exportValue: Text, displayValue: Text })).catch([]),
  exportValue: Text,
  buttonValue: Text,
  checkBox: Flag,
  radioButton: Flag,
  password: Flag,
});
type Annotation = z.infer<typeof Annotation>;

export function textsOfAnnotations(annotations: unknown[], withMarks: boolean): string[] {
  return annotations.flatMap((given) => {
    const annotation = Annotation.parse(given);
    const { subtype, annotationFlags, contentsObj, textContent, alternativeText, fieldName } = annotation;
    // A popup repeats the note that it belongs to.
    if (annotationFlags & (HIDDEN | NO_VIEW) || subtype === "Popup" || subtype === "Link") return [];
    // Free text is written on the page, as one who fills in a form by hand does.
    if (withMarks && subtype !== "Widget" && subtype !== "FreeText") return remarkOf(annotation);
    if (subtype !== "Widget") return (contentsObj.str || textContent.join("\n")).replace(/\r\n?/g, "\n") || [];
    const value = shownIn(annotation).replace(/\r\n?/g, "\n").trim();
    return value ? [alternativeText || fieldName, value].filter(Boolean).join(": ") : [];
  });
}

/** The addresses that a page links to and does not show. */
export function linksOf(annotations: unknown[], text: string): string[] {
  const addresses = new Set(annotations.map((given) => Annotation.parse(given).url));
  const joined = text.replace(/\s+/g, "");
  return [...addresses].filter((address) => address && !spellsOut(joined, address));
}

function remarkOf({ subtype, contentsObj, textContent, titleObj, overlaidText }: Annotation): string[] {
  const [text, quote] = [oneLine(contentsObj.str || textContent.join(" ")), oneLine(overlaidText)];
  if (subtype === "StrikeOut" && quote) return [`[Struck out: "${quote}"${text && `; ${text}`}]`];
  return text ? [`[${commentBy(titleObj.str)}${quote && ` on "${quote}"`}: ${text}]`] : [];
}

function shownIn(field: Annotation): string {
  const { fieldValue, options, textContent } = field;
  if (field.password) return "";
  if (field.checkBox || field.radioButton) {
    const own = field.checkBox ? field.exportValue : field.buttonValue;
    return own !== "Off" && fieldValue.includes(own) ? `☒ ${own}` : "";
  }
  const labelOf = (value: string): string => options.find((one) => one.exportValue === value)?.displayValue ?? value;
  return fieldValue.map(labelOf).join(", ") || (options.length > 0 ? "" : textContent.join("\n"));
}
