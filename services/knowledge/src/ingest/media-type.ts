import { extname } from "node:path";
import { CuebusError, headOf } from "@cuebus/system";
import { z } from "zod";

export const MediaType = z.enum(["text/plain", "text/markdown", "text/html", "application/pdf"]);
export type MediaType = z.infer<typeof MediaType>;

const BY_ENDING = new Map<string, MediaType>([
  [".md", "text/markdown"],
  [".mdx", "text/markdown"],
  [".markdown", "text/markdown"],
  [".htm", "text/html"],
  [".html", "text/html"],
  [".xhtml", "text/html"],
  [".pdf", "application/pdf"],
]);

export function mediaTypeOf(source: string, given: string | undefined): MediaType {
  if (!given) return BY_ENDING.get(extname(source).toLowerCase()) ?? "text/plain";
  const known = MediaType.safeParse(given.split(";")[0]?.trim().toLowerCase());
  if (known.success) return known.data;
  const text = `The media type ${JSON.stringify(headOf(given, 100))} is none of ${MediaType.options.join(", ")}.`;
  throw new CuebusError("invalid", "DOCUMENT_UNREADABLE", text);
}
