/** The first `length` UTF-16 units or one fewer, so that no character is cut in two. */
export function headOf(text: string, length: number): string {
  const head = text.slice(0, Math.max(0, length));
  return /[\uD800-\uDBFF]$/.test(head.slice(-1)) ? head.slice(0, -1) : head;
}

/** `headOf`, with an ellipsis after it if anything is left out. */
export const shortened = (text: string, length: number): string =>
  text.length > length ? `${headOf(text, length)}…` : text;

/** The last `length` UTF-16 units or one fewer, so that no character is cut in two. */
export function tailOf(text: string, length: number): string {
  const tail = text.slice(Math.max(0, text.length - length));
  return /^[\uDC00-\uDFFF]/.test(tail) ? tail.slice(1) : tail;
}

/** `normalize` takes the square of a run of combining marks. Past Unicode's own limit of 30, a run is cut in pieces. */
export function normalized(text: string, form: "NFC" | "NFKC" | "NFKD" = "NFC"): string {
  return text
    .split(/([\p{M}\uFF9E\uFF9F]{31})/u)
    .map((piece) => piece.normalize(form))
    .join("");
}
