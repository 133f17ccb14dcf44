import { useLayoutEffect, useRef, useState } from "preact/hooks";

const PATIENCE_MS = 20_000;
const OCCASIONS = ["pulse", "changed", "visibilitychange"];

/**
 * What `load` last gave, asked for every few seconds even while the tab is hidden: for what the tab's title shows.
 * It holds no connection meanwhile, and waits for none of the page's timers. A failure leaves the value as it was.
 */
export function usePulse<T>(load: (signal: AbortSignal) => Promise<T>): T | undefined {
  const [value, setValue] = useState<T>();
  const latest = useRef(load);
  latest.current = load;
  useLayoutEffect(() => {
    const stop = new AbortController();
    let [isWanted, isRunning] = [false, false];
    async function refresh(): Promise<void> {
      isWanted = true;
      if (isRunning) return;
      for (isRunning = true; isWanted && !stop.signal.aborted; ) {
        isWanted = false;
        await latest.current(AbortSignal.any([stop.signal, AbortSignal.timeout(PATIENCE_MS)])).then(setValue, () => {});
      }
      isRunning = false;
    }
    for (const type of OCCASIONS) addEventListener(type, refresh, stop);
    void refresh();
    return () => stop.abort();
  }, []);
  return value;
}

/** Brings the next beat forward. */
export const pulse = (): void => void dispatchEvent(new Event("pulse"));

new Worker("console/pulse.js").onmessage = pulse;
