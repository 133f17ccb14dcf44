import type { CallResult } from "@cuebus/protocol";
import { z } from "zod";
import { expandHome, Path } from "../arguments.ts";
import { defineFunction } from "../descriptor.ts";
import { textOfDocument } from "../document.ts";
import { faultOf, IMAGE_FORMATS } from "../image.ts";
import type { SandboxTools } from "../places.ts";
import { countLineEnds, looksBinary } from "../text.ts";

const PAGE_BYTES = 32_000;
const PAGE_LINES = 2_000;
/** In base64 this stays under the 5 MB that providers take. */
const IMAGE_BYTES = 3.5 * 2 ** 20;

const Args = z.object({
  path: Path,
  offset: z.int().nonnegative().optional().describe("First line, from 1"),
  limit: z.int().positive().optional().describe("Lines"),
  column: z.int().nonnegative().optional().describe("Where to resume within a long first line"),
});

export default defineFunction({
  name: "file_read",
  description: "Read a page of a file, also of a PDF, DOCX, XLSX or PPTX.",
  arguments: Args.shape,
  changes: false,
  readsFiles: true,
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
});
const Answer = z.union([Picture, Page, z.object({ document: z.string() })]);

export async function readFile(args: z.infer<typeof Args>, sandbox: SandboxTools): Promise<CallResult> {
  const { ask, takesImages } = sandbox;
  const { column = 0 } = args;
  const path = expandHome(args.path);
  const line = args.offset || 1;
  const bounds = { lines: Math.min(args.limit ?? PAGE_LINES, PAGE_BYTES), page_bytes: PAGE_BYTES };
  const image_bytes = takesImages ? IMAGE_BYTES : 0;
  const request = { op: "read", path, line, column, image_bytes, ...bounds };
  const answer = await ask(request, Answer);
  if ("image" in answer) return showPicture(answer, takesImages);
  if (!("document" in answer)) return showPage(answer, line, column);

  const text = await textOfDocument(answer.document, line, sandbox);
  if ("isError" in text) return text;
  const page_bytes = PAGE_BYTES - Buffer.byteLength(text.context + text.outline);
  const page = await ask({ ...request, path: text.path, page_bytes }, Page);
  const shown = showPage(page, line, column);
  return shown.isError ? shown : { ...shown, text: (page.more ? text.outline : "") + text.context + shown.text };
}

function showPicture({ size, body, image }: z.infer<typeof Picture>, takesImages: boolean): CallResult {
  const what = `${image} image, ${size} bytes`;
  if (!takesImages) return { text: `[${what}; this model cannot see images]`, isError: true };
  if (body.length === 0) return { text: `[${what}; scale it to under ${IMAGE_BYTES} bytes to see it]`, isError: true };
  const fault = faultOf(body, image);
  if (fault) return { text: `[${what}; ${fault}]`, isError: true };
  const images = [{ mediaType: `image/${image}`, base64: body.toString("base64") }];
  return { text: `[${what}]`, isError: false, images };
}

function showPage({ size, body, more, lines }: z.infer<typeof Page>, line: number, column: number): CallResult {
  const text = new TextDecoder().decode(body);
  if (looksBinary(text)) return { text: `[binary file, ${size} bytes; inspect it with a command]`, isError: true };
  if (body.length === 0) {
    if (size === 0) return { text: "[empty file]", isError: false };
    return { text: `[nothing there: the file has ${lines} ${lines === 1 ? "line" : "lines"}]`, isError: true };
  }
  if (!more) return { text, isError: false };
  const whole = countLineEnds(body);
  const total = lines === null ? "" : ` of ${lines}`;
  const next =
    whole > 0
      ? `[lines ${line}-${line + whole - 1}${total}; next: offset=${line + whole}]`
      : `\n[line ${line}${total} goes on; next: offset=${line} column=${column + body.length}]`;
  return { text: text + next, isError: false };
}
