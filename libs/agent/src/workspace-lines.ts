// What a brief says of the files: what is there, how git sees it, and what has become of an earlier task's work.
import { pathIn } from "@cuebus/checkout";
import type { LaterEdits, Repository, Survey } from "@cuebus/protocol";
import { asName, listSome, nameSome, quoted } from "@cuebus/system";
import { lossesOf, NOTES_FOLDER, placesOf, shelvedOf, type Tree, type Workspace } from "@cuebus/workspace";
import { drawTop } from "./tree-top.ts";

const SHORT_LIST_CHARS = 200;
const EDITS_CHARS = 1_000;

export interface WorkspaceFacts {
  now: Pick<Workspace, "current" | "unstored">;
  /** The project's folder. */
  root: string;
  /** Absent if the sandbox was not asked, or is late. */
  survey?: Survey | undefined;
  /** Of the task that this one follows up. `hadSandbox`: what `now` has as unstored was that very task's. */
  earlier?: (Pick<Workspace, "initial" | "current"> & { hadSandbox: boolean }) | undefined;
}

export function describeWorkspace({ now, root, survey, earlier }: WorkspaceFacts): string[] {
  const tree = now.current;
  const top = drawTop(tree, root);
  const notes = tree.names(NOTES_FOLDER).sort();
  const shelved = shelvedOf(now.unstored);
  const kept = placesOf(shelved);
  const gone = earlier?.hadSandbox ? lossesOf(now.unstored, tree, shelved) : "";
  return [
    top ? `Files in the workspace: ${top}` : !survey && now.unstored.paths.length === 0 && "The workspace is empty.",
    ...(survey?.repositories ?? []).map((repository) => describeRepository(repository, tree)),
    Boolean(survey?.repositories?.length) && "The user gets any commits as a new branch.",
    notes.length > 0 && `In ${NOTES_FOLDER}: ${nameSome(notes, SHORT_LIST_CHARS)}`,
    ...(earlier ? describeWork(earlier) : []),
    gone && `Gone since the earlier task: ${gone}`,
    // Only the sandbox knows whether it has got these back.
    survey?.unstored
      ? survey.unstored.length > 0 && `Also there: ${nameSome(survey.unstored, SHORT_LIST_CHARS)}`
      : kept.length > 0 && `Also there, unless your first result says otherwise: ${nameSome(kept, SHORT_LIST_CHARS)}`,
    ...(survey?.notices ?? []).map((notice) => `[${notice}]`),
  ].filter((line): line is string => Boolean(line));
}

function describeRepository({ folder, branch, commit, isShallow, uncommitted }: Repository, tree: Tree): string {
  const state = [
    branch === undefined ? "detached HEAD" : `branch ${asName(branch)}`,
    isShallow && "shallow",
    commit ? `last commit ${asName(commit.id)} ${quoted(commit.subject)}` : "no commit yet",
  ];
  const scope = tree.get(pathIn(folder, ".gitmodules")) ? " outside submodules" : "";
  const changes = uncommitted?.first.map(({ status, path }) => `${asName(path)} (${wordFor(status)})`) ?? [];
  const rest = uncommitted?.count
    ? ` Uncommitted${scope}: ${listSome(changes, SHORT_LIST_CHARS, uncommitted.count)}`
    : uncommitted && ` Nothing is uncommitted${scope}.`;
  return `Git${folder && ` in ${asName(folder)}`}: ${state.filter(Boolean).join(", ")}.${rest ?? ""}`;
}

function wordFor(status: string): string {
  if (status === "??") return "untracked";
  if (/U|AA|DD/.test(status)) return "in conflict";
  const what = status.includes("D") ? "deleted" : status.includes("A") ? "added" : "modified";
  return status.startsWith(" ") ? what : `${what}, ${status.endsWith(" ") ? "" : "partly "}staged`;
}

/** Its history has its calls, but not what its commands and its children wrote. */
function describeWork({ initial, current }: Pick<Workspace, "initial" | "current">): string[] {
  const work = current
    .compare(initial)
    .filter(
      ({ path, node, change }) => change !== "unchanged" && node.kind !== "folder" && !/(^|\/)\.git\//.test(path),
    );
  const byChange = Map.groupBy(work, ({ change }) => change);
  const parts = (["added", "modified", "deleted"] as const).flatMap((change) => {
    const paths = byChange.get(change)?.map(({ path }) => path);
    return paths ? `${change} ${nameSome(paths, SHORT_LIST_CHARS)}` : [];
  });
  return parts.length > 0 ? [`The earlier task ${parts.join("; ")}`] : [];
}

export function describeEdits(edits: LaterEdits): string[] {
  const { changed, added, deleted, marked, replaced, keptIn, hasCommitted, setAside } = edits;
  const say = (words: string, { names, count }: LaterEdits["changed"]): string[] =>
    count > 0 ? [`${words}: ${nameSome(names, EDITS_CHARS, count)}`] : [];
  const lines = [
    ...say("Changed", changed),
    ...say("Added", added),
    ...say("Deleted", deleted),
    ...say("In conflict with your changes, so resolve the markers first", marked),
    ...say(`In conflict with your changes, so the user's version stands, and any of yours is in ${keptIn}`, replaced),
    ...(hasCommitted ? ["The user has committed or switched branches, and HEAD is now theirs."] : []),
    ...(setAside.length > 0
      ? [`Your earlier commits are on ${nameSome(setAside, EDITS_CHARS)}. What they changed is still in the files.`]
      : []),
  ];
  return lines.length > 0
    ? ["The user has worked on the files since, and that is merged into the workspace.", ...lines]
    : [];
}
