import { readdir, readFile, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { hasSecretName, patternsOf, withIgnoreFile } from "@cuebus/checkout/rules";
import { causeToLeave, endingOf, isPassedOver, isUnreadDocument, problemOfEnding } from "@cuebus/documents/formats";
import { unreadable } from "@cuebus/system";

export interface Found {
  /** Absolute, so that a file is the same document from whichever folder it is added. */
  files: string[];
  /** Each of these names its file and gives the cause. The first are documents, in formats that are not read. */
  unread: string[];
  leftOut: string[];
  failures: string[];
}

type Rules = ReturnType<typeof patternsOf>;

/** A file that is named by itself is tried whatever it is. */
export async function findFiles(paths: string[]): Promise<Found> {
  const files = new Set<string>();
  const unread = new Map<string, string>();
  const leftOut = new Map<string, string>();
  const failures: string[] = [];
  const failureOf = (path: string) => (error: NodeJS.ErrnoException) =>
    void failures.push(unreadable(path, error).message);

  async function walk(root: string, within: string, above: Rules): Promise<void> {
    const folder = join(root, within);
    const entries = (await readdir(folder, { withFileTypes: true }).catch(failureOf(folder))) ?? [];
    const ignoreFile = join(folder, ".gitignore");
    const hasRules = entries.some((entry) => entry.name === ".gitignore" && entry.isFile());
    const text = hasRules ? await readFile(ignoreFile, "utf8").catch(failureOf(ignoreFile)) : undefined;
    const rules = text ? withIgnoreFile(above, within, text) : above;
    for (const entry of entries.filter(({ name }) => !isPassedOver(name))) {
      const [path, inner] = [join(folder, entry.name), join(within, entry.name)];
      const ending = endingOf(entry.name);
      if (entry.isDirectory()) await walk(root, inner, rules);
      else if (isUnreadDocument(ending)) unread.set(path, `${path} ${problemOfEnding(ending)}`);
      else {
        // A link could lead out of the folder, to files that nobody meant to share.
        const cause = entry.isFile() ? whyLeftOut(inner, rules) : "is a link or a device. To add it, name it.";
        if (cause) leftOut.set(path, `${path}: it ${cause}`);
        else files.add(path);
      }
    }
  }

  for (const named of paths) {
    const info = await stat(named).catch(failureOf(named));
    if (info?.isDirectory()) await walk(resolve(named), "", patternsOf([]));
    else if (info?.isFile()) files.add(resolve(named));
    else if (info) failures.push(unreadable(named, "it is neither a file nor a folder").message);
  }
  const notNamed = (causes: Map<string, string>) =>
    [...causes].flatMap(([path, text]) => (files.has(path) ? [] : text));
  return { files: [...files].sort(), unread: notNamed(unread), leftOut: notNamed(leftOut), failures };
}

function whyLeftOut(path: string, rules: Rules): string | undefined {
  return hasSecretName(path) ? "may hold a secret. To add it, name it." : causeToLeave(path, rules.ignores(path));
}
