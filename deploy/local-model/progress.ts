/** `done` and `total` are bytes, where a step can be measured. */
export interface Progress {
  label: string;
  done?: number;
  total?: number;
}

export interface Watch {
  onProgress(progress: Progress): void;
  signal?: AbortSignal | undefined;
}

export function gigabytes(bytes: number): string {
  return `${(bytes / 1e9).toFixed(1)} GB`;
}
