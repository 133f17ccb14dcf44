import { posix } from "node:path";
import { expandHome } from "../arguments.ts";
import { defineFunction } from "../descriptor.ts";
import { BAD_PATH, plainPath, RIPGREP, SEARCH_ARGUMENTS, search } from "../ripgrep.ts";

const SCRIPT = `
[ -d "$1" ] || { echo "$1: No such folder"; exit ${BAD_PATH}; }
cd -- "$1" && ${RIPGREP} --files "\${@:3}" | rg --no-config --replace "$2" ^`;

export default defineFunction({
  name: "glob",
  description: "List the files that match a pattern such as **/*.py.",
  arguments: SEARCH_ARGUMENTS,
  changes: false,
  show: { headline: "pattern" },
  runsIn: "sandbox",
  run({ pattern, path = "" }, sandbox) {
    const expanded = expandHome(pattern);
    // A pattern that starts at the home is absolute.
    const { folder, glob } = splitGlob(expanded === pattern ? plainPath(expandHome(path)) : "", expanded);
    const prefix = folder && posix.join(folder, "/").replaceAll("$", "$$$$");
    return search(sandbox, SCRIPT, [folder || ".", prefix, `--glob=${glob}`]);
  },
});

/** A pattern's leading folders join the path, so that it can start with "../notes" or "/". */
function splitGlob(path: string, pattern: string): { folder: string; glob: string } {
  const leading = /^[^*?[{\\]*\//.exec(pattern)?.[0];
  if (!leading) return { folder: path, glob: pattern };
  const folder = plainPath(leading.startsWith("/") ? leading : posix.join(path, leading));
  return { folder, glob: `/${pattern.slice(leading.length) || "**"}` };
}
