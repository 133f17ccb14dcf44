import type { BlobRef, Blobs } from "@cuebus/actors";
import { CuebusError, headOf } from "@cuebus/system";
import { type Bytes, ContentWriter } from "./content-writer.ts";
import { DEFAULT_FILE_MODE, DEFAULT_FOLDER_MODE, type Manifest, type TreeNode } from "./nodes.ts";
import { linkFault, pathFault } from "./paths.ts";

export interface UploadLimits {
  /** Of all files together. */
  bytes: number;
  /** Files, folders and links together. */
  entries: number;
}

const DEFAULT_UPLOAD_LIMITS: UploadLimits = { bytes: 4 * 2 ** 30, entries: 250_000 };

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
  /** For `Submission.workspace.upload` and `Submission.files`. */
  finish(): Promise<{ manifest: BlobRef; topLevel: string[] }>;
}

export function createUpload(blobs: Pick<Blobs, "put" | "putChunk">, limits: Partial<UploadLimits> = {}): Upload {
  const { bytes: maxBytes = DEFAULT_UPLOAD_LIMITS.bytes, entries: maxEntries = DEFAULT_UPLOAD_LIMITS.entries } = limits;
  const writer = new ContentWriter(blobs);
  const manifest: Manifest = { version: 1, changes: [] };
  /** `implied`: a folder known only by what lies in it. */
  const kinds = new Map<string, TreeNode["kind"] | "implied">();
  let bytes = 0;

  function reserve(path: string, kind: TreeNode["kind"]): void {
    const earlier = kinds.get(path);
    if (earlier === "implied" && kind !== "folder") throw refusal(path, `is a ${kind}, yet other paths lie under it`);
    if (earlier && earlier !== "implied") throw refusal(path, "comes twice");
    for (const { index } of path.matchAll(/\//g)) {
      const folder = path.slice(0, index);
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
      return { kind, mode: (mode ?? DEFAULT_FILE_MODE) & 0o777, ...(await writer.add(counted(content))) };
    }
    for await (const part of content) if (part.length > 0) throw refusal(path, `is a ${kind}, yet has content`);
    if (kind === "folder") return { kind, mode: (mode ?? DEFAULT_FOLDER_MODE) & 0o777 };
    const fault = linkFault(linkTarget);
    if (fault) throw refusal(path, `is a link whose target ${fault}`);
    return { kind, target: linkTarget };
  }

  return {
    async add(entry, content = []) {
      const path = plainPath(entry.path);
      reserve(path, entry.kind);
      manifest.changes.push([path, await nodeOf(entry, content)]);
    },
    async finish() {
      await writer.flush();
      const topLevel = kinds
        .entries()
        .filter(([path]) => !path.includes("/"))
        .map(([name, kind]) => (kind === "file" || kind === "link" ? name : `${name}/`).toWellFormed());
      return { manifest: await blobs.put(Buffer.from(JSON.stringify(manifest))), topLevel: [...topLevel].sort() };
    },
  };
}

function plainPath(given: string): string {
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
