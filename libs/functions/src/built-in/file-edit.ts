import { z } from "zod";
import { Path } from "../arguments.ts";
import { defineFunction } from "../descriptor.ts";
import { fileRequest, Notes, withNotes } from "../file-requests.ts";

/** If nothing was replaced, the body says why, with the nearest text. */
const Edited = z.object({ count: z.int(), body: z.instanceof(Buffer), notes: Notes });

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
    const texts = { old: old.toWellFormed(), new: replacement.toWellFormed() };
    const request = { ...fileRequest("edit", path, sandbox), ...texts, every: all };
    const { count, body, notes } = await sandbox.ask(request, Edited);
    if (count === 0) return withNotes({ text: body.toString(), isError: true }, notes);
    return withNotes({ text: count === 1 ? "Edited." : `Replaced ${count} matches.`, isError: false }, notes);
  },
});
