// `glob` and `grep`, as scripts around ripgrep. The model's words reach them only as arguments.
import { posix } from "node:path";
import type { SandboxCall } from "@cuebus/protocol";

type Search = Extract<SandboxCall, { name: "glob" | "grep" }>;

/** The status of a script whose path is of no use. */
export const BAD_PATH = 3;

// Ignore files are not heeded: what a build leaves behind is often what the model looks for.
const RIPGREP = "rg --no-config --no-messages --hidden --no-ignore --sort=path";

const GLOB = `
[ -d "$1" ] || { echo "$1: No such folder"; exit ${BAD_PATH}; }
cd -- "$1" && ${RIPGREP} --files "\${@:3}" | rg --no-config --replace "$2" ^`;

const GREP = `
[[ -z $1 || -d $1 || -f $1 ]] || { echo "$1: No such file or folder"; exit ${BAD_PATH}; }
exec ${RIPGREP} --line-number --crlf --max-columns=500 --max-columns-preview "\${@:2}" -- \${1:+"$1"}`;

export function searchScript({ name, args }: Search, skipped: string[]): { text: string; args: string[] } {
  const skips = skipped.map((folder) => `--glob=!${folder}/`);
  const path = plain(args.path ?? "");
  if (name === "grep") return { text: GREP, args: [path, ...skips, "--regexp", args.pattern] };
  const { folder, glob } = splitGlob(path, args.pattern);
  const prefix = folder && posix.join(folder, "/").replaceAll("$", "$$$$");
  return { text: GLOB, args: [folder || ".", prefix, `--glob=${glob}`, ...skips] };
}

/** The workspace itself is "", which spares every line of the answer a "./". */
function plain(path: string): string {
  const normal = posix.normalize(path);
  return normal === "." || normal === "./" ? "" : normal === "-" ? "./-" : normal;
}

/** A pattern's leading folders join the path, so that it can start with "../notes" or "/". */
function splitGlob(path: string, pattern: string): { folder: string; glob: string } {
  const leading = /^[^*?[{\\]*\//.exec(pattern)?.[0];
  if (!leading) return { folder: path, glob: pattern };
  const folder = plain(leading.startsWith("/") ? leading : posix.join(path, leading));
  return { folder, glob: `/${pattern.slice(leading.length) || "**"}` };
}
