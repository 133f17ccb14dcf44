import type { FileHandle } from "node:fs/promises";
import { describeOffloaded, EXCERPT_CHARS, OFFLOAD_CHARS } from "@cuebus/context";
import { countLineEnds, looksBinary } from "@cuebus/functions";
import type { ContentWriter, FileNode } from "@cuebus/workspace";
import { createContextFile } from "./restore.ts";

/** A UTF-16 unit takes three bytes at most, so an output longer than this is surely offloaded. */
const HEAD_BYTES = 3 * OFFLOAD_CHARS;
const TAIL_BYTES = 2 * EXCERPT_CHARS;
const NEWLINE = 0x0a;

/** A command's output. Only its two ends are held in memory; a long one goes to its file in `../context` as it comes. */
export class Output {
  readonly #folder: string;
  readonly #path: string;
  #head: Buffer = Buffer.alloc(0);
  #tail: Buffer = Buffer.alloc(0);
  #file: FileHandle | undefined;
  #lineEnds = 0;
  #bytes = 0;
  #keptBytes = 0;

  /** `folder` is the sandbox's on the host, and `path` the file's as the model sees it. */
  constructor(folder: string, path: string) {
    this.#folder = folder;
    this.#path = path;
  }

  get bytes(): number {
    return this.#bytes;
  }

  get start(): string {
    return this.#head.toString();
  }

  async add(piece: Buffer): Promise<void> {
    if (!this.#file) this.#head = Buffer.concat([this.#head, piece]);
    if (this.#file) await this.#file.writeFile(piece);
    else if (this.#head.length > HEAD_BYTES) await this.#spill();
    this.#keptBytes += piece.length;
    this.count(piece.length, countLineEnds(piece), piece);
  }

  /** Counts output that is not kept. */
  count(bytes: number, lineEnds: number, tail: Buffer): void {
    this.#bytes += bytes;
    this.#lineEnds += lineEnds;
    this.#tail = Buffer.concat([this.#tail, tail.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
  }

  /** The text for the model and, if that is not the whole output, the stored file that is. */
  async finish(writer: ContentWriter): Promise<{ text: string; file?: FileNode }> {
    const [head, tail] = [this.start, this.#tail.toString()];
    const binary = looksBinary(head) || looksBinary(tail);
    if (!this.#file && !binary && head.length <= OFFLOAD_CHARS) return { text: head };
    // The sandbox may be gone with its folders by now, but an open file can still be read.
    const kept = this.#file?.createReadStream({ start: 0, autoClose: false }) ?? [this.#head];
    const content = await writer.add(kept);
    const lines = this.#lineEnds + (this.#tail.at(-1) === NEWLINE ? 0 : 1);
    const sizes = { bytes: this.#bytes, keptBytes: this.#keptBytes, lines };
    return {
      text: describeOffloaded({ head, tail, binary, path: this.#path, ...sizes }),
      file: { kind: "file", mode: 0o644, ...content },
    };
  }

  /** Whether the sandbox already has the file. */
  get spilled(): boolean {
    return this.#file !== undefined;
  }

  async close(): Promise<void> {
    await this.#file?.close();
  }

  async #spill(): Promise<void> {
    this.#file = await createContextFile(this.#folder, this.#path);
    await this.#file.writeFile(this.#head);
    this.#head = this.#head.subarray(0, HEAD_BYTES);
  }
}
