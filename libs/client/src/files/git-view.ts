// A folder as git sees it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { wayTo } from "./checkout.ts";
import { reading } from "./disk.ts";
import { asBytes, asText } from "./folder.ts";
import { type Checkout, findCheckout, itemsOf, orNone } from "./git.ts";

/** An entry of the index or of a commit. */
export interface GitEntry {
  /** With one character for each byte. */
  path: string;
  mode: string;
  id: string;
  /** Other than "0" during a conflict. */
  stage: string;
}

/** Its paths are relative to the folder. */
export interface GitView {
  checkout: Checkout;
  /** Empty before the first commit. */
  head: string;
  index: GitEntry[];
  committed: Map<string, GitEntry>;
  /** Files in the index, and the folders above them. As composed text, since git and the disk differ in that on macOS. */
  tracked: Set<string>;
  /** Those, and whatever else git does not ignore. */
  seen: Set<string>;
}

/** Undefined outside a checkout, and for a folder that its checkout ignores: whoever names that means all of it. */
export async function viewOf(folder: string): Promise<GitView | undefined> {
  const checkout = await findCheckout(folder);
  if (!checkout) return undefined;
  const { git, subfolder } = checkout;
  const list = async (...args: string[]): Promise<string[]> => itemsOf(await git(args, "", "latin1"), "\0");
  const head = (await git(["rev-parse", "-q", "--verify", "HEAD^{commit}"]).catch(orNone)).trim();
  const [staged, others, committed] = await Promise.all([
    list("ls-files", "-z", "--stage"),
    list("ls-files", "-z", "--others", "--exclude-standard"),
    head ? list("ls-tree", "-z", "-r", head) : [],
  ]);
  // A submodule that is not checked out lists itself.
  const index = staged.map((line) => entryOf(line, "index")).filter(({ path }) => path !== "./");
  if (subfolder && index.length + others.length === 0) return undefined;
  const tracked = withFolders(index.map(({ path }) => path));
  return {
    checkout,
    head,
    index,
    committed: new Map(committed.map((line) => entryOf(line, "tree")).map((entry) => [entry.path, entry])),
    tracked,
    seen: new Set([...tracked, ...withFolders(others.map((path) => path.replace(/\/$/, "")))]),
  };
}

const withFolders = (paths: string[]): Set<string> =>
  new Set(paths.map((path) => asText(path).normalize()).flatMap(wayTo));

function entryOf(line: string, form: "index" | "tree"): GitEntry {
  const tab = line.indexOf("\t");
  const [mode = "", second = "", third = ""] = line.slice(0, tab).split(" ");
  const path = line.slice(tab + 1);
  return form === "index" ? { path, mode, id: second, stage: third } : { path, mode, id: third, stage: "0" };
}

/** Whether a file is as it was committed, but for its line ends, and so is in the history anyway. */
export async function isAsCommitted({ checkout, committed }: GitView, path: string): Promise<boolean> {
  const entry = committed.get(asBytes(path)) ?? committed.get(asBytes(path.normalize()));
  if (!entry?.mode.startsWith("100")) return false;
  const file = join(checkout.top, checkout.subfolder, path);
  const texts = [
    await checkout.git(["cat-file", "blob", entry.id], "", "latin1"),
    reading(file, () => readFileSync(file, "latin1")),
  ];
  return new Set(texts.map((text) => text.replaceAll("\r\n", "\n"))).size === 1;
}
