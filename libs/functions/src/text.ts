const NEWLINE = 0x0a;
// biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what it looks for.
const UNREADABLE = /[\x00-\x06\x0e-\x1a\x1c-\x1f\ufffd]/g;

/** Text with a few bytes of another encoding is still text. */
export function looksBinary(text: string): boolean {
  return text.includes("\0") || (text.match(UNREADABLE)?.length ?? 0) > text.length / 4;
}

export function countLineEnds(bytes: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === NEWLINE) count++;
  return count;
}
