// What a time limit counts: the time in which an agent runs, a command runs, a program is waited for, or a retry is due. So a task spends none
// while all of it waits for a person, in a queue, or for a service that is stopped.
import { entriesOf, type StoredRecord } from "@cuebus/actors";
import { SANDBOX_ACTOR } from "@cuebus/protocol";
import { z } from "zod";

const AnyEntry = z.object({ type: z.string(), retryAt: z.number().optional() });

export interface WorkClock {
  /** Of the last record that it has seen. */
  at: number;
  /** The actors that a worker holds. */
  held: Set<string>;
  commands: number;
  retryAt: number;
  /** Until when work outside cuebus was waited for, or will be at most. */
  externalUntil: number;
}

export const stoppedClock = (): WorkClock => ({ at: 0, held: new Set(), commands: 0, retryAt: 0, externalUntil: 0 });

/** After a record of the task's own actor. */
export function noteExternal(clock: WorkClock, open: Iterable<{ deadline: number }>, at: number): void {
  clock.externalUntil = Math.min(clock.externalUntil, at);
  for (const { deadline } of open) clock.externalUntil = Math.max(clock.externalUntil, deadline);
}

/** Takes in a record of an agent or of the sandbox, and returns the milliseconds of work since the one before. */
export function advance(clock: WorkClock, { actor, at, claim, step }: StoredRecord): number {
  if (!claim && !step) return 0;
  // Nothing says when a worker died, so none of the time before its takeover counts.
  const isTakeover = claim !== undefined && clock.held.has(actor);
  const isBusy = clock.held.values().some((held) => held !== SANDBOX_ACTOR || clock.commands > 0);
  const worked = isTakeover
    ? 0
    : Math.max(0, (isBusy ? at : Math.min(at, Math.max(clock.retryAt, clock.externalUntil))) - clock.at);

  clock.at = Math.max(clock.at, at);
  if (claim) clock.held.add(actor);
  if (step?.end) clock.held.delete(actor);
  for (const { type, retryAt = 0 } of entriesOf({ step }, AnyEntry, () => true)) {
    clock.retryAt = Math.max(clock.retryAt, retryAt);
    if (actor === SANDBOX_ACTOR && type === "started") clock.commands++;
    if (actor === SANDBOX_ACTOR && type === "finished") clock.commands--;
  }
  return worked;
}
