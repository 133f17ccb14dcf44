// A server's list of tools, page by page.
import { CuebusError, isJsonObject, nestsDeeper } from "@cuebus/system";
import { MAX_OPERATIONS } from "../catalog/catalog.ts";

const MAX_PAGES = 1_000;
const MAX_LIST_MB = 100;

export interface ToolPages {
  /** Each as JSON, which takes less memory. */
  tools: string[];
  bytes: number;
  /** For how long the server says that the list holds, if it does. */
  ttlMs: number | undefined;
}

/** The walk ends at a page with no cursor, or with one that has been seen before. An empty cursor is one like any other. */
export async function readPages(pageAt: (cursor?: string) => Promise<Record<string, unknown>>): Promise<ToolPages> {
  const tools = new Map<unknown, string>();
  const cursors = new Set<string>();
  let [bytes, ttlMs]: [number, number?] = [0];
  for (let cursor: string | undefined; ; ) {
    const page = await pageAt(cursor);
    for (const tool of Array.isArray(page.tools) ? page.tools : []) {
      if (!isJsonObject(tool)) continue;
      // A part that is nested too deeply to be written is left out, and the tool can still be called.
      const json = JSON.stringify(Object.fromEntries(Object.entries(tool).filter(([, part]) => !nestsDeeper(part))));
      tools.set(typeof tool.name === "string" ? tool.name : json, json);
      bytes += json.length;
    }
    if (typeof page.ttlMs === "number") ttlMs = Math.min(ttlMs ?? page.ttlMs, page.ttlMs);
    cursor = typeof page.nextCursor === "string" ? page.nextCursor : undefined;
    const isLast = cursor === undefined || cursors.has(cursor);
    if (cursor !== undefined) cursors.add(cursor);
    bytes += cursor?.length ?? 0;
    if ((!isLast && cursors.size >= MAX_PAGES) || tools.size > MAX_OPERATIONS || bytes > MAX_LIST_MB * 2 ** 20) {
      const text = `The MCP server's list of tools goes on past ${MAX_PAGES} pages or ${MAX_OPERATIONS} tools or ${MAX_LIST_MB} MB.`;
      throw new CuebusError("too_large", "TOO_LARGE", text);
    }
    if (isLast) return { tools: [...tools.values()], bytes, ttlMs };
  }
}
