// A stored path is relative to the workspace, or begins with one of the two folders beside it.
// A byte that is not UTF-8 stands as a lone surrogate, U+DC00 plus the byte, so every name that Linux allows is kept.

export const NOTES_FOLDER = "../notes";
export const CONTEXT_FOLDER = "../context";
/** The three folders. The workspace itself is "". */
export const ROOTS = ["", NOTES_FOLDER, CONTEXT_FOLDER] as const;
export type Root = (typeof ROOTS)[number];

export const MAX_PATH_BYTES = 4_000;
export const MAX_DEPTH = 128;
const MAX_NAME_BYTES = 255;
const MAX_LINK_BYTES = 4_095;
const ESCAPED_BYTE = /[\uDC80-\uDCFF]/gu;

export function rootOf(path: string): Root {
  if (!path.startsWith("../")) return "";
  return ROOTS.find((root) => path === root || path.startsWith(`${root}/`)) ?? "";
}

/** The names that lead from a path's root to it. */
export function namesOf(path: string): string[] {
  const root = rootOf(path);
  return path === root ? [] : path.slice(root ? root.length + 1 : 0).split("/");
}

/** Why a path cannot name an entry of the three folders, or undefined if it can. */
export function pathFault(path: string): string | undefined {
  const names = namesOf(path);
  if (names.length === 0) return "is empty";
  if (path.startsWith("/") || names.includes("..")) return "leads out of the workspace";
  if (names.length > MAX_DEPTH) return `lies more than ${MAX_DEPTH} folders deep`;
  if (names.includes("") || names.includes(".")) return "is not in its plainest form";
  if (names.some((name) => bytesOf(name) > MAX_NAME_BYTES)) return `has a name of more than ${MAX_NAME_BYTES} bytes`;
  return textFault(path, MAX_PATH_BYTES);
}

export function linkFault(target: string): string | undefined {
  return target === "" ? "is empty" : textFault(target, MAX_LINK_BYTES);
}

/** A stored name as the file system has it. */
export function bytesOfName(name: string): Buffer {
  const pieces = name.split(/([\uDC80-\uDCFF])/u);
  return Buffer.concat(
    pieces.map((piece, index) => (index % 2 ? Buffer.of(piece.charCodeAt(0) - 0xdc00) : Buffer.from(piece))),
  );
}

const bytesOf = (text: string): number => Buffer.byteLength(text.replace(ESCAPED_BYTE, "?"));

function textFault(text: string, maxBytes: number): string | undefined {
  if (bytesOf(text) > maxBytes) return `is longer than ${maxBytes} bytes`;
  if (text.includes("\0") || !text.replace(ESCAPED_BYTE, "?").isWellFormed()) return "holds a forbidden character";
  return undefined;
}
