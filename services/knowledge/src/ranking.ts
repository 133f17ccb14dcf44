// How passages are ranked, on any index.
import type { KeywordPlan, Match, TenantIndex } from "./indexes/search-index.ts";
import { identifierOf, termsOfQuery } from "./terms.ts";

const MAX_LOOKED_UP_TERMS = 200;
const MAX_SCORED_TERMS = 32;
/** About how many passages a search scores, however large the collection. */
const SCORED_PASSAGES = 10_000;
/** Of each kind, before the two are fused. */
const CANDIDATES = 50;
/**
 * So many keyword matches keep their places, since no test tells every poor model from a good one. The last of them
 * scores as much as a passage that means just what the query does.
 */
const KEPT = 3;

export interface WordRanking {
  matches: Match[];
  /** Of the query's terms, in any passage. It is low where the query is in another language than the documents. */
  knownShare: number;
}

export async function searchByKeyword(index: TenantIndex, query: string, limit: number): Promise<Match[]> {
  // As deep as hybrid search looks, or the two would choose differently among passages that tie.
  return (await rankByWords(index, query, Math.max(limit, CANDIDATES))).matches.slice(0, limit);
}

async function rankByWords(index: TenantIndex, query: string, limit: number): Promise<WordRanking> {
  const terms = termsOfQuery(query).slice(0, MAX_LOOKED_UP_TERMS);
  const holders = await index.countHolders(terms);
  const plan = planKeywords(holders, limit);
  let matches = plan.terms.length === 0 ? [] : await index.matchTerms(plan, limit);
  const whole = identifierOf(query);
  // However often another passage has an identifier's parts, it comes after those that have the identifier.
  if (whole && plan.terms.length > 1 && holders.get(whole)) {
    matches = putFirst(await index.matchTerms({ ...plan, leading: [whole] }, limit), matches).slice(0, limit);
  }
  return { matches, knownShare: terms.filter((term) => holders.get(term)).length / terms.length };
}

/** With scores that still fall from first to last. */
function putFirst(first: Match[], all: Match[]): Match[] {
  const keys = new Set(first.map(keyOf));
  const rest = all.filter((match) => !keys.has(keyOf(match)));
  return [...first.map((match) => ({ ...match, score: match.score + (rest[0]?.score ?? 0) })), ...rest];
}

const keyOf = ({ documentId, ordinal }: Match): string => `${documentId}/${ordinal}`;

export async function searchHybrid(
  index: TenantIndex,
  query: { text: string; space: string; vector: Float32Array; trust: number },
  limit: number,
): Promise<Match[]> {
  const depth = Math.max(limit, CANDIDATES);
  const [byWords, byMeaning] = await Promise.all([
    rankByWords(index, query.text, depth),
    index.matchVector(query.space, query.vector, depth),
  ]);
  return fuse(byWords, byMeaning, query.trust).slice(0, limit);
}

/** A passage with none of a query's rarer terms is seldom among its best, so the commonest only add to the score. */
export function planKeywords(holders: Map<string, number>, limit: number): KeywordPlan {
  const terms = Array.from(holders, ([term, count]) => ({ term, holders: count }))
    .filter((entry) => entry.holders > 0)
    .sort((one, other) => one.holders - other.holders || (one.term < other.term ? -1 : 1))
    .slice(0, MAX_SCORED_TERMS);
  const leading: string[] = [];
  let [atMost, atLeast] = [0, 0];
  for (const entry of terms) {
    if (atLeast >= limit && atMost + entry.holders > SCORED_PASSAGES) break;
    leading.push(entry.term);
    atMost += entry.holders;
    atLeast = entry.holders;
  }
  return { terms, leading };
}

/**
 * By scores, so that a clear lead on either side counts and a slight one does not. Ranks would give a list of guesses
 * as much say as a sure match.
 */
export function fuse(words: WordRanking, byMeaning: Match[], trust: number): Match[] {
  const fused = new Map<string, Match>();
  function add(match: Match, score: number): void {
    const key = keyOf(match);
    fused.set(key, { ...match, score: (fused.get(key)?.score ?? 0) + score });
  }
  const unit = words.matches.slice(0, KEPT).at(-1)?.score || 1;
  const byWords = words.matches.map((match) => ({ ...match, score: (words.knownShare * match.score) / unit }));
  for (const match of byWords) add(match, match.score);
  // Models differ in how near they put texts that have nothing in common, so the last candidate is the zero.
  const floor = byMeaning.at(-1)?.score ?? 0;
  for (const match of byMeaning) add(match, (trust * (match.score - floor)) / (1 - floor || 1));
  const all = [...fused.values()].sort((one, other) => other.score - one.score);
  return putFirst(byWords.slice(0, KEPT), all);
}
