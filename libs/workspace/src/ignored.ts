// The job that finds which files git would ignore. A model may write the patterns, and the index too.
import { type GitIndex, parentOf, pathIn, patternsOf, trackedIn, wayTo, withIgnoreFile } from "@cuebus/checkout";

type Rules = ReturnType<typeof patternsOf>;

export interface IgnoreFiles {
  /** By folder: the rules that came from outside it. */
  checkouts: Map<string, string>;
  /** By folder: its .gitignore. */
  files: Map<string, string>;
}

/** Each entry lies in one of the checkouts. */
export async function ignoredAmong(
  entries: { path: string; isFolder: boolean }[],
  { checkouts, files }: IgnoreFiles,
  readIndex: (checkout: string) => Promise<GitIndex | undefined>,
): Promise<string[]> {
  const known = new Map<string, Rules>();
  function rulesIn(folder: string): Rules {
    let rules = known.get(folder);
    if (rules) return rules;
    const [outer, own] = [checkouts.get(folder), files.get(folder)];
    rules = outer === undefined ? rulesIn(parentOf(folder)) : withIgnoreFile(patternsOf([]), folder, outer);
    if (own !== undefined) rules = withIgnoreFile(rules, folder, own);
    known.set(folder, rules);
    return rules;
  }

  const isIgnored = ({ path, isFolder }: (typeof entries)[number]): boolean =>
    rulesIn(parentOf(path)).ignores(isFolder ? `${path}/` : path);
  const ignored = new Set(entries.filter(isIgnored).map(({ path }) => path));
  // Git ignores nothing that it has been told to add.
  for (const folder of checkouts.keys()) {
    const index = ignored.size > 0 && (await readIndex(folder));
    for (const { path } of index ? trackedIn(index) : [])
      for (const one of wayTo(pathIn(folder, path))) ignored.delete(one);
  }
  return [...ignored];
}
