import { setImmediate as letOthersRun } from "node:timers/promises";
import { CuebusError } from "@cuebus/system";
import { LRUCache } from "lru-cache";
import { findSecrets, MAX_BYTES_PER_BYTE, type Span, type Spellings, spellingsOf } from "./spellings.ts";

const MARK = "[secret]";
const FOLDED_BASE64 = /[\w+/-]{60}\r?$/;
/** A search takes the bytes times the secrets, so it is done in turns of no more than these. */
const BYTES_AT_ONCE = 2 ** 18;
const SECRETS_AT_ONCE = 20;

const spelled = new LRUCache<string, Spellings>({ max: 10_000, memoMethod: spellingsOf });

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
  async check(...parts: (string | Uint8Array | undefined)[]): Promise<void> {
    for (const part of parts) if (part !== undefined) await Array.fromAsync(this.checkStream([Buffer.from(part)]));
  }

  /** Passes the bytes on, and throws before the first byte of a secret would have left. */
  async *checkStream(source: Bytes): AsyncGenerator<Uint8Array> {
    let held = Buffer.alloc(0);
    for await (const chunk of piecesOf(source)) {
      const bytes = Buffer.concat([held, chunk]);
      if ((await this.#find(bytes)).length > 0) {
        const text = "The request holds a secret of this deployment, so it was stopped. Credentials are added for you.";
        throw new CuebusError("forbidden", "SECRET_OUTBOUND", text);
      }
      const safe = Math.max(0, bytes.length - this.#longest);
      held = bytes.subarray(safe);
      if (safe > 0) yield bytes.subarray(0, safe);
    }
    if (held.length > 0) yield held;
  }

  mask(text: string, encoding: "utf8" | "latin1" = "utf8"): string {
    const bytes = Buffer.from(text, encoding);
    paint(bytes, findSecrets(bytes, this.#spellings));
    return bytes.toString(encoding);
  }

  /** A mask is as long as what it hides, so that lengths in headers and in git's framing stay true. */
  async *maskStream(source: Bytes): AsyncGenerator<Uint8Array> {
    if (this.#spellings.length === 0) return yield* source;
    // The held bytes are kept as they came too, since one secret can be the start of another.
    let original = Buffer.alloc(0);
    let masked = Buffer.alloc(0);
    for await (const chunk of piecesOf(source)) {
      original = Buffer.concat([original, chunk]);
      masked = Buffer.concat([masked, chunk]);
      paint(masked, await this.#find(original));
      const safe = Math.max(original.length - this.#longest, lastLineEnd(original));
      if (safe > 0) yield masked.subarray(0, safe);
      original = original.subarray(safe);
      masked = masked.subarray(safe);
    }
    if (masked.length > 0) yield masked;
  }

  async #find(bytes: Buffer): Promise<Span[]> {
    const found: Span[][] = [];
    for (let at = 0; at < this.#spellings.length; at += SECRETS_AT_ONCE) {
      if (at > 0) await letOthersRun();
      found.push(findSecrets(bytes, this.#spellings.slice(at, at + SECRETS_AT_ONCE)));
    }
    return found.flat();
  }
}

async function* piecesOf(source: Bytes): AsyncGenerator<Uint8Array> {
  for await (const chunk of source) {
    for (let at = 0; at < chunk.length; at += BYTES_AT_ONCE) {
      if (at > 0) await letOthersRun();
      yield chunk.subarray(at, at + BYTES_AT_ONCE);
    }
  }
}

function paint(bytes: Buffer, spans: Span[]): void {
  for (const [start, end] of spans) {
    bytes.fill("*", start, end);
    if (end - start >= MARK.length) bytes.write(MARK, start);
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
