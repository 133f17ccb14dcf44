// An agent chose these names and links, so nothing here trusts them to stay inside the folder.
import { randomUUID } from "node:crypto";
import { type FileHandle, lstat, mkdir, open, rename, rm, symlink } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { type DownloadFilesResponse, type FileInfo, FileKind } from "./api.ts";
import { ApiError, ClientError } from "./errors.ts";
import { systemWords } from "./upload.ts";

export interface Saved {
  /** Files and links, relative to the folder. */
  saved: string[];
  /** Links that could lead out of the folder, and so were not made. */
  skippedLinks: string[];
}

/** Writes a download into a folder. Each file takes its place whole, or not at all. */
export async function saveFiles(responses: AsyncIterable<DownloadFilesResponse>, folder: string): Promise<Saved> {
  const outcome: Saved = { saved: [], skippedLinks: [] };
  const realFolders = new Set<string>();
  let target = folder;
  let draft: { path: string; handle?: FileHandle } | undefined;

  async function makeFolders(names: string[]): Promise<void> {
    let path = folder;
    for (const name of names) {
      path = join(path, name);
      if (realFolders.has(path)) continue;
      const found = await lstat(path).catch(() => undefined);
      if (!found) await mkdir(path);
      else if (!found.isDirectory()) throw new Error(`${path} is a ${found.isSymbolicLink() ? "link" : "file"}`);
      realFolders.add(path);
    }
  }

  async function begin(file: FileInfo): Promise<void> {
    const names = namesOf(file.path);
    const path = names.join("/");
    target = join(folder, path);
    if (file.kind === FileKind.FILE_KIND_FOLDER) return makeFolders(names);
    const isLink = file.kind === FileKind.FILE_KIND_LINK;
    if (isLink && !staysInside(path, file.linkTarget)) return void outcome.skippedLinks.push(path);
    await makeFolders(names.slice(0, -1));
    draft = { path: join(dirname(target), `.cuebus-${randomUUID()}`) };
    if (isLink) await symlink(file.linkTarget, draft.path);
    else draft.handle = await open(draft.path, "wx", (file.mode ?? 0o644) & 0o777);
    outcome.saved.push(path);
  }

  /** A rename replaces a link that is in the way, where a write would go through it. */
  async function finish(): Promise<void> {
    if (!draft) return;
    await draft.handle?.close();
    await rename(draft.path, target);
    draft = undefined;
  }

  try {
    await mkdir(folder, { recursive: true });
    for await (const { item } of responses) {
      if (item?.$case === "data") await draft?.handle?.appendFile(item.value);
      if (item?.$case !== "file") continue;
      await finish();
      await begin(item.value);
    }
    await finish();
    return outcome;
  } catch (cause) {
    await draft?.handle?.close();
    if (draft) await rm(draft.path, { force: true });
    if (cause instanceof ApiError || cause instanceof ClientError) throw cause;
    throw new ClientError(`Cannot save ${target}: ${systemWords(cause)}.`, { cause });
  }
}

/** The two folders beside the workspace are saved inside the folder too, as `notes` and `context`. */
function namesOf(path: string): string[] {
  const names = path.replace(/^\.\.\/(?=(notes|context)(\/|$))/, "").split("/");
  const isOdd = (name: string): boolean =>
    /^\.{0,2}$/.test(name) || (process.platform === "win32" && /[\\:]/.test(name));
  if (names.some(isOdd)) throw new ClientError(`The path ${JSON.stringify(path)} leads out of the folder.`);
  return names;
}

/** A ".." after a name could climb out of another link's target, so it may only come first. */
function staysInside(path: string, target: string): boolean {
  const names = target.split("/").filter((name) => name !== "" && name !== ".");
  const climbs = names.lastIndexOf("..") + 1;
  const isPlain = names.slice(0, climbs).every((name) => name === "..");
  return !posix.isAbsolute(target) && isPlain && climbs < path.split("/").length;
}
