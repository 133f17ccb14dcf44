// The protocol's own fold over a journal, and the decision that each delivery makes from it. No I/O.
import type { Claim, Draft, JournalRecord, Letter, Outgoing } from "./record.ts";

export interface Ledger {
  claim: Claim | undefined;
  /** The ids of all letters ever received. */
  seen: Set<string>;
  /** Letters not yet taken, in order. */
  inbox: Map<string, Letter>;
  /** What the last step had to send. Its writer may have died first, so a successor sends it again. */
  outbox: Outgoing[];
  /** Holders in a row that vanished before taking a letter. */
  crashes: number;
  handedOver: boolean;
}

export function emptyLedger(): Ledger {
  return { claim: undefined, seen: new Set(), inbox: new Map(), outbox: [], crashes: 0, handedOver: false };
}

export function applyRecord(ledger: Ledger, { mail = [], claim, step }: JournalRecord): void {
  for (const letter of mail) {
    ledger.seen.add(letter.id);
    ledger.inbox.set(letter.id, letter);
  }
  if (claim) {
    if (ledger.claim && !ledger.handedOver) ledger.crashes++;
    ledger.claim = claim;
    ledger.handedOver = false;
  }
  if (!step) return;
  for (const id of step.took ?? []) {
    ledger.seen.add(id);
    ledger.inbox.delete(id);
  }
  ledger.outbox = step.send ?? [];
  ledger.handedOver = step.end === "handover";
  if (step.end === "release") ledger.claim = undefined;
  if (step.end === "release" || step.took?.length) ledger.crashes = 0;
}

/** The letters that the journal has not seen, each once. */
export function unseen(ledger: Ledger, letters: Iterable<Letter>): Letter[] {
  const fresh = new Map<string, Letter>();
  for (const letter of letters) if (!ledger.seen.has(letter.id)) fresh.set(letter.id, letter);
  return [...fresh.values()];
}

export interface Arrival {
  letterId: string;
  /** The claim that this delivery would hold. */
  claim: Claim;
  /** All letters known to be in the mailbox, this one among them. */
  mail: Letter[];
  /** A run whose lease message the stream leader has confirmed to be gone. */
  voidRun?: string | undefined;
}

/** What a delivery appends, if anything. */
export function decideOnArrival(ledger: Ledger, { letterId, claim, mail, voidRun }: Arrival): Draft | undefined {
  const held = ledger.claim;
  const fresh = unseen(ledger, mail);
  if (held?.lease === claim.lease) return held.delivery > claim.delivery ? undefined : { mail: fresh, claim };
  // A duplicate must never claim: its own first delivery may acknowledge it at any moment, and the lease with it.
  if (ledger.seen.has(letterId)) return undefined;
  return held && held.run !== voidRun ? { mail: fresh } : { mail: fresh, claim };
}
