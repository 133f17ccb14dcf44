// The two ways in which an agent with no shell reads without a sandbox.
import { MAX_STORED_READ_BYTES, type ReadArguments, readStored } from "@cuebus/functions";
import type { CallResult } from "@cuebus/protocol";
import { headOf } from "@cuebus/system";
import { readOffers } from "@cuebus/task";
import type { Situation } from "../moves.ts";
import type { Runtime } from "../runtime.ts";
import { findOwn, findStored, mayBeUnstored } from "./find-stored.ts";

export const takesImages = ({ state }: Situation): boolean => state.history.setup?.model.takesImages ?? false;

const refusal = (path: string, cause: string): CallResult => ({
  text: `${headOf(path, 300).toWellFormed()}: ${cause}`,
  isError: true,
});

/** `file_read`. Undefined if it takes the sandbox. */
export async function readFile(
  runtime: Runtime,
  situation: Situation,
  args: ReadArguments,
): Promise<CallResult | undefined> {
  const found = (await mayBeUnstored(runtime, situation, args.path))
    ? undefined
    : await findStored(runtime, situation, args.path);
  if (found && "missing" in found) return refusal(args.path, found.missing);
  const isReadable = found && found.size <= MAX_STORED_READ_BYTES;
  const page = isReadable ? await readStored(args, found, takesImages(situation)) : undefined;
  if (page?.isPlain) return page.result;
  // Every sandbox service states its timeouts. The call would wait for ever for one that never ran.
  if ((await readOffers(runtime.bus)).timeouts) return undefined;
  return refusal(args.path, "only a sandbox can read this, and this service runs none.");
}

/** `read_back`. */
export async function readBack(runtime: Runtime, situation: Situation, args: ReadArguments): Promise<CallResult> {
  const found = await findOwn(runtime, situation, args.path);
  if (!found)
    return refusal(args.path, "nothing of this conversation was moved there. Give a path that a notice names.");
  return (await readStored(args, found, takesImages(situation))).result;
}
