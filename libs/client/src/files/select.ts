// Walks a folder, and decides what goes and what stays.
import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import {
  hasSecretName,
  isGitsOwn,
  isGitsSettings,
  parentOf,
  pathIn,
  patternsOf,
  STAGE_PREFIX,
  withIgnoreFile,
} from "./checkout.ts";
import { reading } from "./disk.ts";
import { withoutGit } from "./git.ts";
import { type GitView, isAsCommitted, viewOf } from "./git-view.ts";

export interface SelectOptions {
  /** Patterns as in a .gitignore, of what stays behind besides what is ignored or secret. ".git" keeps the history back. */
  exclude?: string[] | undefined;
  /** Patterns of what is sent though it is ignored or secret. A secret must match itself, and not only its folder. */
  include?: string[] | undefined;
  /** Names of folders that stay behind, such as "node_modules", unless git tracks them. */
  skipFolders?: string[] | undefined;
}

/** `special`: a socket, a pipe, a device, or a name that is not UTF-8. */
export type Reason = "secret" | "excluded" | "ignored" | "special";

/** `path` is in the workspace, and `source` on disk. */
export type Found = { path: string; source: string } & (
  | { is: "folder" | "link" }
  /** `goesAnyway`: also if its content turns out to be a secret. */
  | { is: "file"; goesAnyway(): Promise<boolean> }
  | { is: "stayed"; reason: Reason; isFolder: boolean }
  /** Comes after all that it holds. */
  | { is: "checkout"; view: GitView; withHistory: boolean }
);

interface Folder {
  source: string;
  /** From the folder that was named. */
  inner: string;
  /** In a checkout git decides, and elsewhere the .gitignore files on the way. */
  git: { view: GitView; inner: string } | undefined;
  ignored: ReturnType<typeof patternsOf>;
  /** What holds for its entries, unless a pattern matches them. */
  fate: Reason | "included" | undefined;
}

