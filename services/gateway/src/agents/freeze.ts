import type { Bus, TaskKey } from "@cuebus/actors";
import type { AgentDefinition, Submission } from "@cuebus/protocol";
import { noteUpload } from "@cuebus/retention";

/** Stores the definitions with the task's thread. A task with none has no roster. */
export async function freezeRoster(
  bus: Bus,
  key: TaskKey,
  agents: AgentDefinition[],
): Promise<Pick<Submission, "roster">> {
  if (agents.length === 0) return {};
  // So that they are freed if the task is never made.
  await noteUpload(bus, key);
  return { roster: await bus.blobs(key).put(Buffer.from(JSON.stringify(agents))) };
}
