import { type Bus, entriesOf, type StoredRecord, type TaskKey } from "@cuebus/actors";
import type { TimedEntry } from "@cuebus/context";
import { AgentEntry, ROOT_AGENT } from "@cuebus/protocol";
import { CuebusError } from "@cuebus/system";
import { type AgentView, readInherited } from "@cuebus/task";
import { quote } from "../rpc/validate.ts";
import type { OpenTask } from "../tasks/tasks.ts";

/** Undefined for a root agent that has not started. */
export function agentNamed({ view }: OpenTask, id: string): AgentView | undefined {
  const agent = view.agents.get(id || ROOT_AGENT);
  if (agent || id === "" || id === ROOT_AGENT) return agent;
  throw new CuebusError("not_found", "AGENT_NOT_FOUND", `The task has no agent ${quote(id)}.`);
}

/** A record's entries, after the history that the first of them may fork. */
export async function* timedEntriesOf(bus: Bus, key: TaskKey, { step, at }: StoredRecord): AsyncGenerator<TimedEntry> {
  for (const entry of entriesOf({ step }, AgentEntry)) {
    if (entry.type === "started" && entry.fork) {
      for await (const earlier of readInherited(bus, key, entry.fork)) yield { ...earlier, inherited: true };
    }
    yield { entry, at, inherited: false };
  }
}

/** An agent's records, as far as they are part of the task. */
export async function* recordsOf(bus: Bus, task: OpenTask, actor: string, after = 0): AsyncGenerator<StoredRecord> {
  const through = task.view.sequence;
  for await (const record of bus.journals.read({ ...task.key, actor }, after)) {
    if (record.sequence > through) return;
    yield record;
  }
}
