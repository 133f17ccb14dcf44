// Takes a task's changes in. An agent chose these names and links, so nothing here trusts them to stay inside the folder.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  type ChangeSummary,
  type DownloadChangesResponse,
  FileKind,
  type FileVersion,
  type PathChange,
} from "../api.ts";
import { ClientError } from "../errors.ts";
import { isGitsOwn, linkStaysInside } from "./checkout.ts";
import { asBytes, type OnDisk } from "./folder.ts";

/** See `PathChange` of the API. A folder is no version. */
export interface Change {
  path: string;
  earlier: (OnDisk | undefined)[];
  applied: number;
  result: OnDisk | undefined;
  /** In any earlier version, in the applied one, and in the result. */
  wasFolder: boolean;
  hasFolder: boolean;
  isFolder: boolean;
  stayed: boolean;
}

export interface Received {
  summary: ChangeSummary;
  changes: Change[];
  /** Links that could lead out of the folder, which are not among the changes. */
  links: string[];
}

/** The contents go into `store`. */
export async function receive(responses: AsyncIterable<DownloadChangesResponse>, store: string): Promise<Received> {
  const received: Received = {
    summary: { sources: [], repositories: [], leftOut: [], applied: false },
    changes: [],
    links: [],
  };
  const fileOf = (sha256: string): string => join(store, Buffer.from(sha256, "hex").toString("hex"));
  let content = "";

  function versionOf({ kind, mode, sizeBytes: size, sha256: digest }: FileVersion): OnDisk | undefined {
    if (kind !== FileKind.FILE_KIND_FILE && kind !== FileKind.FILE_KIND_LINK) return undefined;
    const file = fileOf(digest);
    const read = async (): Promise<Buffer> => readFileSync(file);
    return { kind: kind === FileKind.FILE_KIND_FILE ? "file" : "link", mode: mode & 0o777, size, digest, file, read };
  }

  function take(change: PathChange): void {
    const path = pathOf(change);
    const result = change.result && versionOf(change.result);
    if (result?.kind === "link" && !linkStaysInside(path, readFileSync(result.file, "utf8"))) {
      received.links.push(change.path);
      return;
    }
    const isFolder = (version: FileVersion | undefined): boolean => version?.kind === FileKind.FILE_KIND_FOLDER;
    const { earlier, applied, stayed } = change;
    received.changes.push({
      path,
      earlier: earlier.map(versionOf),
      applied,
      result,
      wasFolder: earlier.some(isFolder),
      hasFolder: isFolder(earlier[applied]),
      isFolder: isFolder(change.result),
      stayed,
    });
  }

  for await (const { item } of responses) {
    if (item?.$case === "summary") received.summary = item.value;
    if (item?.$case === "change") take(item.value);
    if (item?.$case === "data") appendFileSync(content, item.value);
    if (item?.$case === "content") {
      content = fileOf(item.value);
      writeFileSync(content, "");
    }
  }
  return received;
}

/** The two folders beside the workspace are saved inside the folder too, as `notes` and `context`. */
function pathOf({ path, rawPath }: PathChange): string {
  const inside = (rawPath.length > 0 ? rawPath.toString("latin1") : asBytes(path)).replace(
    /^\.\.\/(?=(notes|context)(\/|$))/,
    "",
  );
  checkPath(inside, path);
  return inside;
}

export function checkPath(path: string, text = path): void {
  const isOdd = (name: string): boolean =>
    /^\.{0,2}$/.test(name) || (process.platform === "win32" && /[\\:]/.test(name));
  if (path.split("/").some(isOdd) || isGitsOwn(text)) {
    throw new ClientError(`The path ${JSON.stringify(text)} leads out of the folder, or into .git.`);
  }
}
