export function durationOf(ms: number | undefined): { seconds: number; nanos: number } | undefined {
  return ms === undefined ? undefined : { seconds: Math.trunc(ms / 1e3), nanos: Math.round((ms % 1e3) * 1e6) };
}
