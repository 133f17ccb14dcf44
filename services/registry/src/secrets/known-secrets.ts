import { CuebusError } from "@cuebus/system";
import { LRUCache } from "lru-cache";
import { findSecrets, MAX_BYTES_PER_BYTE, type Spellings, spellingsOf } from "./spellings.ts";

const MARK = "[secret]";
const FOLDED_BASE64 = /[\w+/-]{60}\r?$/;

const spelled = new LRUCache<string, Spellings>({ max: 2_000, memoMethod: spellingsOf });

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Stops secrets on their way out, and masks them on their way back. */
export class KnownSecrets {
  readonly #secrets: string[];
  readonly #spellings: Spellings[];
  readonly #longest: number;

  constructor(secrets: Iterable<string>) {
    this.#secrets = [...new Set(secrets)];
    this.#spellings = this.#secrets.map((secret) => spelled.memo(secret));
    this.#longest = MAX_BYTES_PER_BYTE * this.#spellings.reduce((most, { plain }) => Math.max(most, plain.length), 0);
  }

  including(secrets: string[]): KnownSecrets {
    return new KnownSecrets([...this.#secrets, ...secrets]);
  }

  occurIn(data: string | Uint8Array): boolean {
    return findSecrets(Buffer.from(data), this.#spellings).length > 0;
  }

  /** Throws if any of these holds a secret. */
  check(...parts: (string | Uint8Array | undefined)[]): void {
    if (!parts.some((part) => part !== undefined && this.occurIn(part))) return;
    const text = "The request holds a secret of this deployment, so it was stopped. Credentials are added for you.";
    throw new CuebusError("forbidden", "SECRET_OUTBOUND", text);
  }

  /** Passes the bytes on, and throws before the first byte of a secret would have left. */
  async *checkStream(source: Bytes): AsyncGenerator<Uint8Array> {
    let held = Buffer.alloc(0);
    for await (const chunk of source) {
      const bytes = Buffer.concat([held, chunk]);
      this.check(bytes);
      const safe = Math.max(0, bytes.length - this.#longest);
      held = bytes.subarray(safe);
      if (safe > 0) yield bytes.subarray(0, safe);
    }
    if (held.length > 0) yield held;
  }

  mask(text: string, encoding: "utf8" | "latin1" = "utf8"): string {
    const bytes = Buffer.from(text, encoding);
    this.#paint(bytes, bytes);
    return bytes.toString(encoding);
  }

  /** A mask is as long as what it hides, so that lengths in headers and in git's framing stay true. */
  async *maskStream(source: Bytes): AsyncGenerator<Uint8Array> {
    if (this.#spellings.length === 0) return yield* source;
    // The held bytes are kept as they came too, since one secret can be the start of another.
    let original = Buffer.alloc(0);
    let masked = Buffer.alloc(0);
    for await (const chunk of source) {
      original = Buffer.concat([original, chunk]);
      masked = Buffer.concat([masked, chunk]);
      this.#paint(original, masked);
      const safe = Math.max(original.length - this.#longest, lastLineEnd(original));
      if (safe > 0) yield masked.subarray(0, safe);
      original = original.subarray(safe);
      masked = masked.subarray(safe);
    }
    if (masked.length > 0) yield masked;
  }

  #paint(original: Buffer, onto: Buffer): void {
    for (const [start, end] of findSecrets(original, this.#spellings)) {
      onto.fill("*", start, end);
      if (end - start >= MARK.length) onto.write(MARK, start);
    }
  }
}

/**
 * No secret spans a line, so whole lines need not wait, and event streams flow. What is held back must not depend on
 * the secrets: a server could otherwise guess one byte by byte, from which of its guesses were delayed.
 */
function lastLineEnd(bytes: Buffer): number {
  const end = bytes.lastIndexOf("\n");
  return FOLDED_BASE64.test(bytes.toString("latin1", Math.max(0, end - 61), Math.max(0, end))) ? 0 : end + 1;
}
