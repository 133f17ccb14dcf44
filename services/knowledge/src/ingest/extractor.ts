import { asJob, CuebusError } from "@cuebus/system";
import type { Extract, extract } from "./extract.ts";

/** Goes up when the same bytes would be read better, so that adding them again is no longer "unchanged". */
const READER_VERSION = 2;

export const readerOf = (statedType = ""): string => `${READER_VERSION} ${statedType}`.trim();

const runExtract = asJob<typeof extract>(new URL("extract.ts", import.meta.url), "extract");

export async function extractDocument(
  { tenant, source, mediaType }: { tenant: string; source: string; mediaType?: string },
  bytes: Uint8Array,
  signal: AbortSignal,
): Promise<Extract> {
  const mb = bytes.length / 2 ** 20;
  // PDFs and Office files are compressed, so a small one can have many pages.
  const limit = { cpuMs: Math.min(20_000 + 60_000 * mb, 300_000), memoryMb: 512 + 128 * mb };
  const refuse = (excess: string) =>
    new CuebusError("invalid", "DOCUMENT_UNREADABLE", `${source} cannot be parsed: it ${excess}.`);
  const result = await runExtract(
    { caller: [tenant, "documents"], limit, refuse, signal },
    bytes,
    source,
    mediaType,
  ).catch((error) => {
    throw error instanceof CuebusError || signal.aborted ? error : refuse(`breaks the parser (${error.message})`);
  });
  if ("problem" in result) throw new CuebusError("invalid", result.reason, `${source} ${result.problem}`);
  return result;
}
