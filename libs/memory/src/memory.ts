// What a memory is, and how it is stored: as up to three rows, none of which is ever rewritten.
// A row that is rewritten leaves its old bytes on the server's disk, and only a row that still exists can be erased.
import { z } from "zod";

export const MAX_MEMORY_CHARS = 2_000;
export const MAX_CONDITION_CHARS = 500;

export const MemoryId = z.string().regex(/^[0-9a-f]{12}$/);

const Wording = z.object({ text: z.string(), appliesWhen: z.string() });
export type Wording = z.infer<typeof Wording>;

/** `byAgent`: an agent proposed it during the task, and not the review afterwards. */
const Basis = z.object({
  task: z.string(),
  quote: z.string(),
  quoteFound: z.boolean(),
  byAgent: z.boolean().optional(),
});
export type Basis = z.infer<typeof Basis>;

export const Proposal = Wording.extend({
  id: MemoryId,
  /** Absent for a memory of the whole tenant. */
  user: z.string().optional(),
  /** Absent if a person wrote it. */
  basis: Basis.optional(),
  replaces: z.array(MemoryId),
});
export type Proposal = z.infer<typeof Proposal>;

export const MemoryRow = z.discriminatedUnion("type", [
  /** One with no `basis` needs no acceptance. */
  Proposal.extend({ type: z.literal("written"), at: z.number() }),
  Wording.extend({ type: z.literal("accepted"), id: MemoryId, at: z.number() }),
  /** Outlives the other two, so that no repeated write and no cache brings the memory back. A rejected one has `marks`. */
  z.object({ type: z.literal("closed"), id: MemoryId, at: z.number(), marks: z.array(z.string()).optional() }),
]);
export type MemoryRow = z.infer<typeof MemoryRow>;

export interface Memory extends Proposal {
  createdAt: number;
  /** Absent while it is pending. */
  acceptedAt: number | undefined;
}

export interface MemoryFold {
  /** Oldest first. */
  live: Map<string, Memory>;
  closed: Set<string>;
  /** The marks of rejected proposals. */
  rejected: Set<string>;
}

export const emptyFold = (): MemoryFold => ({ live: new Map(), closed: new Set(), rejected: new Set() });

export function rowKey(id: string, type: MemoryRow["type"]): string {
  return `${id}-${type}`;
}

export function applyMemoryRow({ live, closed, rejected }: MemoryFold, row: MemoryRow): void {
  if (closed.has(row.id)) return;
  const known = live.get(row.id);
  if (row.type === "closed") {
    closed.add(row.id);
    live.delete(row.id);
    for (const mark of row.marks ?? []) rejected.add(mark);
  } else if (row.type === "accepted") {
    if (known) live.set(row.id, { ...known, text: row.text, appliesWhen: row.appliesWhen, acceptedAt: row.at });
  } else if (!known) {
    const { type: _, at, ...proposal } = row;
    live.set(row.id, { ...proposal, createdAt: at, acceptedAt: row.basis ? undefined : at });
  }
}

export function isAccepted(memory: Memory): boolean {
  return memory.acceptedAt !== undefined;
}

export function appliesTo(memory: Memory, user: string | undefined): boolean {
  return memory.user === undefined || memory.user === user;
}

/** A memory is one line, so that it cannot pass for another part of a brief or of a listing. */
export function oneLine(text: string): string {
  return text
    .toWellFormed()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

export function lineOf({ text, appliesWhen }: Wording): string {
  return appliesWhen ? `${text} (Applies: ${appliesWhen})` : text;
}

export function saysTheSame(one: Wording, other: Wording): boolean {
  return one.text === other.text && one.appliesWhen === other.appliesWhen;
}
