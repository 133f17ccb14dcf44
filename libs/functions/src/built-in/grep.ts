import { expandHome } from "../arguments.ts";
import { defineFunction } from "../descriptor.ts";
import { BAD_PATH, plainPath, RIPGREP, SEARCH_ARGUMENTS, search } from "../ripgrep.ts";

const SCRIPT = `
[[ -z $1 || -d $1 || -f $1 ]] || { echo "$1: No such file or folder"; exit ${BAD_PATH}; }
exec ${RIPGREP} --line-number --crlf --max-columns=500 --max-columns-preview "\${@:2}" -- \${1:+"$1"}`;

export default defineFunction({
  name: "grep",
  description: "Search files for a regular expression.",
  arguments: SEARCH_ARGUMENTS,
  changes: false,
  readsFiles: true,
  show: { headline: "pattern" },
  runsIn: "sandbox",
  run: ({ pattern, path = "" }, sandbox) => search(sandbox, SCRIPT, [plainPath(expandHome(path)), "--regexp", pattern]),
});
