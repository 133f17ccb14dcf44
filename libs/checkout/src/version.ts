/** A larger file is never merged by lines. */
export const MAX_MERGED_BYTES = 8 * 2 ** 20;

/** What stands at a path: a file, or a link, whose content is its target. */
export interface Version {
  kind: "file" | "link";
  /** Permission bits. Zero for a link. */
  mode: number;
  size: number;
  /** Equal for equal content, among the versions of one merge. */
  digest: string;
  read(): Promise<Buffer>;
}

/** Modes do not count. Two that are absent are the same. */
export const sameBytes = (a: Version | undefined, b: Version | undefined): boolean =>
  a?.kind === b?.kind && a?.digest === b?.digest;

/** With one character for each byte, so that any encoding passes unchanged. Undefined for what is not text. */
export async function textOf(version: Version | undefined): Promise<string | undefined> {
  if (version?.kind !== "file" || version.size > MAX_MERGED_BYTES) return undefined;
  const bytes = await version.read();
  return bytes.includes(0) ? undefined : bytes.toString("latin1");
}

export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
