import type { Bus, Letter, TaskKey } from "@cuebus/actors";
import { TaskEntry, type TaskMessage } from "@cuebus/protocol";
import { CuebusError } from "@cuebus/system";
import { taskAddress } from "./keys.ts";

/**
 * Sends a letter to a task's actor, and waits for its decision. Returns the sequence of the record that took it, or
 * throws the refusal. A repeated letter gets the first one's decision.
 */
export async function tellTask(
  bus: Bus,
  key: TaskKey,
  letter: Letter<TaskMessage>,
  signal: AbortSignal,
): Promise<number> {
  const address = taskAddress(key);
  await bus.mail.send(address, letter);
  for await (const { step, sequence } of bus.journals.follow(address, 0, signal)) {
    if (!step?.took?.includes(letter.id)) continue;
    const refusal = TaskEntry.array()
      .parse(step.entries ?? [])
      .find((entry) => entry.type === "refused");
    if (refusal) throw new CuebusError(refusal.kind, refusal.reason, refusal.text);
    return sequence;
  }
  throw new CuebusError("unavailable", "NOT_YET_APPLIED", "The request is stored, but has not taken effect yet.");
}
