import { z } from "zod";
import { defineFunction } from "../descriptor.ts";
import { SEARCH_ARGUMENTS, SearchText, search } from "../search.ts";

const MAX_CONTEXT_LINES = 200;

export default defineFunction({
  name: "grep",
  description: "Search files for a regular expression. Skips what git ignores.",
  arguments: {
    ...SEARCH_ARGUMENTS,
    glob: SearchText.optional(),
    context: z.int().nonnegative().optional().describe("Lines"),
    ignore_case: z.boolean().optional(),
    include_ignored: z.boolean().optional(),
  },
  changes: false,
  readsFiles: true,
  show: { headline: "pattern" },
  runsIn: "sandbox",
  run({ pattern, path, glob, context = 0, ignore_case = false, include_ignored }, sandbox) {
    const lines = { pattern, ignoreCase: ignore_case, context: Math.min(context, MAX_CONTEXT_LINES) };
    return search(sandbox, { path, glob, includeIgnored: include_ignored, lines });
  },
});
