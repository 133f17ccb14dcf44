/** A worker says "ready" once, and then gives one of these for each message. */
export type Reply<Value> = { value: Value } | { refusal: string };

/** Makes this script a worker that calls `work`. What that throws should complete a sentence that begins with "It". */
export function serve<Args extends unknown[], Value>(work: (...args: Args) => Value): void {
  addEventListener("message", ({ data }: MessageEvent<Args>) => {
    try {
      postMessage({ value: work(...data) });
    } catch (error) {
      postMessage({ refusal: error instanceof RangeError ? "nests too deeply." : (error as Error).message });
    }
  });
  postMessage("ready");
}
