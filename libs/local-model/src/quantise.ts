import { addAbortListener } from "node:events";
import { spawnTethered } from "@cuebus/system";
import { unavailable } from "./errors.ts";
import { keepLastLines } from "./last-lines.ts";

export interface QuantiseOptions {
  program: string;
  quantisation: string;
  /** The store's lock, so that nobody else writes the target while a program that we left behind is still ending. */
  holdFd: number;
  signal?: AbortSignal | undefined;
}

export async function quantise(source: string, target: string, options: QuantiseOptions): Promise<void> {
  const { program, quantisation, holdFd, signal } = options;
  signal?.throwIfAborted();
  const child = spawnTethered(program, [source, target, quantisation], { holdFd });
  using _ = signal && addAbortListener(signal, () => void child.stop());
  const lastLines = keepLastLines(child.stderr);
  const status = await child.exited;
  signal?.throwIfAborted();
  if (status !== 0) throw unavailable(`${program} ended with status ${status}:\n${lastLines()}`);
}
