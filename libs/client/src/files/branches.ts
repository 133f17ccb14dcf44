// Brings a task's commits back as branches. Of its `.git`, only objects are read, and git checks each on its way in.
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { DownloadFilesResponse, Repository } from "../api.ts";
import { pathIn } from "./checkout.ts";
import {
  type Checkout,
  findCheckout,
  GitError,
  gitIn,
  itemsOf,
  lookUp,
  makeScratch,
  type Scratch,
  withoutGit,
} from "./git.ts";
import { SENT_PACK } from "./history.ts";
import { widenHistory } from "./subfolder.ts";

const OBJECT_FILE = /^objects\/([0-9a-f]{2}\/[0-9a-f]{38,62}|pack\/[\w-]+\.pack)$/;
const MAX_BRANCHES = 100;
/** An agent that stashes the person's uncommitted work takes it out of their files too. */
const STASH = "refs/stash";

export interface TaskObjects {
  taskId: string;
  download(path: string, skipPrefix: string): AsyncIterable<DownloadFilesResponse>;
}

/** Gives the branches that it made, or undefined if `folder` is not this repository's place in a checkout. */
export async function bringBranches(
  task: TaskObjects,
  repository: Repository,
  folder: string,
): Promise<string[] | undefined> {
  const checkout = existsSync(folder) ? await findCheckout(folder).catch(withoutGit) : undefined;
  if (checkout?.subfolder !== repository.subfolder) return undefined;
  const { HEAD, [STASH]: stash, ...others } = repository.newTips;
  const tips = [
    ...(HEAD ? [["", HEAD] as const] : []),
    ...Object.entries(others),
    ...(stash ? [[STASH, stash] as const] : []),
  ]
    .filter(([, id]) => /^[0-9a-f]+$/.test(id))
    .slice(0, MAX_BRANCHES);
  const git = pathIn(repository.path, ".git");
  const made: string[] = [];

  async function attempt(checkout: Checkout, skipPrefix: string): Promise<void> {
    const scratch = makeScratch(checkout);
    try {
      await saveObjects(task.download(`${git}/objects`, skipPrefix), git, scratch);
      const ids = tips.map(([, id]) => id);
      const commits = repository.subfolder
        ? await widenHistory(scratch.git, repository.commit, repository.subfolder, ids)
        : ids;
      for (const [n, [name]] of tips.entries()) {
        const own = `cuebus/${task.taskId}${made.length > 0 || name === STASH ? `-${name.replace("refs/", "").replace(/[^\w-]+/g, "-")}` : ""}`;
        const branch = await bringBranch(
          checkout,
          scratch,
          commits[n] ?? "",
          /^cuebus\/[\w-]+$/.test(name) ? name : own,
        );
        if (branch) made.push(branch);
      }
    } finally {
      rmSync(scratch.folder, { recursive: true, force: true });
    }
  }
  // The checkout has the history that was sent, unless it is another clone, or has been pruned since.
  await attempt(checkout, `${git}/${SENT_PACK}`).catch((error) =>
    error instanceof GitError ? attempt(checkout, "") : Promise.reject(error),
  );
  return made;
}

async function saveObjects(
  responses: AsyncIterable<DownloadFilesResponse>,
  git: string,
  scratch: Scratch,
): Promise<void> {
  const packs: string[] = [];
  let file: string | undefined;
  for await (const { item } of responses) {
    if (item?.$case === "data" && file) appendFileSync(file, item.value);
    if (item?.$case !== "file") continue;
    const inner = item.value.path.slice(git.length + 1);
    file = OBJECT_FILE.test(inner) ? join(scratch.folder, inner) : undefined;
    if (!file) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, "");
    if (file.endsWith(".pack")) packs.push(file);
  }
  for (const pack of packs) await scratch.git(["index-pack", pack]);
}

/** Undefined if the checkout has the commit already. No branch that exists is ever moved. */
async function bringBranch(
  { top }: Checkout,
  scratch: Scratch,
  commit: string,
  name: string,
): Promise<string | undefined> {
  // In a subfolder, index-pack does not find the objects that the checkout has.
  const git = gitIn(top);
  const have = itemsOf(await git(["rev-list", "--no-walk", "--all"]));
  const range = [commit, ...have.map((id) => `^${id}`)].map((line) => `${line}\n`).join("");
  if (!(await scratch.git(["rev-list", "--max-count=1", "--stdin"], range))) return undefined;
  const pack = join(scratch.folder, "new");
  const hash = (await scratch.git(["pack-objects", "--revs", "--quiet", pack], range)).trim();
  await git(["index-pack", "--stdin", "--strict"], readFileSync(`${pack}-${hash}.pack`));
  await git(["rev-list", "--objects", "--quiet", "--stdin"], range);
  const isTaken = async (one: string): Promise<unknown> => (await lookUp(git, [`refs/heads/${one}`], "commit"))[0];
  // Git cannot have a branch and a folder of branches under one name.
  const first = (await isTaken("cuebus")) ? name.replace("/", "-") : name;
  let branch = first;
  for (let number = 2; await isTaken(branch); number++) branch = `${first}-${number}`;
  await git(["update-ref", "-m", "cuebus apply", `refs/heads/${branch}`, commit, ""]);
  return branch;
}
