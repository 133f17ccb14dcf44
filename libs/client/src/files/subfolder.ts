// A part of a checkout goes with its own history alone, so that its neighbours stay at home. Its commits are copied
// with the folder as their whole tree, and the task's are copied back with their tree as the folder.
import { type Git, itemsOf, lookUp } from "./git.ts";

interface Commit {
  id: string;
  parents: string[];
  /** Its author, committer and message, as git fast-import reads them. */
  text: string;
}

const LOG = ["log", "-z", "--reverse", "--topo-order", "--parents", "--date=raw", "--encoding=UTF-8"];
const FIELDS = "--format=%H %P%nauthor %an <%ae> %ad%ncommitter %cn <%ce> %cd%n%B";

/** Parents first. */
async function readCommits(git: Git, range: string[]): Promise<Commit[]> {
  return itemsOf(await git([...LOG, FIELDS, ...range], "", "latin1"), "\0").map((record) => {
    const [ids = "", author, committer, ...lines] = record.split("\n");
    const [id = "", ...parents] = ids.trim().split(" ");
    const message = lines.join("\n");
    return { id, parents, text: `${author}\n${committer}\ndata ${message.length}\n${message}\n` };
  });
}

/** Gives each copy's id by its original's. The same commits always give the same copies. */
async function copyCommits(
  git: Git,
  commits: Commit[],
  { from, to, outside }: { from: string; to: string; outside(parents: string[]): string[] },
): Promise<Map<string, string>> {
  const trees = await lookUp(
    git,
    commits.map(({ id }) => `${id}:${from}`),
    "tree",
  );
  const marks = new Map(commits.map(({ id }, n) => [id, `:${n + 1}`]));
  const path = `"${Array.from(Buffer.from(to), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("")}"`;
  const script = commits.map(({ id, parents, text }, n) => {
    const links = outside(parents.map((parent) => marks.get(parent) ?? parent));
    const linked = links.map((parent, place) => `${place === 0 ? "from" : "merge"} ${parent}\n`).join("");
    const tree = trees[n] ? `M 040000 ${trees[n]} ${path}\n` : "deleteall\n";
    return `reset refs/copy\ncommit refs/copy\nmark ${marks.get(id)}\n${text}${linked}${tree}\nget-mark ${marks.get(id)}\n`;
  });
  const copies = itemsOf(
    await git(["fast-import", "--quiet", "--force", "--date-format=raw-permissive"], script.join(""), "latin1"),
  );
  return new Map(commits.map(({ id }, n) => [id, copies[n] ?? ""]));
}

/** Gives the copy that stands for `commit`, and the original of each copy. */
export async function narrowHistory(
  git: Git,
  commit: string,
  subfolder: string,
): Promise<{ tip: string | undefined; originals: Map<string, string> }> {
  const commits = commit ? await readCommits(git, [commit, "--", subfolder]) : [];
  const copies = await copyCommits(git, commits, { from: subfolder, to: "", outside: (parents) => parents });
  const originals = new Map(Array.from(copies, ([original, copy]) => [copy, original]));
  const tip = [...copies.values()].at(-1);
  // Later commits left the folder alone, and the task's are to follow them.
  if (tip) originals.set(tip, commit);
  return { tip, originals };
}

/** Gives the commit of the whole checkout that stands for each of the task's tips. */
export async function widenHistory(git: Git, commit: string, subfolder: string, tips: string[]): Promise<string[]> {
  const { tip, originals } = await narrowHistory(git, commit, subfolder);
  const commits = await readCommits(git, [...tips, ...(tip ? [`^${tip}`] : []), "--"]);
  const outside = (parents: string[]): string[] =>
    parents.length === 0 && commit ? [commit] : parents.map((parent) => originals.get(parent) ?? parent);
  const copies = await copyCommits(git, commits, { from: "", to: subfolder, outside });
  return tips.map((one) => copies.get(one) ?? originals.get(one) ?? one);
}
