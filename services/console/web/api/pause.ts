/** Ends early, and quietly, on abort. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", end);
  });
}

export const backoffMs = (failures: number): number => Math.min(200 * 2 ** failures, 4_000) * (0.5 + Math.random() / 2);
