import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { CuebusError, messageOf } from "@cuebus/system";
import pLimit from "p-limit";
import type { Extract, Extraction } from "./extract.ts";
import type { MediaType } from "./media-type.ts";

const TIME_LIMIT_MS = 5 * 60_000;
const HEAP_LIMIT_MB = 2_048;
const IDLE_MS = 30_000;

/** Parses files in turn, on a thread of its own: a parser that blocked this one would cost its actors their leases. */
export class Extractor {
  readonly #inTurn = pLimit(1);
  #worker: Worker | undefined;
  #idle: NodeJS.Timeout | undefined;

  async extract(source: string, bytes: Uint8Array, mediaType: MediaType, signal: AbortSignal): Promise<Extract> {
    const result = await this.#inTurn(() => this.#ask(bytes, mediaType, signal));
    if ("problem" in result) throw new CuebusError("invalid", result.reason, `${source} ${result.problem}`);
    return result;
  }

  async close(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    clearTimeout(this.#idle);
    await worker?.terminate();
  }

  async #ask(bytes: Uint8Array, mediaType: MediaType, signal: AbortSignal): Promise<Extraction> {
    signal.throwIfAborted();
    clearTimeout(this.#idle);
    this.#worker ??= this.#start();
    const tooLate = AbortSignal.timeout(TIME_LIMIT_MS);
    try {
      this.#worker.postMessage({ bytes, mediaType });
      const [result] = await once(this.#worker, "message", { signal: AbortSignal.any([signal, tooLate]) });
      this.#idle = setTimeout(() => void this.close(), IDLE_MS).unref();
      return result;
    } catch (error) {
      await this.close();
      signal.throwIfAborted();
      const cause = tooLate.aborted ? `it takes more than ${TIME_LIMIT_MS / 60_000} minutes.` : messageOf(error);
      return { reason: "DOCUMENT_UNREADABLE", problem: `cannot be parsed: ${cause}` };
    }
  }

  #start(): Worker {
    const worker = new Worker(new URL("extract-worker.ts", import.meta.url), {
      resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MB },
    });
    // A parser's stray failure between two files ends its thread, and must not end the process.
    return worker.on("error", () => {
      if (this.#worker === worker) this.#worker = undefined;
    });
  }
}
