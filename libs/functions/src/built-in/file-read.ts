import type { CallResult } from "@cuebus/protocol";
import { z } from "zod";
import { Path } from "../arguments.ts";
import { defineFunction } from "../descriptor.ts";
import { textOfDocument } from "../document.ts";
import { fileRequest, Notes, withNotes } from "../file-requests.ts";
import { faultOf, IMAGE_FORMATS } from "../image.ts";
import type { SandboxTools } from "../places.ts";
import { PAGE_BYTES } from "../sizes.ts";
import { countLineEnds, looksBinary } from "../text.ts";

const PAGE_LINES = 2_000;
/** In base64 this stays under the 5 MB that providers take. */
export const IMAGE_BYTES = 3.5 * 2 ** 20;

export const ReadArguments = z.object({
  path: Path,
  offset: z.int().nonnegative().optional().describe("First line, from 1"),
  limit: z.int().positive().optional().describe("Lines"),
  // A page that ends within a line explains it.
  column: z.int().nonnegative().optional(),
});
export type ReadArguments = z.infer<typeof ReadArguments>;

export default defineFunction({
  name: "file_read",
  description: "Read a page of a file, also of a PDF, DOCX, XLSX or PPTX, or an image.",
  arguments: ReadArguments.shape,
  changes: false,
  readsFiles: true,
  givesPage: true,
  file: "path",
  show: { headline: "path" },
  runsIn: "sandbox",
  run: readFile,
});

const size = z.int().nonnegative();
const body = z.instanceof(Buffer);
const Picture = z.object({ size, body, image: z.enum(IMAGE_FORMATS) });
const Page = z.object({
  size,
  body: body.refine((bytes) => bytes.length <= PAGE_BYTES),
  more: z.boolean(),
  /** In the whole file, unless it is too large to count them. */
  lines: size.nullable(),
  /** The columns that the page covers. Bytes that are not UTF-8 are longer as it shows them. */
  taken: size,
  folder: z.boolean().optional(),
  /** What is unusual in its encoding and line ends. */
  form: Notes.default([]),
});
const noted = { notes: Notes };
const Answer = z.union([Picture.extend(noted), Page.extend(noted), z.object({ document: z.string(), ...noted })]);

type Request = ReturnType<typeof fileRequest> & { line: number; column: number };

export function boundsOf({ offset, limit = PAGE_LINES, column = 0 }: ReadArguments) {
  return { line: offset || 1, column, lines: Math.min(limit, PAGE_BYTES), page_bytes: PAGE_BYTES };
}

export async function readFile(args: ReadArguments, sandbox: SandboxTools): Promise<CallResult> {
  const image_bytes = sandbox.takesImages ? IMAGE_BYTES : 0;
  const request = { ...fileRequest("read", args.path, sandbox), image_bytes, ...boundsOf(args) };
  const answer = await sandbox.ask(request, Answer);
  return withNotes(await show(answer, request, sandbox), answer.notes);
}

async function show(answer: z.infer<typeof Answer>, request: Request, sandbox: SandboxTools): Promise<CallResult> {
  const { ask, takesImages } = sandbox;
  if ("image" in answer) return showPicture(answer, takesImages);
  if (!("document" in answer)) return showPage(answer, request);

  const text = await textOfDocument(answer.document, request, sandbox);
  if ("isError" in text) return text;
  const page_bytes = PAGE_BYTES - Buffer.byteLength(text.context + text.outline);
  const page = await ask({ ...request, path: text.path, page_bytes }, Page);
  const shown = showPage(page, request);
  return shown.isError ? shown : { ...shown, text: (page.more ? text.outline : "") + text.context + shown.text };
}

export function showPicture({ size, body, image }: z.infer<typeof Picture>, takesImages: boolean): CallResult {
  const what = `${image} image, ${size} bytes`;
  if (!takesImages) return { text: `[${what}; this model cannot see images]`, isError: true };
  if (body.length === 0) return { text: `[${what}; scale it to under ${IMAGE_BYTES} bytes to see it]`, isError: true };
  const fault = faultOf(body, image);
  if (fault) return { text: `[${what}; ${fault}]`, isError: true };
  const images = [{ mediaType: `image/${image}`, base64: body.toString("base64") }];
  return { text: `[${what}]`, isError: false, images };
}

export function showPage(
  page: z.infer<typeof Page>,
  { line, column, commands }: Omit<Request, "op" | "path">,
): CallResult {
  const { size, body, more, lines, taken, folder } = page;
  const form = folder ? ["a folder"] : page.form;
  const text = body.toString();
  const advice = commands ? "; inspect it with a command" : "";
  if (looksBinary(text)) return { text: `[binary file or UTF-16 with no mark, ${size} bytes${advice}]`, isError: true };
  if (body.length === 0) {
    if (lines === 0) return { text: folder ? "[empty folder]" : "[empty file]", isError: false };
    return { text: `[nothing there: the file has ${lines} ${lines === 1 ? "line" : "lines"}]`, isError: true };
  }
  if (!more) return withNotes({ text, isError: false }, form);
  const whole = countLineEnds(body);
  const total = lines === null ? "" : ` of ${lines}`;
  const next =
    whole > 0
      ? `[lines ${line}-${line + whole - 1}${total}; next: offset=${line + whole}]`
      : `\n[line ${line}${total} goes on; next: offset=${line} column=${column + taken}]`;
  return withNotes({ text: text + next, isError: false }, form);
}
