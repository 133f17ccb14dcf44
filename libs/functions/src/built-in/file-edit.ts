import { z } from "zod";
import { expandHome, Path } from "../arguments.ts";
import { defineFunction } from "../descriptor.ts";

export default defineFunction({
  name: "file_edit",
  description: "Replace exact text in a file. `old` must occur once, unless `all` is set.",
  arguments: { path: Path, old: z.string().min(1), new: z.string(), all: z.boolean().optional() },
  changes: true,
  file: "path",
  payload: "new",
  compact: { arguments: { old: 0, new: 0 } },
  show: { headline: "path", result: { before: "old", after: "new" } },
  runsIn: "sandbox",
  async run({ path, old, new: replacement, all = false }, sandbox) {
    const request = {
      op: "edit",
      path: expandHome(path),
      old: old.toWellFormed(),
      new: replacement.toWellFormed(),
      every: all,
    };
    const { count } = await sandbox.ask(request, z.object({ count: z.int() }));
    return { text: count === 1 ? "Edited." : `Replaced ${count} matches.`, isError: false };
  },
});
