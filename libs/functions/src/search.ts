// What the functions that search files share. The search itself is services/sandbox/tools/search.
import type { CallResult } from "@cuebus/protocol";
import { z } from "zod";
import { expandHome } from "./arguments.ts";
import type { Ending, SandboxTools, Verdict } from "./places.ts";
import { OFFLOAD_CHARS } from "./sizes.ts";

/** A request has to fit into one argument of a command. */
export const SearchText = z.string().max(6_000);

export const SEARCH_ARGUMENTS = { pattern: SearchText.min(1), path: SearchText.optional() };

export interface Search {
  path: string | undefined;
  glob: string | undefined;
  includeIgnored: boolean | undefined;
  /** Without these, the files are listed. */
  lines?: { pattern: string; ignoreCase: boolean; context: number };
}

/** For the notes around what was found. */
const NOTES_CHARS = 800;

// The program shares the supervisor's rules for names and encodings, and reads documents as doc2text does.
// -S keeps whatever a task has installed out of it.
const SCRIPT = `tools=\${PYTHONPATH%/lib}
PYTHONPATH=$tools/supervisor:$tools/doc2text exec python3 -SB -Xutf8 "$tools/search/searcher.py" "$1"`;

export function search(sandbox: SandboxTools, { path = "", glob, includeIgnored, lines }: Search): Promise<CallResult> {
  const expanded = glob && expandHome(glob);
  const page = sandbox.pageBytes ?? Infinity;
  // Lines of context are asked for in place of a read.
  const sampleChars = Math.min((lines?.context ? 2 : 1) * OFFLOAD_CHARS, page);
  // A sample that leaves out only a few would be followed by a search for those.
  const shownChars = Math.min(2 * sampleChars, page);
  const request = {
    // A glob that starts at the home is absolute.
    path: expanded === glob ? expandHome(path) : "",
    glob: expanded,
    includeIgnored: includeIgnored ?? false,
    dependencies: sandbox.settings.unstoredFolders,
    room: { whole: shownChars - NOTES_CHARS, sample: sampleChars - NOTES_CHARS },
    ...lines,
  };
  return sandbox.run({ text: SCRIPT, args: [JSON.stringify(request)], maxOutputMb: 1, shownChars }, judge);
}

const judge = ({ status, endedBy }: Ending): Verdict =>
  endedBy
    ? { lastLine: `stopped at the ${endedBy} limit; narrow the search`, isError: true }
    : { isError: status !== 0 };
