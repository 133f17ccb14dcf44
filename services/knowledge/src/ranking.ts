// How passages are ranked, on any index.
import type { KeywordPlan, Match, TenantIndex } from "./indexes/search-index.ts";
import { termsOfQuery } from "./terms.ts";

const MAX_LOOKED_UP_TERMS = 200;
const MAX_SCORED_TERMS = 32;
/** About how many passages a search scores, however large the collection. */
const SCORED_PASSAGES = 10_000;
/** Of each kind, before the two are fused. */
const CANDIDATES = 50;
/** The usual constant of reciprocal rank fusion. */
const RANK_OFFSET = 60;

export async function searchByKeyword(index: TenantIndex, query: string, limit: number): Promise<Match[]> {
  const holders = await index.countHolders(termsOfQuery(query).slice(0, MAX_LOOKED_UP_TERMS));
  const plan = planKeywords(holders, limit);
  return plan.terms.length === 0 ? [] : index.matchTerms(plan, limit);
}

export async function searchHybrid(
  index: TenantIndex,
  query: { text: string; space: string; vector: Float32Array },
  limit: number,
): Promise<Match[]> {
  const depth = Math.max(limit, CANDIDATES);
  const rankings = await Promise.all([
    searchByKeyword(index, query.text, depth),
    index.matchVector(query.space, query.vector, depth),
  ]);
  return fuse(rankings).slice(0, limit);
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

/** By ranks, because BM25 and cosines have no common scale. */
export function fuse(rankings: Match[][]): Match[] {
  const fused = new Map<string, Match>();
  for (const ranking of rankings) {
    for (const [rank, match] of ranking.entries()) {
      const key = `${match.documentId}/${match.ordinal}`;
      fused.set(key, { ...match, score: (fused.get(key)?.score ?? 0) + 1 / (RANK_OFFSET + rank + 1) });
    }
  }
  return [...fused.values()].sort((one, other) => other.score - one.score);
}
