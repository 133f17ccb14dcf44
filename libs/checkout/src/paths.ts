// Paths are relative, with "/" between their names, and "" is the folder that they all lie in.

export const pathIn = (folder: string, name: string): string => (folder && name ? `${folder}/${name}` : folder || name);

export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const isWithin = (path: string, folder: string): boolean =>
  folder === "" || path === folder || path.startsWith(`${folder}/`);

/** The folders above a path, from the outside in, without "". */
export const foldersAbove = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));

/** Those folders, and then the path itself. */
export const wayTo = (path: string): string[] => [...foldersAbove(path), path];

/** A path and each folder above it, from the inside out, with "" last. */
export const upFrom = (path: string): string[] => (path ? [...wayTo(path).reverse(), ""] : [""]);

/** Finds, of things that stand at a path, the one that lies nearest above another path, or at it. */
export function nearestOf<Placed extends { path: string }>(all: Placed[]): (path: string) => Placed | undefined {
  const byPath = new Map(all.map((one) => [one.path, one]));
  return (path) =>
    upFrom(path)
      .map((above) => byPath.get(above))
      .find(Boolean);
}

/** What macOS skips in a name. */
const UNSEEN = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;

/** Whether a path is or lies in `.git`, in any spelling that some file system takes for it. */
export const isGitsOwn = (path: string): boolean =>
  /(^|[/\\])(\.git|git~1)[. ]*([/\\:]|$)/i.test(path.replace(UNSEEN, ""));

/** A ".." after a name could climb out of another link's target, so it may only come first. */
export function linkStaysInside(path: string, target: string): boolean {
  const names = target.split("/").filter((name) => name !== "" && name !== ".");
  const climbs = names.lastIndexOf("..") + 1;
  const isPlain = names.slice(0, climbs).every((name) => name === "..");
  return !target.startsWith("/") && !isGitsOwn(target) && isPlain && climbs < path.split("/").length;
}
