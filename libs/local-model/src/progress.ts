import type { Progress } from "@cuebus/tools";

export interface Watch {
  onProgress(progress: Progress): void;
  signal?: AbortSignal | undefined;
}

export function gigabytes(bytes: number): string {
  return `${(bytes / 1e9).toFixed(1)} GB`;
}
