import { readdir, realpath, stat } from "node:fs/promises";
import { extname, join, resolve } from "node:path";
import { unreadable } from "../../input.ts";

/** What a folder's documents end in. A file that is named by itself is tried whatever its ending. */
const ENDINGS = new Set([
  ...["", ".txt", ".text", ".rst", ".adoc", ".org", ".tex", ".csv", ".tsv"],
  ...[".md", ".mdx", ".markdown", ".html", ".htm", ".xhtml", ".pdf"],
]);

export interface Found {
  /** Absolute, so that a file is the same document from whichever folder it is added. */
  files: string[];
  otherKinds: string[];
  /** Each names its file. */
  failures: string[];
}

export async function findFiles(paths: string[]): Promise<Found> {
  const found: Found = { files: [], otherKinds: [], failures: [] };
  const seen = new Set<string>();

  async function visit(path: string, isNamed: boolean): Promise<void> {
    try {
      const [info, real] = await Promise.all([stat(path), realpath(path)]);
      // Links are followed, but to nothing twice, so that none can lead in a circle.
      if (seen.has(real)) return;
      const isWanted = info.isFile() && (isNamed || ENDINGS.has(extname(path).toLowerCase()));
      if (isWanted || info.isDirectory()) seen.add(real);
      if (isWanted) found.files.push(path);
      else if (info.isDirectory()) for (const name of await entriesOf(path)) await visit(join(path, name), false);
      else if (isNamed) found.failures.push(unreadable(path, "it is neither a file nor a folder").message);
      else found.otherKinds.push(path);
    } catch (error) {
      found.failures.push(unreadable(path, error as NodeJS.ErrnoException).message);
    }
  }

  for (const path of paths) {
    if (path) await visit(resolve(path), true);
    else found.failures.push("A path is empty.");
  }
  return { ...found, otherKinds: found.otherKinds.filter((path) => !found.files.includes(path)) };
}

/** Links come last, so that a file goes by its own name. */
async function entriesOf(folder: string): Promise<string[]> {
  return (await readdir(folder, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules" && name !== "__MACOSX")
    .sort(
      (one, other) => Number(one.isSymbolicLink()) - Number(other.isSymbolicLink()) || (one.name < other.name ? -1 : 1),
    )
    .map(({ name }) => name);
}
