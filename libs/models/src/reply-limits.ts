// How large a reply can get. Each limit is past what a model can write, and stops a stream that would never end.
import type { ReplySize } from "./adapter.ts";
import { ModelError } from "./model-error.ts";

const MIB = 2 ** 20;
const MAX_CHARS = 16 * MIB;
const MAX_CALLS = 4_096;
/** An event is about a token, so the model's window is the limit, within these. */
const EVENTS = { least: 65_536, most: 500_000 };
/** One event may hold a whole reply, with its escapes. */
const MAX_EVENT_BYTES = 32 * MIB;
const MAX_STREAM_BYTES = 192 * MIB;

/** Measures one reply as it comes. Both methods give the error, once it is too large. */
export class ReplyMeter {
  readonly #host: string;
  readonly #maxEvents: number;
  #events = 0;
  #bytes = 0;
  #bytesAtEvent = 0;

  constructor(host: string, window: number) {
    this.#host = host;
    this.#maxEvents = Math.min(Math.max(window, EVENTS.least), EVENTS.most);
  }

  addBytes(count: number): ModelError | undefined {
    this.#bytes += count;
    if (this.#bytes - this.#bytesAtEvent > MAX_EVENT_BYTES)
      return this.#tooMany(MAX_EVENT_BYTES, "bytes with no event");
    return this.#bytes > MAX_STREAM_BYTES ? this.#tooMany(MAX_STREAM_BYTES, "bytes") : undefined;
  }

  /** The size is that of the whole reply so far. */
  addEvent({ chars, calls }: ReplySize): ModelError | undefined {
    this.#bytesAtEvent = this.#bytes;
    if (chars > MAX_CHARS) return this.#tooMany(MAX_CHARS, "characters");
    if (calls > MAX_CALLS) return this.#tooMany(MAX_CALLS, "calls");
    return ++this.#events > this.#maxEvents ? this.#tooMany(this.#maxEvents, "events") : undefined;
  }

  #tooMany(most: number, what: string): ModelError {
    const message = `${this.#host} sent a reply of more than ${most.toLocaleString("en")} ${what}, so it was ended.`;
    return new ModelError("reply_too_large", message, { wasCutShort: true });
  }
}
