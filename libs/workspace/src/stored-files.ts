// The files that a task starts from, as one who looks around sees them: read-only, and with no sandbox.
import type { Blobs } from "@cuebus/actors";
import { nameOf, parentOf, pathIn } from "@cuebus/checkout";
import { CuebusError } from "@cuebus/system";
import sniffEncoding from "html-encoding-sniffer";
import { ContentReader } from "./content-reader.ts";
import { findIgnored } from "./delivery.ts";
import type { Workspace } from "./load.ts";
import type { FileNode } from "./nodes.ts";
import type { Tree } from "./tree.ts";

/** As many as Linux follows for one path. */
const MAX_LINKS = 40;
const BY_MARK_ALONE = { defaultEncoding: "UTF-8", maxPrescanBytes: 0 };

export interface StoredEntry {
  name: string;
  /** The folder as it was asked for, and the name. */
  path: string;
  /** Of a link: that of its target, or "link" if it leads nowhere or out of the workspace. */
  kind: "file" | "folder" | "link";
}

/** Paths are relative to the workspace, which is "". Links are followed while they stay within it. */
export class StoredFiles {
  /** For those who must not follow links, or who read `.git`. */
  readonly tree: Tree;
  readonly reader: ContentReader;
  readonly workspace: Workspace;
  /** The folders that were sent, each as a whole. */
  readonly projects: string[];
  /** The project's root: the workspace, or the one folder that was sent into it. */
  readonly root: string;

  constructor(workspace: Workspace, blobs: Pick<Blobs, "getChunk">) {
    this.workspace = workspace;
    this.tree = workspace.initial;
    this.reader = new ContentReader(blobs);
    // A hidden folder, such as .agents, belongs to the workspace.
    const folders = workspace.sent.filter((path) => this.kindOf(path) === "folder" && !nameOf(path).startsWith("."));
    this.projects = folders.includes("") ? [""] : folders;
    this.root = this.projects.length === 1 ? (this.projects[0] ?? "") : "";
  }

  /** The same place by a path with no link, "." or "..". Undefined if nothing of the workspace is there. */
  resolve(path: string): string | undefined {
    if (path.startsWith("/")) return undefined;
    const ahead = path.split("/").reverse();
    let [at, links] = ["", 0];
    for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
      if (this.tree.get(at)?.kind !== "folder" || (name === ".." && at === "")) return undefined;
      const next = name === ".." ? parentOf(at) : pathIn(at, name === "." ? "" : name);
      const node = this.tree.get(next);
      if (!node) return undefined;
      if (node.kind !== "link") at = next;
      else if (node.target.startsWith("/") || ++links > MAX_LINKS) return undefined;
      else ahead.push(...node.target.split("/").reverse());
    }
    return at;
  }

  kindOf(path: string): "file" | "folder" | undefined {
    const real = this.resolve(path);
    if (real === undefined) return undefined;
    return this.tree.get(real)?.kind === "file" ? "file" : "folder";
  }

  /** By name. Nothing, of what is no folder. */
  list(folder: string): StoredEntry[] {
    const real = this.resolve(folder);
    return (real === undefined ? [] : this.tree.names(real).sort()).map((name) => {
      const path = pathIn(folder, name);
      return { name, path, kind: this.kindOf(pathIn(real ?? "", name)) ?? "link" };
    });
  }

  /** Its size and digest, among others. */
  file(path: string): FileNode | undefined {
    const real = this.resolve(path);
    const node = real === undefined ? undefined : this.tree.get(real);
    return node?.kind === "file" ? node : undefined;
  }

  /** A file's first `maxBytes`, and the size of all of it. */
  async read(path: string, maxBytes: number): Promise<{ bytes: Buffer; size: number } | undefined> {
    const file = this.file(path);
    if (!file) return undefined;
    const [pieces, wanted]: [Buffer[], number] = [[], Math.min(file.size, maxBytes)];
    let length = 0;
    for await (const piece of this.reader.read(file)) {
      pieces.push(piece);
      length += piece.length;
      if (length >= wanted) break;
    }
    return { bytes: Buffer.concat(pieces, wanted), size: file.size };
  }

  /** The same as text, with LF line ends. It is UTF-8 unless a byte order mark says otherwise. */
  async text(path: string, maxBytes: number): Promise<{ text: string; isCut: boolean } | undefined> {
    const read = await this.read(path, maxBytes);
    if (!read) return undefined;
    const isCut = read.size > maxBytes;
    const decoder = new TextDecoder(sniffEncoding(read.bytes, BY_MARK_ALONE));
    return { text: decoder.decode(read.bytes, { stream: isCut }).replace(/\r{1,2}\n|\r/g, "\n"), isCut };
  }

  /** Those that git would ignore, also where there is no checkout. None, if the rules cost too much to match. */
  async ignoredFolders(folders: string[], caller: string[]): Promise<string[]> {
    const repositories = [{ path: "", subfolder: "", commit: "", ignoreRules: "" }];
    return findIgnored({ current: this.tree, sent: this.tree, repositories }, folders, this.reader, caller).catch(
      (error) => (error instanceof CuebusError ? [] : Promise.reject(error)),
    );
  }
}
