// What a folder is to a task. In the person's own copy of a source, a difference from what was sent is their edit.
// Any other folder is one for output, where a file of the same name is a stranger.
import { existsSync, lstatSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { FileSource, Repository, SentSource } from "../api.ts";
import { ClientError } from "../errors.ts";
import { placeOf } from "./disk.ts";
import { asBytes, Folder } from "./folder.ts";
import { findCheckout, lookUp, withoutGit } from "./git.ts";
import type { Received } from "./receive.ts";

export interface Destination {
  folder: Folder;
  /** Each source, with its path as `Folder` has paths. */
  sources: { path: string; isCopy: boolean; exclude: string[] }[];
}

/** Whether the folder is itself the one source that was sent from beside it, as after `--file repo --out repo`. */
function ownSource(path: string, sources: FileSource[]): FileSource | undefined {
  const [here, above] = [placeOf(path), placeOf(dirname(resolve(path)))];
  const [first, ...others] = sources.filter(({ place }) => place === here || place === above);
  return first?.place === above && first.path === basename(resolve(path)) && others.length === 0 && existsSync(path)
    ? first
    : undefined;
}

export const placeFor = (path: string, sources: FileSource[]): string =>
  ownSource(path, sources)?.place ?? placeOf(path);

/** Whoever names no folder, and stands somewhere inside the one that was sent, wants no second copy of it there. */
export function refuseSubfolder(sources: FileSource[]): void {
  if (sources.some(({ place }) => place === placeOf(".")) || ownSource(".", sources) || readdirSync(".").length === 0)
    return;
  for (let above = dirname(resolve(".")); above !== dirname(above); above = dirname(above)) {
    const isSent = ({ path, place }: FileSource): boolean => !path && place === placeOf(above);
    if (sources.some(isSent) || ownSource(above, sources)) {
      throw new ClientError(
        `The files were sent from ${above}. Apply the task there, or name the folder that is to get them.`,
      );
    }
  }
}

/** `isWhole`: the changes hold every file, so an earlier download of them looks like a copy too. */
export async function destinationAt(
  path: string,
  { summary, changes }: Received,
  isWhole: boolean,
): Promise<Destination> {
  const all = summary.sources.flatMap(({ source }) => source ?? []);
  const [own, place] = [ownSource(path, all), placeFor(path, all)];
  const elsewhere = new Map(own ? [[own.path, realpathSync(path)]] : []);
  // A link that was named was followed when the files were sent.
  for (const { path: name } of own ? [] : all.filter((source) => source.path && source.place === place)) {
    if (!existsSync(join(path, name)) || !lstatSync(join(path, name)).isSymbolicLink()) continue;
    const { earlier = [], result } = changes.find((change) => change.path === asBytes(name)) ?? {};
    if (![...earlier, result].some((version) => version?.kind === "link"))
      elsewhere.set(name, realpathSync(join(path, name)));
  }
  const folder = new Folder(path, elsewhere);

  async function isCopyOf({ source, sample }: SentSource): Promise<boolean> {
    if (source?.place === place) return true;
    const repository = summary.repositories.find((one) => one.path === source?.path);
    const isKin = repository && (await sharesHistory(folder, repository));
    if (isKin || isWhole) return !!isKin;
    const found = Object.entries(sample).map(([name, sent]) => ({ sent, here: folder.version(asBytes(name))?.digest }));
    const same = found.filter(({ here, sent }) => here === sent).length;
    // Another project has files of the same names, and perhaps the same licence.
    const alike = isKin === false ? same : found.filter(({ here }) => here).length;
    return same > 0 && 2 * alike > found.length;
  }
  const sources: Destination["sources"] = [];
  for (const sent of summary.sources) {
    sources.push({
      path: asBytes(sent.source?.path ?? ""),
      isCopy: await isCopyOf(sent),
      exclude: sent.source?.exclude ?? [],
    });
  }
  return { folder, sources };
}

/** Undefined if no checkout stands where the repository would. */
async function sharesHistory(
  folder: Folder,
  { path, subfolder, commit, sentTips }: Repository,
): Promise<boolean | undefined> {
  const there = folder.at(asBytes(path)).toString();
  const isFolder = existsSync(there) && (!path || folder.stat(asBytes(path))?.isDirectory());
  const checkout = isFolder ? await findCheckout(there).catch(withoutGit) : undefined;
  if (checkout?.subfolder !== subfolder) return undefined;
  return (await lookUp(checkout.git, subfolder ? [commit] : sentTips, "commit")).some(Boolean);
}
