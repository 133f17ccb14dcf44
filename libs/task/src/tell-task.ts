import type { Bus, Letter, TaskKey } from "@cuebus/actors";
import { type TaskMessage, withStandIn } from "@cuebus/protocol";
import { CuebusError } from "@cuebus/system";
import { taskAddress } from "./keys.ts";
import { type Verdict, verdictOf } from "./view.ts";
import type { TaskViews } from "./views.ts";

/**
 * Sends a letter to a task's actor, and waits for its decision. Returns the sequence of the record that took it, or
 * throws the refusal. A repeated letter gets the first one's decision.
 */
export async function tellTask(
  { bus, views }: { bus: Bus; views: TaskViews },
  key: TaskKey,
  letter: Letter<TaskMessage>,
  signal: AbortSignal,
): Promise<number> {
  // First, since catching up on a busy task takes time, and a cancel has none to lose.
  const stored = { ...letter, body: withStandIn(letter.body) };
  // The actor lingers for a tool's result, and is most often in this very process.
  await bus.mail[letter.body.type === "external_answer" ? "hand" : "send"](taskAddress(key), stored);
  const { verdicts, sequence: known } = await views.get(key);
  const { sequence, refusal } = verdicts.get(letter.id) ?? (await waitForVerdict(bus, key, letter, known, signal));
  if (refusal) throw new CuebusError(refusal.kind, refusal.reason, refusal.text);
  return sequence;
}

async function waitForVerdict(
  bus: Bus,
  key: TaskKey,
  letter: Letter,
  after: number,
  signal: AbortSignal,
): Promise<Verdict> {
  for await (const record of bus.journals.follow(taskAddress(key), after, signal)) {
    if (record.step?.took?.includes(letter.id)) return verdictOf(record);
  }
  throw new CuebusError("unavailable", "NOT_YET_APPLIED", "The request is stored, but has not taken effect yet.");
}
