// What goes of a folder, and what stays. It walks as the clients do, but reads a checkout's index where they ask git.
import {
  hasSecretName,
  isGitsOwn,
  isGitsSettings,
  isPrivateKey,
  MAX_KEY_BYTES,
  pathIn,
  patternsOf,
  REMADE_FOLDERS,
  STAGE_PREFIX,
  type Tracked,
  trackedIn,
  wayTo,
  withIgnoreFile,
} from "@cuebus/checkout/rules";
import { whole } from "./format.ts";

/** More would keep a tab busy for minutes. */
const MAX_ENTRIES = 50_000;
const READS_AT_ONCE = 32;
const FILES_A_READ = 32;

export type FileEntry = { name: string; open(): Promise<File> };
export type FolderEntry = { name: string; list(): Promise<Entry[]> };
export type Entry = FileEntry | FolderEntry;

/** Its paths are from what was chosen, which is itself "". */
export interface Content {
  files: { path: string; file: File; isExecutable: boolean }[];
  /** Those that no path of a file implies. */
  emptyFolders: string[];
  /** A folder's path ends in "/". */
  stayed: { path: string; reason: string }[];
}

/** Why a path stays, if it does, besides the secrets. A folder's ends in "/". */
export type LeaveOut = (path: string, isIgnored: boolean) => string | undefined;

interface Place {
  path: string;
  ignored: ReturnType<typeof patternsOf>;
  /** By their composed paths: the files that git tracks, and with no value the folders above them. */
  tracked: Map<string, Tracked | undefined>;
}

export async function sift(
  chosen: Entry,
  signal: AbortSignal,
  leaveOut: LeaveOut = (_, isIgnored) => (isIgnored ? "ignored" : undefined),
): Promise<Content> {
  const content: Content = { files: [], emptyFolders: [], stayed: [] };
  const found: { path: string; entry: FileEntry; tracked?: Tracked | undefined }[] = [];
  const stay = (path: string, reason: string): undefined => void content.stayed.push({ path, reason });
  const indexes = new Set<Place["tracked"]>();
  let count = 0;

  function whyStays(entry: Entry, path: string, { ignored, tracked }: Place, names: Set<string>): string | undefined {
    if (isGitsOwn(entry.name) || entry.name.startsWith(STAGE_PREFIX)) return "ignored";
    if (hasSecretName(path) || isGitsSettings(entry.name, (name) => names.has(name))) return "secret";
    if (tracked.has(path.normalize().replace(/\/$/, ""))) return leaveOut(path, false);
    return "list" in entry && REMADE_FOLDERS.includes(entry.name) ? "ignored" : leaveOut(path, ignored.ignores(path));
  }

  async function walk(entries: Entry[], above: Place): Promise<void> {
    const place = await placeOf(entries, above).catch(() =>
      Promise.reject(rulesUnknown(pathIn(chosen.name, above.path))),
    );
    const names = new Set(entries.map(({ name }) => name));
    indexes.add(place.tracked);
    if (place.path) content.emptyFolders.push(place.path);
    const visits = entries.map(async (entry) => {
      signal.throwIfAborted();
      if (++count > MAX_ENTRIES) throw tooMany(chosen.name);
      // The browser gives no name that is not UTF-8.
      if (!entry.name) return stay(pathIn(place.path, "\uFFFD"), "unreadable");
      const path = pathIn(place.path, entry.name);
      const shown = "list" in entry ? `${path}/` : path;
      const reason = whyStays(entry, shown, place, names);
      if (reason) return stay(shown, reason);
      if ("open" in entry) return void found.push({ path, entry, tracked: place.tracked.get(path.normalize()) });
      const inside = await entry.list().catch(() => stay(shown, "unreadable"));
      if (inside) await walk(inside, { ...place, path });
    });
    await Promise.all(visits);
  }

  async function take(some: typeof found): Promise<void> {
    signal.throwIfAborted();
    const files = await Promise.all(some.map(({ entry }) => entry.open().catch(() => undefined)));
    const starts = await startsOf(files.filter((file) => file !== undefined));
    for (const [at, { path, entry, tracked }] of some.entries()) {
      const file = files[at];
      const start = file && starts.get(file);
      if (!start && !path) throw cannotRead(chosen.name);
      if (!start) stay(path, "unreadable");
      else if (path && isPrivateKey(start)) stay(path, "secret");
      else content.files.push({ path, file, isExecutable: tracked?.isExecutable ?? isProgram(entry.name, start) });
    }
  }

  const unreadable = (): Promise<never> => Promise.reject(cannotRead(chosen.name));
  if ("open" in chosen) found.push({ path: "", entry: chosen });
  else await walk(await chosen.list().catch(unreadable), { path: "", ignored: patternsOf([]), tracked: new Map() });

  await someAtOnce([...Map.groupBy(found, (_, at) => Math.floor(at / FILES_A_READ)).values()].values(), take);
  const filled = new Set(content.files.flatMap(({ path }) => wayTo(path)));
  // Chromium shows no link in a folder, so only an index tells of one.
  for (const index of indexes) {
    for (const [path, tracked] of index) if (tracked?.isLink && !filled.has(path)) stay(path, "link");
  }
  return {
    files: content.files.sort(byPath),
    emptyFolders: content.emptyFolders.filter((path) => !filled.has(path)).sort(),
    stayed: content.stayed.sort(byPath),
  };
}

