// What the model is told about its sandbox. Each stands in square brackets, and is paid for at every later step.
import type { CallResult } from "@cuebus/protocol";
import { headOf } from "@cuebus/system";
import type { Tree, Unstored } from "@cuebus/workspace";
import type { Packages } from "./packages.ts";
import { describeLimit } from "./script.ts";
import type { SandboxSettings } from "./settings.ts";
import type { Report } from "./snapshot.ts";

const LISTED_PATHS = 5;
const LISTED_CHARS = 200;

export const failed = (reason: string): CallResult => ({ text: `[${reason}]`.toWellFormed(), isError: true });

export function withLastLine(text: string, line: string | undefined): string {
  if (line === undefined) return text;
  return `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}[${line}]`;
}

/** Before the text, so that a status stays its last line. */
export function withNotices(result: CallResult, notices: string[]): CallResult {
  return { ...result, text: notices.map((notice) => `[${notice}]\n`).join("") + result.text };
}

export function interrupted(cause: string): string {
  return (
    `the sandbox was lost during this call (${cause}). Its outcome is unknown, and it was not run again. ` +
    "Files are as they were when the last finished call ended"
  );
}

export const cutShort = (cause: string): string =>
  `cut short: ${cause}. The files that it had written were kept, and it was not run again`;

export function unstoredOf({ processes, temporary, home, unstored, refused }: Report): Unstored {
  return { processes, temporary, home, paths: [...refused, ...unstored].sort() };
}

/** What an earlier sandbox held and this one, made from `tree` and `kept`, does not. */
export function describeLosses(earlier: Unstored, tree: Tree, kept: Packages | undefined): string[] {
  const { processes, temporary, home = temporary } = earlier;
  const paths = earlier.paths.filter((path) => !kept?.paths.includes(path));
  const places = [...(temporary ? ["/tmp"] : []), ...(home && !kept?.home ? ["~"] : [])];
  const losses = [
    ...(processes ? ["background processes"] : []),
    ...(places.length > 0 ? [`files in ${places.join(" and ")}`] : []),
    ...listed(paths.map((path) => (tree.get(path) ? `any changes to ${path}` : path))),
  ];
  return losses.length > 0 ? [`the sandbox was reopened from its stored files. Gone: ${losses.join(", ")}`] : [];
}

export function describeReport({ ended, refused }: Report, settings: SandboxSettings): string[] {
  const notices = ended.map((limit) => `background processes were killed: ${describeLimit(limit, settings)}`);
  if (refused.length === 0) return notices;
  const limits = `over the disk limit of ${settings.diskMb} MB, or too many or too deep`;
  return [...notices, `not stored (${limits}), so they may be lost: ${listed(refused).join(", ")}`];
}

const listed = (paths: string[]): string[] => [
  ...paths.slice(0, LISTED_PATHS).map((path) => headOf(path, LISTED_CHARS)),
  ...(paths.length > LISTED_PATHS ? ["…"] : []),
];
