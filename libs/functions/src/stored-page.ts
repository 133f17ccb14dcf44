// Reads a stored file as `file_read` does, with no sandbox. The cutting mirrors the supervisor's `pages.py` for text in
// UTF-8, which a test holds it to, and the wording is file_read's own.
import type { CallResult } from "@cuebus/protocol";
import { boundsOf, IMAGE_BYTES, type ReadArguments, showPage, showPicture } from "./built-in/file-read.ts";
import { IMAGE_FORMATS } from "./image.ts";
import { PAGE_BYTES } from "./sizes.ts";
import { countLineEnds } from "./text.ts";

/** Every page reads all of a file, to count its lines. The supervisor stops counting here. */
export const MAX_STORED_READ_BYTES = 64 * 2 ** 20;
const START_BYTES = 1_024;
const [LF, CR] = [0x0a, 0x0d];
const MARK = Buffer.from("\ufeff");
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: files begin with such bytes.
const IMAGE_STARTS = { png: /^\x89PNG\r\n\x1a\n/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8[79]a/, webp: /^RIFF.{4}WEBP/s };
const MAYBE_DOCUMENT = /^PK\x03\x04|^\xd0\xcf\x11\xe0|%PDF-\d\./;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: as above.

export interface StoredBytes {
  size: number;
  /** The first piece holds at least 1,024 bytes, or all. */
  pieces: AsyncIterable<Buffer> | Buffer[];
  isListing?: boolean;
}

export interface StoredPage {
  result: CallResult;
  /** Otherwise it is a document, or text in some other form, which only the sandbox shows as it should be. */
  isPlain: boolean;
}

export async function readStored(args: ReadArguments, file: StoredBytes, takesImages: boolean): Promise<StoredPage> {
  const { line, column, lines } = boundsOf(args);
  const scan = new Scan(line, column);
  const picture: Buffer[] = [];
  let start: string | undefined;
  let image: (typeof IMAGE_FORMATS)[number] | undefined;
  for await (const piece of file.pieces) {
    const isFirst = start === undefined;
    start ??= file.isListing ? "" : piece.toString("latin1", 0, START_BYTES);
    image ??= IMAGE_FORMATS.find((format) => IMAGE_STARTS[format].test(start ?? ""));
    if (image && (!takesImages || file.size > IMAGE_BYTES)) break;
    if (image) picture.push(piece);
    else scan.add(isFirst && MARK.equals(piece.subarray(0, MARK.length)) ? piece.subarray(MARK.length) : piece);
  }
  const { size, isListing: folder } = file;
  if (image) return { result: showPicture({ size, image, body: Buffer.concat(picture) }, takesImages), isPlain: true };
  const isPlain = scan.finish() && !MAYBE_DOCUMENT.test(start ?? "");
  if (scan.missesColumn)
    return { result: { text: `${args.path}: that line ends before column ${column}`, isError: true }, isPlain };
  const taken = cut(scan.held, lines);
  // A column that was guessed may lie within a character.
  const body = taken.subarray([0, 1, 2].find((at) => !isWithinCharacter(taken[at])) ?? 3);
  const page = { size, body, more: taken.length < scan.held.length, lines: scan.lines, taken: taken.length };
  return { result: showPage({ ...page, folder, form: [] }, { line, column, commands: false }), isPlain };
}

/** One pass over a text, which keeps a little more than a page from the wanted place on. */
class Scan {
  held = Buffer.alloc(0);
  lines = 0;
  missesColumn = false;
  #linesToPass: number;
  #columnsToPass: number;
  #last: number | undefined;
  #hasCr = false;
  #isUtf8 = true;
  readonly #decoder = new TextDecoder("utf-8", { fatal: true });

  constructor(line: number, column: number) {
    this.#linesToPass = line - 1;
    this.#columnsToPass = column;
  }

  add(piece: Buffer): void {
    this.#check(piece);
    this.lines += countLineEnds(piece);
    this.#hasCr ||= piece.includes(CR);
    this.#last = piece.at(-1) ?? this.#last;
    let from = 0;
    for (; this.#linesToPass > 0; this.#linesToPass--) {
      from = piece.indexOf(LF, from) + 1;
      if (from === 0) return;
    }
    const passed = piece.subarray(from, from + this.#columnsToPass);
    this.missesColumn ||= passed.includes(LF);
    this.#columnsToPass -= passed.length;
    from += passed.length;
    if (this.held.length <= PAGE_BYTES)
      this.held = Buffer.concat([this.held, piece.subarray(from, from + PAGE_BYTES + 1)]);
  }

  /** Whether it was UTF-8, with line ends other than CR alone. */
  finish(): boolean {
    this.#check();
    const endsInCr = this.#hasCr && this.lines === 0;
    if (this.#last !== undefined && this.#last !== LF) this.lines++;
    this.missesColumn ||= this.#columnsToPass > 0;
    return this.#isUtf8 && !endsInCr;
  }

  #check(piece?: Buffer): void {
    try {
      if (this.#isUtf8) this.#decoder.decode(piece, { stream: piece !== undefined });
    } catch {
      this.#isUtf8 = false;
    }
  }
}

const isWithinCharacter = (byte = 0): boolean => (byte & 0xc0) === 0x80;

/** Whole lines, unless the first alone is too long. That is cut between two characters. */
function cut(held: Buffer, lines: number): Buffer {
  const room = held.subarray(0, PAGE_BYTES);
  let [end, count] = [0, 0];
  for (let at = room.indexOf(LF); at >= 0 && count < lines; at = room.indexOf(LF, end))
    [end, count] = [at + 1, count + 1];
  if (count < lines && held.length <= PAGE_BYTES) return held;
  if (count > 0) return held.subarray(0, end);
  return held.subarray(0, PAGE_BYTES - ([0, 1, 2, 3].find((back) => !isWithinCharacter(held[PAGE_BYTES - back])) ?? 0));
}
