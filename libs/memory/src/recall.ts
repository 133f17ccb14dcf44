// Which memories a prompt gets.
import { setImmediate as letOthersRun } from "node:timers/promises";
import type { Bus } from "@cuebus/actors";
import { headOf, tailOf } from "@cuebus/system";
import { memoriesOf } from "./memories.ts";
import { appliesTo, isAccepted, lineOf, type Memory, withoutReplaced } from "./memory.ts";
import { queryTermsOf, rarity, termsOf } from "./terms.ts";

const BRIEF_MEMORY_TOKENS = 1_500;
/** A long task says what it wants at its start or its end. */
const TASK_EDGE_CHARS = 4_000;
const MEMORIES_AT_ONCE = 200;

export interface Asker {
  tenant: string;
  user?: string | undefined;
}

/** The accepted memories for a task's brief, each as one line, oldest first. */
export async function recallMemories(
  bus: Bus,
  { text, ...asker }: Asker & { text: string },
): Promise<{ id: string; text: string }[]> {
  const chosen = chooseMemories(await acceptedFor(bus, asker), text, BRIEF_MEMORY_TOKENS);
  return chosen.map((memory) => ({ id: memory.id, text: lineOf(memory) }));
}

/** Those of the memories that have been forgotten, or replaced by another. */
export async function forgottenAmong(bus: Bus, tenant: string, ids: readonly string[]): Promise<string[]> {
  return ids.length === 0 ? [] : memoriesOf(bus, tenant).closedAmong(ids);
}

export async function acceptedFor(bus: Bus, { tenant, user }: Asker): Promise<Memory[]> {
  const all = await memoriesOf(bus, tenant).list();
  const accepted = withoutReplaced(all).filter((memory) => isAccepted(memory) && appliesTo(memory, user));
  // Finding the terms is most of a match's work, so where there are many it is done here, in turns.
  const unread = accepted.filter((memory) => !termSets.has(memory));
  while (unread.length > MEMORIES_AT_ONCE) {
    for (const memory of unread.splice(-MEMORIES_AT_ONCE)) termSetOf(memory);
    await letOthersRun();
  }
  return accepted;
}

/**
 * All the memories, if they fit: "answer in French" bears on a task with which it shares no word. If not, the best
 * matches get half the room, then come the newest that always apply, and then the other matches.
 */
export function chooseMemories(
  memories: Memory[],
  task: string,
  maxTokens: number,
  asWritten = (memory: Memory): string => `- ${lineOf(memory)}\n`,
): Memory[] {
  // Right for Chinese and high for English, so that the cap holds for most models' tokens.
  const tokensOf = (memory: Memory): number => Math.ceil(Buffer.byteLength(asWritten(memory)) / 3);
  if (memories.reduce((sum, memory) => sum + tokensOf(memory), 0) <= maxTokens) return memories;
  const chosen = new Set<Memory>();
  let used = 0;
  const fill = (candidates: Memory[], room: number): void => {
    for (const memory of candidates) {
      if (chosen.has(memory) || used + tokensOf(memory) > room) continue;
      chosen.add(memory);
      used += tokensOf(memory);
    }
  };
  const matches = matchMemories(memories, `${headOf(task, TASK_EDGE_CHARS)} ${tailOf(task, TASK_EDGE_CHARS)}`);
  fill(matches, maxTokens / 2);
  fill(memories.filter(({ appliesWhen }) => !appliesWhen).reverse(), maxTokens);
  fill(matches, maxTokens);
  return memories.filter((memory) => chosen.has(memory));
}

/** Those that share a term with the text: the rarer the terms the earlier, and then the newest first. */
export function matchMemories(memories: Memory[], text: string): Memory[] {
  const wanted = new Set(queryTermsOf(text));
  const found = memories.map((memory) => ({ memory, terms: [...termSetOf(memory).intersection(wanted)] }));
  const holders = Map.groupBy(
    found.flatMap(({ terms }) => terms),
    (term) => term,
  );
  const weightOf = (term: string): number => rarity(holders.get(term)?.length ?? 0, memories.length);
  return found
    .map(({ memory, terms }) => ({ memory, score: terms.reduce((sum, term) => sum + weightOf(term), 0) }))
    .filter(({ score }) => score > 0)
    .reverse()
    .sort((one, other) => other.score - one.score)
    .map(({ memory }) => memory);
}

const termSets = new WeakMap<Memory, Set<string>>();

function termSetOf(memory: Memory): Set<string> {
  const terms = termSets.get(memory) ?? new Set(termsOf(`${memory.text} ${memory.appliesWhen}`));
  termSets.set(memory, terms);
  return terms;
}
