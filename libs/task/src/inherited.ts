import { type Bus, entriesOf, type ThreadKey } from "@cuebus/actors";
import { AgentEntry, type JournalPoint } from "@cuebus/protocol";

export interface PlacedEntry {
  entry: AgentEntry;
  sequence: number;
  at: number;
}

/** The history that a fork inherits: an agent's entries up to a point, after those that it inherited itself. */
export async function* readInherited(bus: Bus, key: ThreadKey, point: JournalPoint): AsyncGenerator<PlacedEntry> {
  const journal = { tenant: key.tenant, thread: key.thread, task: point.task, actor: point.actor };
  for await (const { step, sequence, at } of bus.journals.readThrough(journal, point.sequence)) {
    for (const entry of entriesOf({ step }, AgentEntry)) {
      if (entry.type === "started" && entry.fork) yield* readInherited(bus, key, entry.fork);
      yield { entry, sequence, at };
    }
  }
}
