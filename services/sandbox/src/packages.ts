// Moves what a sandbox has installed, its unstored folders and its home, out when it has closed and into a new one.
// No command lives in either at the time, so a path that leads through no link stays that way. bubblewrap has made its
// mounts by then, on empty folders: before 0.12 it would follow a task's link while making them.
import { lstat, mkdir, readdir, readFile, realpath, rename, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { StoredPath, type Tree, type Unstored } from "@cuebus/workspace";
import { z } from "zod";
import type { SandboxSettings } from "./settings.ts";

const CONTENTS = "contents.json";

const Contents = z.object({
  system: z.string(),
  /** Each lies in the parcel under its index. */
  folders: z.array(StoredPath),
});

export type Packages = Pick<Unstored, "paths" | "home">;

export interface Site {
  /** The sandbox's own, on the host. */
  folder: string;
  /** As last stored. */
  tree: Tree;
  settings: SandboxSettings;
}

/** Of a sandbox's unstored paths, those that can be handed on. */
export function movable(paths: string[], { driver, unstoredFolders }: SandboxSettings): string[] {
  // Without isolation each sandbox lies at another path, and a Python environment has its own written all through it.
  const names = unstoredFolders.filter((name) => driver !== "none" || name === "node_modules");
  return paths.filter((path) => names.includes(basename(path)) && StoredPath.safeParse(path).success);
}

/** Fills the new folder `parcel`. */
export async function pack({ folder, settings }: Site, { paths }: Packages, parcel: string): Promise<void> {
  await mkdir(parcel, { mode: 0o700 });
  const folders = movable(paths, settings);
  for (const [index, path] of folders.entries()) {
    await succeeds(async () => rename(await placeOf(folder, path), join(parcel, String(index))));
  }
  await succeeds(() => rename(join(folder, "home"), join(parcel, "home")));
  await writeFile(join(parcel, CONTENTS), JSON.stringify({ system: systemOf(settings), folders }));
}

/** Returns what the sandbox has got. What has since been stored at a folder's path wins. */
export async function unpack({ folder, tree, settings }: Site, parcel: string): Promise<Packages> {
  const { system, folders } = Contents.parse(JSON.parse(await readFile(join(parcel, CONTENTS), "utf8")));
  if (system !== systemOf(settings)) return { paths: [], home: false };
  const paths: string[] = [];
  for (const [index, path] of folders.entries()) {
    if (movable([path], settings).length === 0 || tree.get(path)) continue;
    const kept = join(parcel, String(index));
    await succeeds(async () => {
      const place = await placeOf(folder, path);
      if (!(await lstat(kept)).isDirectory()) return;
      await rename(kept, place);
      paths.push(path);
    });
  }
  return { paths, home: await succeeds(() => moveContents(join(parcel, "home"), join(folder, "home"))) };
}

/** What was built for one system or user need not run on another. */
const systemOf = ({ driver, rootfs, userId }: SandboxSettings): string => JSON.stringify([driver, rootfs, userId]);

/** Where a stored path lies on the host. It throws if a link is on the way there. */
async function placeOf(folder: string, path: string): Promise<string> {
  const place = join(folder, "workspace", path);
  if ((await realpath(dirname(place))) !== dirname(place)) throw new Error(`${path} lies behind a link`);
  return place;
}

/** The folder itself is mounted. A name need not be UTF-8. */
async function moveContents(from: string, to: string): Promise<void> {
  for (const name of await readdir(from, { encoding: "buffer" })) {
    const within = (parent: string): Buffer => Buffer.concat([Buffer.from(`${parent}/`), name]);
    await rename(within(from), within(to));
  }
}

/** What cannot be moved is gone, and the model is told so. */
const succeeds = (move: () => Promise<void>): Promise<boolean> =>
  move().then(
    () => true,
    () => false,
  );
