// What the functions that search files share. The model's words reach their scripts only as arguments.
import { posix } from "node:path";
import type { CallResult } from "@cuebus/protocol";
import { z } from "zod";
import type { Ending, SandboxTools, Verdict } from "./places.ts";

const MAX_OUTPUT_MB = 8;

export const SEARCH_ARGUMENTS = { pattern: z.string().min(1), path: z.string().optional() };

/** The status of a script whose path is of no use. */
export const BAD_PATH = 3;

// Ignore files are not heeded: what a build leaves behind is often what the model looks for.
export const RIPGREP = "rg --no-config --no-messages --hidden --no-ignore --sort=path";

/** The script gets `args`, and then the options that skip the folders which are not stored. */
export function search(sandbox: SandboxTools, text: string, args: string[]): Promise<CallResult> {
  const skips = [".git", ...sandbox.settings.unstoredFolders].map((folder) => `--glob=!${folder}/`);
  return sandbox.run({ text, args: [...args, ...skips], maxOutputMb: MAX_OUTPUT_MB }, judge);
}

function judge({ status, endedBy, start }: Ending): Verdict {
  if (endedBy) return { lastLine: `stopped at the ${endedBy} limit; narrow the search`, isError: true };
  if (start === "") return { lastLine: "no matches", isError: false };
  // A file that could not be read also makes ripgrep fail, but with no message.
  return { isError: status >= BAD_PATH || (status !== 0 && start.startsWith("rg: ")) };
}

/** The workspace itself is "", which spares every line of the answer a "./". */
export function plainPath(path: string): string {
  const normal = posix.normalize(path);
  return normal === "." || normal === "./" ? "" : normal === "-" ? "./-" : normal;
}
