import { z } from "zod";
import { Path } from "../arguments.ts";
import { defineFunction } from "../descriptor.ts";
import { fileRequest, Notes, withNotes } from "../file-requests.ts";

/** `kept` names what the file keeps although the content had it otherwise, such as its line ends. */
const Written = z.object({ size: z.int(), kept: Notes, notes: Notes });

export default defineFunction({
  name: "file_write",
  description: "Create or overwrite a file.",
  arguments: { path: Path, content: z.string() },
  changes: true,
  file: "path",
  payload: "content",
  compact: { arguments: { content: 0 } },
  show: { headline: "path" },
  runsIn: "sandbox",
  async run({ path, content }, sandbox) {
    const { size, kept, notes } = await sandbox.ask(fileRequest("write", path, sandbox), Written, Buffer.from(content));
    const how = kept.length > 0 ? `, as the file was: ${kept.join("; ")}` : "";
    return withNotes({ text: `Wrote ${size} bytes${how}.`, isError: false }, notes);
  },
});
