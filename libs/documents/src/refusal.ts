export const LIMITS = {
  /** Of the parts of a DOCX, XLSX or PPTX that are read. Pictures are not unpacked. */
  unpackedBytes: 256 * 2 ** 20,
  packedFiles: 20_000,
  /** Of one table or sheet, with the empty ones between those that are filled. */
  cells: 10_000_000,
  /** Of HTML or XML elements. */
  depth: 1_000,
  /** Merged cells and shared strings make a text longer than its file. */
  characters: 100_000_000,
};

/** Why a file is not read, and what to do about it. The message completes a sentence that begins with its name. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly kind: "empty" | "unreadable" | "too_long";

  constructor(message: string, kind: Refusal["kind"] = "unreadable") {
    super(message);
    this.kind = kind;
  }
}

export function pastLimit(limit: number, what: string): Refusal {
  return new Refusal(`has more than ${limit.toLocaleString("en")} ${what}. Split it.`, "too_long");
}

export const tooDeep = (): Refusal => new Refusal(`nests its elements more than ${LIMITS.depth} deep.`);

export const locked = (): Refusal => new Refusal("needs a password. Save a copy that has none.");

/** Whether what a parser threw is the file's fault, and has yet to be put in words. A parser that is not installed is not. */
export const isDamage = (error: Error): boolean =>
  !(error instanceof Refusal || ("code" in error && error.code === "ERR_MODULE_NOT_FOUND"));
