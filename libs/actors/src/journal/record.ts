import { z } from "zod";
import { Token } from "../address.ts";
import { tryRead, UnreadableError } from "./unreadable.ts";

/** A letter counts once for each recipient, however often its id is sent or delivered. */
export const Letter = z.object({ id: z.string().regex(/^[\w.:-]{1,200}$/), body: z.unknown() });

export interface Letter<Body = unknown> {
  id: string;
  body: Body;
}

/** A letter to an actor of the same task. With `at`, it arrives at that time, in milliseconds since 1970. */
export const Outgoing = Letter.extend({ to: z.object({ role: Token, actor: Token }), at: z.number().optional() });
export type Outgoing = z.infer<typeof Outgoing>;

/** The right to run an actor. It lasts while the mailbox message `lease` is unacknowledged and not redelivered. */
export const Claim = z.object({ lease: z.int(), delivery: z.int(), run: z.string(), role: Token });
export type Claim = z.infer<typeof Claim>;

/** One append to a journal. */
export const JournalRecord = z.object({
  /** Lets a writer whose append timed out find out whether it landed. */
  id: z.string(),
  at: z.number(),
  /** Letters received and not yet taken. */
  mail: z.array(Letter).optional(),
  claim: Claim.optional(),
  /** The claim's holder wrote this, and had sent all that its earlier steps held. */
  step: z
    .object({
      /** A letter that is taken by the record that first sees it is stored by its id alone. */
      took: z.array(z.string()).optional(),
      entries: z.array(z.unknown()).optional(),
      send: z.array(Outgoing).optional(),
      /** `release`: the actor is parked. `handover`: its worker is stopping, and another should go on. */
      end: z.enum(["release", "handover"]).optional(),
    })
    .optional(),
});
export type JournalRecord = z.infer<typeof JournalRecord>;

/** Says whether to pass over an entry that cannot be read. Whoever acts on a journal must pass over none. */
export type MayPass = (unreadable: UnreadableError) => boolean;

export function entriesOf<Entry>(
  { step }: Pick<JournalRecord, "step">,
  schema: z.ZodType<Entry>,
  mayPass?: MayPass,
): Entry[] {
  const entries: Entry[] = [];
  for (const stored of step?.entries ?? []) {
    const entry = tryRead("a journal entry", schema, stored);
    if (!(entry instanceof UnreadableError)) entries.push(entry);
    else if (!mayPass?.(entry)) throw entry;
  }
  return entries;
}

export type Draft = Omit<JournalRecord, "id" | "at">;
