import { z } from "zod";
import { expandHome, Path } from "../arguments.ts";
import { defineFunction } from "../descriptor.ts";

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
    const body = Buffer.from(content);
    await sandbox.ask({ op: "write", path: expandHome(path) }, z.unknown(), body);
    return { text: `Wrote ${body.length} bytes.`, isError: false };
  },
});
