import { type Bus, entriesOf, type TaskKey } from "@cuebus/actors";
import { AgentEntry, type ModelSpec, ROOT_AGENT, type Setup, setupAfter } from "@cuebus/protocol";
import { readInherited, taskOf } from "@cuebus/task";

/**
 * The model that ended the conversation, as mended: a review that is taken up under other settings shows it to no other
 * provider.
 */
export async function modelOfTask(bus: Bus, key: TaskKey): Promise<ModelSpec> {
  let setup: Setup | undefined;
  let learnedWindow: number | undefined;
  for await (const record of bus.journals.read({ ...taskOf(key), actor: ROOT_AGENT })) {
    for (const entry of entriesOf(record, AgentEntry)) {
      if (entry.type === "started" && entry.fork && !entry.setup)
        for await (const earlier of readInherited(bus, key, entry.fork)) setup = setupAfter(setup, earlier.entry);
      setup = setupAfter(setup, entry);
      if (entry.type === "overflowed") learnedWindow = entry.window ?? learnedWindow;
      if (entry.type === "fell_back") learnedWindow = undefined;
    }
  }
  if (!setup) throw new Error(`Task ${key.task} has no model.`);
  return { ...setup.model, window: learnedWindow ?? setup.model.window };
}