/** `name` is where the folder lands. What is among `named`, by its absolute path, always goes. */
export function selectFiles(
  source: string,
  name: string,
  options: SelectOptions & { excludedBefore?: string[] },
  named = new Set<string>(),
): AsyncGenerator<Found> {
  const { exclude = [], include = [], excludedBefore = [], skipFolders = [] } = options;
  const [isExcluded, isIncluded, wasExcluded] = [
    matcherOf(exclude, name),
    matcherOf(include, name),
    matcherOf(excludedBefore, name),
  ];

  async function fateOf(folder: Folder, entry: Dirent): Promise<Folder["fate"] | "named"> {
    const inner = pathIn(folder.inner, entry.name) + (entry.isDirectory() ? "/" : "");
    if (named.size > 0 && named.has(resolve(folder.source, entry.name))) return "named";
    if (entry.name.includes("\uFFFD") && !existsSync(join(folder.source, entry.name))) return "special";
    if (isExcluded(inner)) return "excluded";
    if (isIncluded(inner)) return "named";
    if (wasExcluded(inner)) return "excluded";
    if (folder.fate && folder.fate !== "included") return folder.fate;
    const { view, inner: above = "" } = folder.git ?? {};
    const inGit = pathIn(above, entry.name);
    const isTracked = view?.tracked.has(inGit.normalize());
    const isBareSettings = isGitsSettings(entry.name, (one) => existsSync(join(folder.source, one)));
    if ((hasSecretName(inner) || isBareSettings) && !entry.isSymbolicLink()) {
      const isKnown = view && isTracked && (entry.isDirectory() || (await isAsCommitted(view, inGit)));
      // A secret folder that was let in is no reason to hold back what lies in it.
      if (!isKnown && !(folder.fate && hasSecretName(`${folder.inner}/`))) return "secret";
    }
    if (isTracked || folder.fate) return folder.fate;
    if (entry.isDirectory() && skipFolders.includes(entry.name)) return "ignored";
    if (!view) return folder.ignored.ignores(inner) ? "ignored" : undefined;
    if (view.seen.has(inGit.normalize())) return undefined;
    // Git sees no empty folder, yet a program may count on one.
    return entry.isDirectory() && holdsNoFile(join(folder.source, entry.name)) ? undefined : "ignored";
  }

  /** An --include may match deep inside what stays. A folder of packages is searched only if a pattern names it. */
  const mayHoldIncluded = (folder: string): boolean =>
    include.length > 0 && (!skipFolders.includes(folder) || include.some((pattern) => pattern.includes(folder)));

  async function* walk(given: Folder): AsyncGenerator<Found> {
    const entries = reading(given.source, () => readdirSync(given.source, { withFileTypes: true }));
    const has = (wanted: string): Dirent | undefined => entries.find((entry) => entry.name === wanted);
    const stays = given.fate !== undefined && given.fate !== "included";
    const withHistory = ![isExcluded, wasExcluded].some((matches) => matches(pathIn(given.inner, ".git/")));
    const viewing = !stays && (has(".git") || !given.inner) ? viewOf(given.source) : undefined;
    const view = await (withHistory ? viewing : viewing?.catch(withoutGit));
    const own = view && (!given.inner || !view.checkout.subfolder) ? view : undefined;
    const folder = own ? { ...given, git: { view: own, inner: "" } } : { ...given };
    if (!folder.git && has(".gitignore")?.isFile()) {
      const file = join(folder.source, ".gitignore");
      folder.ignored = withIgnoreFile(
        folder.ignored,
        folder.inner,
        reading(file, () => readFileSync(file, "utf8")),
      );
    }

    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (entry.name.startsWith(STAGE_PREFIX) || (entry.name === ".git" && own)) continue;
      const inner = pathIn(folder.inner, entry.name);
      const place = { path: pathIn(name, inner), source: join(folder.source, entry.name) };
      const fate = isGitsOwn(entry.name) ? "excluded" : await fateOf(folder, entry);
      const kind =
        fate === "named" && named.has(resolve(place.source))
          ? reading(place.source, () => statSync(place.source))
          : entry;
      const git = folder.git && { view: folder.git.view, inner: pathIn(folder.git.inner, entry.name) };
      const below = {
        ...folder,
        source: place.source,
        inner,
        git,
        fate: fate === "named" ? "included" : fate,
      } as const;
      if (below.fate && below.fate !== "included") {
        const inside: Found[] = [];
        if (
          kind.isDirectory() &&
          !isGitsOwn(entry.name) &&
          fate !== "special" &&
          (mayHoldIncluded(entry.name) || holdsNamed(place.source))
        ) {
          for await (const found of walk(below)) inside.push(found);
        }
        if (inside.some(({ is }) => is !== "stayed")) yield* [{ ...place, is: "folder" } as const, ...inside];
        else yield { ...place, is: "stayed", reason: below.fate, isFolder: kind.isDirectory() };
      } else if (kind.isDirectory()) {
        yield { ...place, is: "folder" };
        yield* walk(below);
      } else if (kind.isFile()) {
        yield {
          ...place,
          is: "file",
          goesAnyway: async () => fate === "named" || (!!git && isAsCommitted(git.view, git.inner)),
        };
      } else {
        yield kind.isSymbolicLink()
          ? { ...place, is: "link" }
          : { ...place, is: "stayed", reason: "special", isFolder: false };
      }
    }
    // A folder that its checkout knows nothing of has no history.
    if (own && (!own.checkout.subfolder || own.index.length > 0)) {
      yield { path: pathIn(name, folder.inner), source: folder.source, is: "checkout", view: own, withHistory };
    }
  }

  const holdsNamed = (folder: string): boolean =>
    [...named].some((path) => path.startsWith(join(resolve(folder), "/")));

  return walk({ source, inner: "", git: undefined, ignored: patternsOf([]), fate: undefined });
}

/** Whether a pattern matches an entry itself, and not just a folder above it. It may begin with the named folder, or not. */
function matcherOf(patterns: string[], name: string): (inner: string) => boolean {
  const each = patterns.map((pattern) => patternsOf([pattern.replace(/^\.\//, "/").replace(/^[#!]/, "\\$&")]));
  return (inner) =>
    each.some((pattern) =>
      [inner, pathIn(name, inner)].some((path) => {
        const parent = parentOf(path.replace(/\/$/, ""));
        return pattern.ignores(path) && !(parent && pattern.ignores(`${parent}/`));
      }),
    );
}

function holdsNoFile(folder: string): boolean {
  try {
    return readdirSync(folder, { withFileTypes: true }).every(
      (entry) => entry.isDirectory() && holdsNoFile(join(folder, entry.name)),
    );
  } catch {
    // What is ignored need not be readable.
    return false;
  }
}