/** What holds in a folder with these entries. No rule from above a checkout holds in it. */
async function placeOf(entries: Entry[], above: Place): Promise<Place> {
  const { path } = above;
  let { ignored, tracked } = above;
  const git = entries.find(({ name }) => name === ".git");
  if (git) {
    const inGit = "list" in git ? await git.list() : [];
    const [index, config, exclude] = await Promise.all(
      [["index"], ["config"], ["info", "exclude"]].map((names) => bytesAt(inGit, names)),
    );
    ignored = withIgnoreFile(patternsOf([]), path, textOf(exclude));
    tracked = new Map();
    const idBytes = /objectformat\s*=\s*sha256/i.test(textOf(config)) ? 32 : 20;
    for (const entry of trackedIn({ bytes: index ?? new Uint8Array(), idBytes })) {
      const inChosen = pathIn(path, entry.path).normalize();
      for (const one of wayTo(inChosen)) tracked.set(one, one === inChosen ? entry : undefined);
    }
  }
  const rules = await bytesAt(entries, [".gitignore"]);
  return { path, tracked, ignored: rules ? withIgnoreFile(ignored, path, textOf(rules)) : ignored };
}

async function bytesAt(entries: Entry[], [first, ...rest]: string[]): Promise<Uint8Array | undefined> {
  const entry = entries.find(({ name }) => name === first);
  if (entry && "list" in entry) return rest.length > 0 ? bytesAt(await entry.list(), rest) : undefined;
  return entry && rest.length === 0 ? bytesOf(await entry.open()) : undefined;
}

/** Of those that can be read. A browser reads several files as one blob far sooner than each by itself. */
async function startsOf(files: File[]): Promise<Map<File, Uint8Array | undefined>> {
  const heads = files.map((file) => ({ file, head: file.size <= MAX_KEY_BYTES ? file : file.slice(0, 64) }));
  const all = await bytesOf(new Blob(heads.map(({ head }) => head))).catch(() => undefined);
  const isWhole = all?.length === heads.reduce((sum, { head }) => sum + head.size, 0);
  const starts = new Map<File, Uint8Array | undefined>();
  let at = 0;
  for (const { file, head } of heads) {
    // A file that is gone has no size, and only its own read tells so.
    const part = isWhole && head.size > 0 ? all.subarray(at, at + head.size) : undefined;
    starts.set(file, part ?? (await bytesOf(head).catch(() => undefined)));
    at += head.size;
  }
  return starts;
}

export async function someAtOnce<T>(queue: ArrayIterator<T>, work: (item: T) => Promise<void>): Promise<void> {
  async function drain(): Promise<void> {
    for (const item of queue) await work(item);
  }
  await Promise.all(Array.from({ length: READS_AT_ONCE }, drain));
}

const bytesOf = async (blob: Blob): Promise<Uint8Array<ArrayBuffer>> => new Uint8Array(await blob.arrayBuffer());

const textOf = (bytes: Uint8Array | undefined): string => new TextDecoder().decode(bytes);

/** A browser tells no file's mode. */
const isProgram = (name: string, start: Uint8Array): boolean =>
  name.endsWith(".sh") || /^(#![ \t]*\/|\x7fELF)/.test(textOf(start.subarray(0, 16)));

const byPath = (one: { path: string }, other: { path: string }): number => (one.path < other.path ? -1 : 1);

export const cannotRead = (path: string): Error =>
  new Error(`${path} cannot be read, or has changed since it was added. Remove it, and add it again.`);

const rulesUnknown = (folder: string): Error =>
  new Error(`The .gitignore or .git in ${folder} cannot be read, so what should stay behind is not known.`);

const tooMany = (name: string): Error =>
  new Error(`${name} holds more than ${whole(MAX_ENTRIES)} files and folders. Send so many with the command line.`);
