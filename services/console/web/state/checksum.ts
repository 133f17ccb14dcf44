/** FNV-1a. It tells texts apart, and is no defence: `crypto.subtle` is missing on a page that came by plain HTTP. */
export function checksum(text: string): number {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum >>> 0;
}
