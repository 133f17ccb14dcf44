import { readdir, stat } from "node:fs/promises";
import { extname, join, resolve } from "node:path";
import { unreadable } from "@cuebus/system";

/** What a folder's documents end in. A file that is named by itself is tried whatever its ending. */
const ENDINGS = new Set([
  ...["", ".txt", ".text", ".rst", ".adoc", ".org", ".tex", ".csv", ".tsv"],
  ...[".md", ".mdx", ".markdown", ".html", ".htm", ".xhtml", ".pdf"],
]);

const PASSED_OVER = /^(\..*|node_modules|__MACOSX)$/;

export interface Found {
  /** Absolute, so that a file is the same document from whichever folder it is added. */
  files: string[];
  /** Each of these names its file and gives the cause. */
  leftOut: string[];
  failures: string[];
}

export async function findFiles(paths: string[]): Promise<Found> {
  const files = new Set<string>();
  const leftOut = new Map<string, string>();
  const failures: string[] = [];
  const failureOf = (path: string) => (error: NodeJS.ErrnoException) =>
    void failures.push(unreadable(path, error).message);

  /** A link could lead out of the folder, to files that nobody meant to share. */
  async function walk(folder: string): Promise<void> {
    const entries = (await readdir(folder, { withFileTypes: true }).catch(failureOf(folder))) ?? [];
    for (const entry of entries.filter(({ name }) => !PASSED_OVER.test(name))) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) await walk(path);
      else if (entry.isFile() && ENDINGS.has(extname(path).toLowerCase())) files.add(path);
      else leftOut.set(path, entry.isSymbolicLink() ? "it is a link" : "its ending is not a document's");
    }
  }

  for (const named of paths) {
    const info = await stat(named).catch(failureOf(named));
    if (info?.isDirectory()) await walk(resolve(named));
    else if (info?.isFile()) files.add(resolve(named));
    else if (info) failures.push(unreadable(named, "it is neither a file nor a folder").message);
  }
  const causes = [...leftOut].flatMap(([path, cause]) => (files.has(path) ? [] : `${path}: ${cause}`));
  return { files: [...files].sort(), leftOut: causes, failures };
}
