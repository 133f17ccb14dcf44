// Asks the sandbox's git how a repository stands. No person approves this, so it must change nothing, and run nothing
// that a task has chosen: no program from its home, and none that a repository's configuration names.
import type { Repository } from "@cuebus/protocol";
import { headOf, shortened } from "@cuebus/system";
import pLimit from "p-limit";
import type { Channel } from "./channel.ts";
import { runScript } from "./script.ts";
import { MB } from "./settings.ts";

const SECONDS = 5;
const MAX_BYTES = 4 * MB;
const LISTED_CHANGES = 12;
const MAX_NAME_CHARS = 200;
const MAX_SUBJECT_CHARS = 72;

// Each field ends in a null. The slow part comes last, so that the rest is known even if that is cut short.
const SCRIPT = `
PATH=\${PATH#*:}
export GIT_DIR=.git GIT_OPTIONAL_LOCKS=0 GIT_ALLOW_PROTOCOL=none
exec 2>/dev/null
git() { command git -c core.fsmonitor=false -c log.showSignature=false "$@"; }
cd "./$1" && shallow=$(git rev-parse --is-shallow-repository) || exit
branch=$(git symbolic-ref -q --short HEAD)
commit=
if git rev-parse -q --verify HEAD >/dev/null; then
  commit=$(git log -1 --encoding=UTF-8 --format='%h %<(200,trunc)%s' HEAD --) || exit
elif [ -z "$branch" ]; then exit 1; fi
printf '%s\\0' "$shallow" "$branch" "$commit"
git config --get-regexp '^filter[.]' >/dev/null && exit 1
git status --porcelain -z --no-renames --untracked-files=normal --ignore-submodules=dirty
`;

/** However many agents start at once, git runs for one of them, and then once for all who came meanwhile. */
export class Inspector {
  readonly #inTurn = pLimit(1);
  readonly #waiting = new Map<string, Promise<Repository[]>>();

  inspect(channel: Channel, folders: string[]): Promise<Repository[]> {
    const key = JSON.stringify(folders);
    const run = async (): Promise<Repository[]> => {
      this.#waiting.delete(key);
      const found = await Promise.all(folders.map((folder) => inspectRepository(channel, folder)));
      return found.filter((repository) => repository !== undefined);
    };
    const next = this.#waiting.get(key) ?? this.#inTurn(run);
    this.#waiting.set(key, next);
    return next;
  }
}

/** Undefined if git cannot tell, for whatever reason. */
async function inspectRepository(channel: Channel, folder: string): Promise<Repository | undefined> {
  const pieces: Buffer[] = [];
  const output = {
    bytes: 0,
    async add(piece: Buffer) {
      pieces.push(piece);
      output.bytes += piece.length;
    },
    count() {},
  };
  const script = { text: SCRIPT, args: [folder], seconds: SECONDS, keepBytes: MAX_BYTES, maxBytes: MAX_BYTES };
  const ending = await runScript(channel, script, output).catch(() => undefined);
  const [shallow, branch, commit, ...changes] = Buffer.concat(pieces).toString().split("\0").slice(0, -1);
  if (commit === undefined) return undefined;
  const [id = "", ...words] = commit.trimEnd().split(" ");
  const first = changes.slice(0, LISTED_CHANGES).map((line) => ({ status: line.slice(0, 2), path: line.slice(3) }));
  const isWhole = ending?.status === 0 && output.bytes < MAX_BYTES;
  return {
    folder,
    branch: branch ? shortened(branch, MAX_NAME_CHARS) : undefined,
    commit: id ? { id: headOf(id, 64), subject: shortened(words.join(" "), MAX_SUBJECT_CHARS) } : undefined,
    isShallow: shallow === "true",
    uncommitted: isWhole ? { count: changes.length, first } : undefined,
  };
}
