import { z } from "zod";
import { defineFunction } from "../descriptor.ts";
import { SEARCH_ARGUMENTS, search } from "../search.ts";

export default defineFunction({
  name: "glob",
  description: "List files by a pattern such as **/*.py. Skips what git ignores.",
  arguments: { ...SEARCH_ARGUMENTS, include_ignored: z.boolean().optional() },
  changes: false,
  show: { headline: "pattern" },
  runsIn: "sandbox",
  run: ({ pattern, path, include_ignored }, sandbox) =>
    search(sandbox, { path, glob: pattern, includeIgnored: include_ignored }),
});
