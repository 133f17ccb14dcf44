// The skills of one task, as its first agent found them. They are named in that agent's first entry.
import { type BlobRef, type Blobs, type Bus, entriesOf, type TaskKey } from "@cuebus/actors";
import { AgentEntry, ROOT_AGENT } from "@cuebus/protocol";
import { z } from "zod";
import { SkillVersion } from "./stored.ts";

const Frozen = z.object({
  library: z.array(SkillVersion.extend({ description: z.string().optional() })),
  /** The text of the file that lists every skill. Empty where the brief says it all. */
  index: z.string(),
});
export type Frozen = z.infer<typeof Frozen>;

export const writeFrozen = (blobs: Pick<Blobs, "put">, frozen: Frozen): Promise<BlobRef> =>
  blobs.put(Buffer.from(JSON.stringify(Frozen.parse(frozen))));

/** Undefined until the task has started. */
export async function readFrozen(bus: Bus, key: TaskKey): Promise<Frozen | undefined> {
  for await (const { step } of bus.journals.read({ ...key, actor: ROOT_AGENT })) {
    for (const entry of entriesOf({ step }, AgentEntry)) {
      if (entry.type !== "started") continue;
      if (!entry.skills) return { library: [], index: "" };
      return Frozen.parse(JSON.parse((await bus.blobs(key).get(entry.skills)).toString()));
    }
  }
  return undefined;
}
