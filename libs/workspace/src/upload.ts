import { setImmediate as letOthersRun } from "node:timers/promises";
import type { Blobs } from "@cuebus/actors";
import { foldersAbove } from "@cuebus/checkout";
import { CuebusError, headOf } from "@cuebus/system";
import { type Bytes, ContentWriter } from "./content-writer.ts";
import { type Changes, DEFAULT_FILE_MODE, DEFAULT_FOLDER_MODE, type TreeNode } from "./nodes.ts";
import { linkFault, pathFault } from "./paths.ts";
import type { Tree } from "./tree.ts";

export interface UploadLimits {
  /** Of all files together. */
  bytes: number;
  /** Files, folders and links together. */
  entries: number;
}

const DEFAULT_UPLOAD_LIMITS: UploadLimits = { bytes: 4 * 2 ** 30, entries: 250_000 };
/** Of all paths and links' targets together, which are held in memory. */
const MAX_NAMES_MB = 64;
const ENTRIES_AT_ONCE = 500;

export interface UploadEntry {
  /** Relative to the workspace. Folders above it are made as needed. */
  path: string;
  kind: TreeNode["kind"];
  /** Only the permission bits are kept. */
  mode?: number | undefined;
  linkTarget?: string | undefined;
}

export interface Upload {
  /** Await each before the next. After a refusal the upload is of no further use. */
  add(entry: UploadEntry, content?: Bytes): Promise<void>;
  /** Notes a path that the sender kept back. */
  addStayed(path: string): void;
  /** `topLevel` is for `Submission.files`. */
  finish(): Promise<{ changes: Changes; stayed: string[]; topLevel: string[] }>;
}

/** What a file shares with the one at its path in `earlier` is not stored again. */
export function createUpload(
  blobs: Pick<Blobs, "putChunk">,
  limits: Partial<UploadLimits> = {},
  earlier?: Tree,
): Upload {
  const { bytes: maxBytes = DEFAULT_UPLOAD_LIMITS.bytes, entries: maxEntries = DEFAULT_UPLOAD_LIMITS.entries } = limits;
  const writer = new ContentWriter(blobs);
  const changes: Changes = [];
  const stayed: string[] = [];
  /** `implied`: a folder known only by what lies in it. */
  const kinds = new Map<string, TreeNode["kind"] | "implied">();
  let [bytes, nameChars] = [0, 0];

  function countedPath(path: string, target = ""): string {
    nameChars += path.length + target.length;
    if (nameChars > MAX_NAMES_MB * 2 ** 20) throw tooLarge(`${MAX_NAMES_MB} MB of paths`);
    return plainPath(path);
  }

  function reserve(path: string, kind: TreeNode["kind"]): void {
    const known = kinds.get(path);
    if (known === "implied" && kind !== "folder") throw refusal(path, `is a ${kind}, yet other paths lie under it`);
    if (known && known !== "implied") throw refusal(path, "comes twice");
    for (const folder of foldersAbove(path)) {
      const above = kinds.get(folder) ?? "implied";
      if (above === "file" || above === "link") throw refusal(path, `lies under the ${above} ${quote(folder)}`);
      kinds.set(folder, above);
    }
    kinds.set(path, kind);
    if (kinds.size > maxEntries) throw tooLarge(`${maxEntries} files, folders and links`);
  }

  async function* counted(content: Bytes): AsyncGenerator<Uint8Array> {
    for await (const part of content) {
      bytes += part.length;
      if (bytes > maxBytes) throw tooLarge(`${maxBytes} bytes`);
      yield part;
    }
  }

  async function nodeOf({ path, kind, mode, linkTarget = "" }: UploadEntry, content: Bytes): Promise<TreeNode> {
    if (kind === "file") {
      const old = earlier?.get(path);
      const stored = await writer.add(counted(content), old?.kind === "file" ? old : undefined);
      return { kind, mode: (mode ?? DEFAULT_FILE_MODE) & 0o777, ...stored };
    }
    for await (const part of content) if (part.length > 0) throw refusal(path, `is a ${kind}, yet has content`);
    if (kind === "folder") return { kind, mode: (mode ?? DEFAULT_FOLDER_MODE) & 0o777 };
    const fault = linkFault(linkTarget);
    if (fault) throw refusal(path, `is a link whose target ${fault}`);
    return { kind, target: linkTarget };
  }

  return {
    async add(entry, content = []) {
      const path = countedPath(entry.path, entry.linkTarget);
      reserve(path, entry.kind);
      changes.push([path, await nodeOf({ ...entry, path }, content)]);
      if (changes.length % ENTRIES_AT_ONCE === 0) await letOthersRun();
    },
    addStayed(path) {
      if (stayed.push(countedPath(path)) > maxEntries) throw tooLarge(`${maxEntries} paths that stayed behind`);
    },
    async finish() {
      await writer.flush();
      const topLevel = kinds
        .entries()
        .filter(([path]) => !path.includes("/"))
        .map(([name, kind]) => (kind === "file" || kind === "link" ? name : `${name}/`).toWellFormed());
      return { changes, stayed, topLevel: [...topLevel].sort() };
    },
  };
}

export function plainPath(given: string): string {
  const names = given.split("/").filter((name) => name !== "" && name !== ".");
  const path = names.join("/");
  const fault = given.startsWith("/") || names.includes("..") ? "leads out of the workspace" : pathFault(path);
  if (fault) throw refusal(given, fault);
  return path;
}

const quote = (path: string): string => JSON.stringify(headOf(path, 200));

const refusal = (path: string, fault: string): CuebusError =>
  new CuebusError("invalid", "BAD_UPLOAD_PATH", `The uploaded path ${quote(path)} ${fault}.`);

const tooLarge = (limit: string): CuebusError =>
  new CuebusError("too_large", "UPLOAD_TOO_LARGE", `An upload may hold at most ${limit}.`);
