// From a model's words to a proposal, for a review and an agent alike. Nothing that the model claims is taken on trust.
import { hash } from "node:crypto";
import { headOf, normalized, tailOf } from "@cuebus/system";
import {
  type Basis,
  lineageOf,
  lineOf,
  MAX_CONDITION_CHARS,
  MAX_MEMORY_CHARS,
  type Memory,
  oneLine,
  type Proposal,
} from "./memory.ts";
import type { Utterance } from "./said.ts";
import { withoutSecrets } from "./secrets.ts";

/** By a task's agents together, and again by its review. */
export const MAX_PROPOSALS = 10;
const MAX_QUOTE_CHARS = 1_000;
const LEAST_PART_BYTES = 5;
/** Of each end of a turn. A reviewer is shown less. */
const SEARCHED_CHARS = 32_000;
const OMISSION = /\.{3}|…/;

export interface Claim {
  text: string;
  quote: string;
  appliesWhen?: string | undefined;
  /** The id of a memory, or its words as a brief has them. */
  replaces?: string | undefined;
}

export interface Grounds {
  task: string;
  user: string | undefined;
  said: Utterance[];
  /** Those that apply to the user, pending ones too. */
  known: Memory[];
  /** The marks of rejected proposals. */
  rejected: ReadonlySet<string>;
}

export type Draft = Omit<Proposal, "id"> & { basis: Basis };

export function draftOf(
  claim: Claim,
  { task, user, said, known, rejected }: Grounds,
): Draft | "empty" | "secret" | "rejected" {
  const text = headOf(oneLine(claim.text), MAX_MEMORY_CHARS);
  const appliesWhen = headOf(oneLine(claim.appliesWhen ?? ""), MAX_CONDITION_CHARS);
  if (!text) return "empty";
  if ([text, appliesWhen].some((words) => withoutSecrets(words) !== words)) return "secret";
  if (rejected.has(markOfText(user, text))) return "rejected";
  const named = gistOf(oneLine(claim.replaces ?? "").replace(/^- /, ""));
  const isNamed = (memory: Memory): boolean => [memory.id, memory.text, lineOf(memory)].map(gistOf).includes(named);
  // One user's words must not take a memory away from the whole tenant.
  const old = known.find((memory) => memory.user === user && isNamed(memory));
  const replaces = old ? lineageOf(old) : [];
  const quote = headOf(oneLine(claim.quote), MAX_QUOTE_CHARS);
  const basis = { task, quote: withoutSecrets(quote), quoteFound: isQuoted(said, quote) };
  return { text, appliesWhen, user, basis, replaces };
}

export const gistOf = (words: string): string => words.toLowerCase().replace(/[.。]$/, "");

/** A rejection erases the words, so these digests are all that tells their repetition. */
export function marksOf({ user, text, basis }: Proposal): string[] {
  return [markOfText(user, text), ...(basis?.byAgent ? [markOfQuote(basis)] : [])];
}

/** An agent of the same task has made a proposal from these words already, and a review would only reword it. */
export function restsOnUsedWords({ basis }: Draft, { task, known, rejected }: Grounds): boolean {
  const quote = bare(basis.quote);
  const used = known.flatMap((memory) =>
    memory.basis?.byAgent && memory.basis.task === task ? bare(memory.basis.quote) : [],
  );
  const overlaps = (other: string): boolean => other !== "" && (other.includes(quote) || quote.includes(other));
  return quote !== "" && (used.some(overlaps) || rejected.has(markOfQuote({ task, quote })));
}

const digest = (...parts: string[]): string => hash("sha256", JSON.stringify(parts)).slice(0, 16);
const markOfText = (user: string | undefined, text: string): string => digest("text", user ?? "", gistOf(text));
const markOfQuote = ({ task, quote }: { task: string; quote: string }): string => digest("quote", task, bare(quote));

export function isQuoted(said: Utterance[], quote: string): boolean {
  return said.some(({ speaker, text }) => speaker === "person" && holds(bare(endsOf(text)), quote));
}

const endsOf = (text: string): string =>
  text.length > 2 * SEARCHED_CHARS ? headOf(text, SEARCHED_CHARS) + tailOf(text, SEARCHED_CHARS) : text;

/** A quote may leave words out, if it says so and keeps the order. */
function holds(words: string, quote: string): boolean {
  const parts = quote.split(OMISSION).map(bare).filter(Boolean);
  let from = 0;
  for (const part of parts) {
    const at = words.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  // A few letters are found in any text.
  return parts.length > 0 && (parts[0] === words || parts.every((part) => Buffer.byteLength(part) >= LEAST_PART_BYTES));
}

/** Models copy words faithfully, and capitals, spaces and quotation marks less so. */
function bare(text: string): string {
  return normalized(text, "NFKC")
    .toLowerCase()
    .replace(/[\s\p{P}`]+/gu, "");
}
