// A checkout's history as a new `.git` folder. It is made, not copied, so that it holds the branches and tags and
// nothing else: no credentials, hooks, personal settings, stashes or reflogs.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ClientError } from "../errors.ts";
import { asText, Folder } from "./folder.ts";
import { configOf, type Git, GitError, itemsOf, lookUp, makeScratch, orNone, type Scratch } from "./git.ts";
import type { GitEntry, GitView } from "./git-view.ts";
import { rulesFromAbove } from "./ignore-rules.ts";
import { narrowHistory } from "./subfolder.ts";

/** The packs that we send are named so, which spares fetching them back. */
export const SENT_PACK = "objects/pack/sent";
/** Without these, git would see changes in files that have none. */
const CARRIED_SETTINGS = "^(core\\.(autocrlf|eol|filemode|symlinks)|remote\\..*\\.promisor)$";

/** Relative to `.git`. A file is on disk only until the next is asked for. */
export type GitFile = { path: string } & ({ source: string } | { content: string } | { isFolder: true });

/** `wasSent`: whether a path of the checkout went with the upload. `known`: commits that the service has already. */
export async function* historyOf(
  view: GitView,
  wasSent: (path: string) => boolean,
  known: string[],
): AsyncGenerator<GitFile> {
  const { checkout } = view;
  const scratch = makeScratch(checkout);
  try {
    const { head, refs, tips } = await refsOf(view, scratch);
    const index = await writeIndex(view, scratch, wasSent);
    const staged = index.filter(({ path, mode, id }) => mode !== "160000" && view.committed.get(path)?.id !== id);
    // A shallow clone may have been deepened behind those commits.
    const had = checkout.shallow
      ? []
      : (await lookUp(scratch.git, known, "commit")).flatMap((id) => (id ? [`^${id}`] : []));
    const wanted = [...tips, ...staged.map(({ id }) => id), ...had].map((line) => `${line}\n`).join("");
    const options = ["--revs", "--quiet", "--non-empty", "--delta-base-offset", "--missing=allow-any"];
    await scratch.git(["pack-objects", ...options, join(scratch.folder, SENT_PACK)], wanted);

    const settings = itemsOf(await checkout.git(["config", "--get-regexp", CARRIED_SETTINGS]).catch(orNone));
    const core = settings.flatMap((line) => /^core\.(\w+) (\w+)$/.exec(line)?.slice(1).join(" = ") ?? []);
    const isPartial = settings.some((line) => line.endsWith(".promisor true"));
    const lines = [
      ...core,
      "[submodule]",
      "active = .",
      ...(isPartial ? ['[remote "origin"]', "promisor = true"] : []),
    ];
    yield {
      path: "config",
      content: configOf(checkout) + lines.map((line) => `${line.startsWith("[") ? "" : "\t"}${line}\n`).join(""),
    };
    yield { path: "HEAD", content: `${head}\n` };
    yield { path: "packed-refs", content: refs.map((line) => `${line}\n`).join("") };
    for (const path of ["refs/heads", "refs/tags", "objects/pack"]) yield { path, isFolder: true };
    yield { path: "index", source: join(scratch.folder, "index") };
    if (checkout.subfolder) yield { path: "info/exclude", content: rulesFromAbove(checkout) };
    else if (checkout.shallow) yield { path: "shallow", source: checkout.shallow };
    for (const name of readdirSync(join(scratch.folder, "objects/pack"))) {
      const path = `objects/pack/${name}`;
      if (!path.startsWith(SENT_PACK) || !/\.(pack|idx)$/.test(name)) continue;
      yield { path, source: join(scratch.folder, path) };
      if (isPartial && name.endsWith(".pack")) yield { path: path.replace(/pack$/, "promisor"), content: "" };
    }
  } catch (cause) {
    if (!(cause instanceof GitError)) throw cause;
    throw new ClientError(
      `The history of ${checkout.top} cannot be sent. Exclude .git to go without it. ${cause.message}`,
      { cause },
    );
  } finally {
    rmSync(scratch.folder, { recursive: true, force: true });
  }
}

/** `head` and `refs` are as the files HEAD and packed-refs have them. */
async function refsOf(
  { checkout, head }: GitView,
  scratch: Scratch,
): Promise<{ head: string; refs: string[]; tips: string[] }> {
  const { git, subfolder } = checkout;
  const branch = (await git(["symbolic-ref", "-q", "HEAD"]).catch(orNone)).trim();
  if (subfolder) {
    const { tip } = await narrowHistory(scratch.git, head, subfolder);
    const name = branch || "refs/heads/main";
    return { head: `ref: ${name}`, refs: tip ? [`${tip} ${name}`] : [], tips: tip ? [tip] : [] };
  }
  const refs = itemsOf(
    await git(["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes"]),
  );
  return {
    head: branch ? `ref: ${branch}` : head,
    refs,
    tips: [...refs.map((line) => line.split(" ")[0] ?? ""), ...(head ? [head] : [])],
  };
}

/**
 * What is staged stays staged. Git is told not to look at a file that stayed behind, or that only a filter such as LFS
 * can compare, so that a commit of everything neither deletes nor rewrites it.
 */
async function writeIndex(view: GitView, scratch: Scratch, wasSent: (path: string) => boolean): Promise<GitEntry[]> {
  const feed = (git: Git, args: string[], lines: string[]): Promise<string> =>
    git(args, lines.map((line) => `${line}\0`).join(""), "latin1");
  const paths = [...new Set(view.index.map(({ path }) => path))];
  const attributes = itemsOf(await feed(view.checkout.git, ["check-attr", "-z", "--stdin", "filter"], paths), "\0");
  const filtered = paths.filter((_, n) => !["unspecified", "unset"].includes(attributes[3 * n + 2] ?? ""));
  const unsent = paths.filter((path) => !wasSent(asText(path)));
  const deleted = new Set(await deletedFiles(view, unsent));
  const absent = new Set(unsent.filter((path) => !deleted.has(path)));
  const index = [
    ...view.index.filter(({ path }) => !absent.has(path)),
    ...[...absent].flatMap((path) => view.committed.get(path) ?? []),
  ];
  const entries = index.map(({ mode, id, stage, path }) => `${mode} ${id} ${stage}\t${path}`);
  const unwatched = new Set([...filtered, ...absent]);
  const skipped = index.filter(({ path, stage }) => stage === "0" && unwatched.has(path)).map(({ path }) => path);
  await scratch.git(["read-tree", "--empty"]);
  await feed(scratch.git, ["update-index", "-z", "--index-info"], entries);
  await feed(scratch.git, ["update-index", "-z", "--skip-worktree", "--stdin"], skipped);
  return index;
}

/** Those that the person has deleted, as against those that stayed, or that a sparse checkout leaves out. */
async function deletedFiles({ checkout }: GitView, unsent: string[]): Promise<string[]> {
  const folder = new Folder(join(checkout.top, checkout.subfolder));
  const missing = unsent.filter((path) => !existsSync(folder.at(path)));
  if (missing.length === 0) return [];
  const tagged = new Set(itemsOf(await checkout.git(["ls-files", "-z", "-t"], "", "latin1"), "\0"));
  return missing.filter((path) => !tagged.has(`S ${path}`));
}
