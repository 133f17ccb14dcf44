// Work for the pool's tests.
import { CuebusError } from "../errors.ts";

export const pid = () => process.pid;
export const tellPid = (tell) => tell(process.pid);
export const environment = () => process.env;
export const relay = async (ask, value) => [await ask(value), await ask("again").catch(({ reason }) => reason)];
export const recurse = () => recurse() + 1;
export const die = (signal) => process.kill(process.pid, signal);

export function refuse() {
  throw new CuebusError("invalid", "NO_GOOD", "It is no good.");
}

export async function spin(tell) {
  await tell?.(process.pid);
  for (;;);
}

export function hoard() {
  for (const all = []; ; ) all.push(Buffer.alloc(2 ** 20, 1));
}

/** Stands still, as on a machine that has no time for it. */
export function stall(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
  return "done";
}
