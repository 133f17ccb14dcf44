// The folder that changes go into. A path here has one character for each of its bytes, so any name passes unchanged.
import { createHash } from "node:crypto";
import {
  type BigIntStats,
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
} from "node:fs";
import { resolve } from "node:path";
import { foldersAbove, pathIn, type Version } from "./checkout.ts";
import { reading, realPathOf } from "./disk.ts";

export const asBytes = (name: string): string => Buffer.from(name).toString("latin1");
export const asText = (path: string): string => Buffer.from(path, "latin1").toString();

/** `file` holds a file's bytes. */
export type OnDisk = Version & { file: string | Buffer };

export class Folder {
  readonly path: string;
  /** Each path as it was first seen, which is what a plan rests on. */
  readonly #seen = new Map<string, BigIntStats | undefined>();

  readonly #real: string;
  readonly #elsewhere: Map<string, string>;

  /** `elsewhere` has the real paths of those of its entries that are not simply in it. */
  constructor(path: string, elsewhere = new Map<string, string>()) {
    this.path = resolve(path);
    this.#real = asBytes(realPathOf(path));
    this.#elsewhere = new Map(Array.from(elsewhere, ([name, real]) => [asBytes(name), asBytes(real)]));
  }

  at(path: string): Buffer {
    const [name = ""] = path.split("/", 1);
    const start = this.#elsewhere.get(name) ?? `${this.#real}/${name}`;
    return Buffer.from(start + path.slice(name.length), "latin1");
  }

  /** What stands where a folder above the path should be. */
  blocker(path: string): string | undefined {
    return foldersAbove(path).find((folder) => this.#look(folder)?.isDirectory() === false);
  }

  /** No link is followed. */
  stat(path: string): BigIntStats | undefined {
    return this.blocker(path) === undefined ? this.#look(path) : undefined;
  }

  /** A file or a link. */
  version(path: string): OnDisk | undefined {
    const [stats, file] = [this.stat(path), this.at(path)];
    return reading(file.toString(), () => {
      if (stats?.isSymbolicLink()) {
        const target = readlinkSync(file, "buffer");
        const digest = createHash("sha256").update(target).digest("hex");
        return { kind: "link", mode: 0, size: target.length, digest, file, read: async () => target };
      }
      if (!stats?.isFile()) return undefined;
      const [mode, size] = [Number(stats.mode) & 0o777, Number(stats.size)];
      return { kind: "file", mode, size, digest: hashOf(file), file, read: async () => readFileSync(file) };
    });
  }

  /** All that lies under a folder, each folder after what it holds. */
  *below(path: string): Generator<string> {
    for (const name of readdirSync(this.at(path), "latin1")) {
      const inner = pathIn(path, name);
      if (this.stat(inner)?.isDirectory()) yield* this.below(inner);
      yield inner;
    }
  }

  /** What is there now, whatever was seen before. */
  fresh(path: string): BigIntStats | undefined {
    return lstatSync(this.at(path), { bigint: true, throwIfNoEntry: false });
  }

  /** Whether a file is still the one that was seen. */
  isUnchanged(path: string): boolean {
    const [then, now] = [this.stat(path), this.fresh(path)];
    return (["ino", "mode", "size", "mtimeNs"] as const).every((field) => then?.[field] === now?.[field]);
  }

  #look(path: string): BigIntStats | undefined {
    if (!this.#seen.has(path))
      this.#seen.set(
        path,
        reading(this.at(path).toString(), () => this.fresh(path)),
      );
    return this.#seen.get(path);
  }
}

const piece = Buffer.allocUnsafe(256 * 1024);

function hashOf(file: Buffer): string {
  const [hash, descriptor] = [createHash("sha256"), openSync(file, "r")];
  try {
    for (let size = readSync(descriptor, piece); size > 0; size = readSync(descriptor, piece))
      hash.update(piece.subarray(0, size));
    return hash.digest("hex");
  } finally {
    closeSync(descriptor);
  }
}
