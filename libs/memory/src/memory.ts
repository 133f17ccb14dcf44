// What a memory is, and how it is stored: as up to three rows, none of which is ever rewritten.
// Only deleting a row makes what it held unreadable.
import { z } from "zod";

export const MAX_MEMORY_CHARS = 2_000;
export const MAX_CONDITION_CHARS = 500;

/** How far back a memory knows those that it stands in place of. */
const MAX_FORERUNNERS = 50;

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
  /** The latest first. Most are gone, and are kept so that two memories which replace the same one can be told. */
  replaces: z.array(MemoryId),
});
export type Proposal = z.infer<typeof Proposal>;

/** The digests of a rejected proposal, and whose it was, so that they can be erased. */
const Rejection = z.object({ marks: z.array(z.string()), user: z.string().optional(), task: z.string().optional() });
export type Rejection = z.infer<typeof Rejection>;

export const MemoryRow = z.discriminatedUnion("type", [
  /** One with no `basis` needs no acceptance. So an edit has the basis of what it replaces as `editedBasis`. */
  Proposal.extend({ type: z.literal("written"), at: z.number(), editedBasis: Basis.optional() }),
  Wording.extend({ type: z.literal("accepted"), id: MemoryId, at: z.number() }),
  /** Outlives the other two, so that no repeated write and no cache brings the memory back. A rejected one has more. */
  Rejection.partial().extend({ type: z.literal("closed"), id: MemoryId, at: z.number() }),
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
  /** By the proposal's id. */
  rejections: Map<string, Rejection>;
}

export const emptyFold = (): MemoryFold => ({ live: new Map(), closed: new Set(), rejections: new Map() });

export function rowKey(id: string, type: MemoryRow["type"]): string {
  return `${id}-${type}`;
}

export function applyMemoryRow({ live, closed, rejections }: MemoryFold, row: MemoryRow): void {
  if (closed.has(row.id) && row.type !== "closed") return;
  const known = live.get(row.id);
  if (row.type === "closed") {
    closed.add(row.id);
    live.delete(row.id);
    if (row.marks) rejections.set(row.id, { marks: row.marks, user: row.user, task: row.task });
    else rejections.delete(row.id);
  } else if (row.type === "accepted") {
    if (known) live.set(row.id, { ...known, text: row.text, appliesWhen: row.appliesWhen, acceptedAt: row.at });
  } else if (!known) {
    const { type: _, at, editedBasis, ...proposal } = row;
    const basis = row.basis ?? editedBasis;
    live.set(row.id, { ...proposal, basis, createdAt: at, acceptedAt: row.basis ? undefined : at });
  }
}

export function isAccepted(memory: Memory): boolean {
  return memory.acceptedAt !== undefined;
}

/** The `replaces` of what takes its place. */
export const lineageOf = ({ id, replaces }: Memory): string[] => [id, ...replaces].slice(0, MAX_FORERUNNERS);

/** What cannot stand beside it: those that it replaces, and the accepted ones that have replaced any of them. */
export function rivalsOf({ id, replaces }: Memory, all: Memory[]): Memory[] {
  if (replaces.length === 0) return [];
  const replaced = new Set(replaces);
  const isRival = (other: Memory): boolean =>
    replaced.has(other.id) || (isAccepted(other) && other.replaces.some((old) => replaced.has(old)));
  return all.filter((other) => other.id !== id && isRival(other));
}

/** A memory is gone from the moment that its replacement is accepted, though its rows are erased only afterwards. */
export function withoutReplaced(all: Memory[]): Memory[] {
  const replaced = new Set(all.flatMap((memory) => (isAccepted(memory) ? memory.replaces : [])));
  return all.filter(({ id }) => !replaced.has(id));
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
