// Finds the operations that meet a need in plain words, among all of a tenant's APIs. The score is BM25 over an
// operation's fields, with synonyms. It rises with how much of the operation's own title the need accounts for, and
// where both want the same thing done: of a hundred operations that mention a resource, that picks the plain one.
import SearchableMap from "minisearch/SearchableMap";
import type { Operation, Shape } from "./catalog.ts";
import { operationLine } from "./help.ts";
import { type Action, actionOf, stemOf, synonymsOf, termsOf, wordsOf } from "./terms.ts";

const BOOST = { title: 2, id: 1, path: 0.7, tags: 0.5, description: 0.5, api: 0.3, inputs: 0.3, notes: 0.2 };
/** Later paragraphs are about scopes and tokens, and are alike for all operations. */
const SEARCHED_DESCRIPTION = 300;
const SEARCHED_NOTE = 80;
const TITLE_TERMS = 8;
const SATURATION = 1.2;
/** What a term counts for that is not the very one asked for. */
const LIKENESS = { synonym: 0.8, partOfPhrase: 0.6, nearSpelling: 0.6 };
/** Of a need's verb, which also decides the agreement, whatever word an API has for it. */
const VERB_WEIGHT = 0.4;
/** For an operation that does what is asked, and for one that reads where a write is asked or the other way round. */
const AGREEMENT = { same: 1.5, opposite: 0.55 };
const COST_OF_DEPTH = 0.05;
/** A search is weak if none of its first results has this share of the need's words, weighed by their rarity. */
const GOOD_MATCH = { among: 5, share: 0.51 };
const MAX_DISTINCT_WORDS = 200_000;
const MAX_QUERY_WORDS = 64;
const MAX_SPELLINGS = 20;

const QUESTION =
  /^(who|whose|what|which|when|where|why|is|are|was|were|did|does|has|have|how (many|much|long|often))\b/;
const PREAMBLE =
  /^(please )?((how )?(do|can|could|would|should) (i|we|you)|how to|(i|we) (want|need|d like|would like) to) /;
const METHODS: Record<string, Action> = { POST: "create", PUT: "update", PATCH: "update", DELETE: "delete" };

interface Entry {
  api: string;
  id: string;
  line: string;
  /** The terms of its title, without a verb that its action stands for. */
  title: string[];
  actions: Action[];
  writes: boolean;
  /** Less if it is deprecated, or lies deep below other resources. */
  prior: number;
}

/** A term of a need, and all that may stand for it. */
interface Sought {
  term: string;
  readings: string[];
}

/** The operations that have a term, and how much it weighs in each. */
interface Postings {
  positions: number[];
  weights: number[];
}

export interface Scope {
  api?: string;
  limit: number;
  allows?(operation: { api: string; id: string }): boolean;
}

export interface Found {
  /** One for each operation, the best first. */
  lines: string[];
  /** If the search is weak: the need's words that its first result lacks. */
  lacking?: string[];
}

export class OperationIndex {
  readonly #entries: Entry[] = [];
  readonly #stems = new Map<string, string>();
  readonly #postings = new Map<string, Postings>();
  /** By the first term of a title: how many more of its operations write than read. */
  readonly #leanings = new Map<string, number>();
  readonly #spellings = new SearchableMap<true>();

  add(api: string, operation: Operation): void {
    const read = (text: string): string[] => termsOf(wordsOf(text), (word) => this.#stem(word));
    const weights = new Map<string, number>();
    for (const [field, text] of Object.entries(fieldsOf(api, operation))) {
      const terms = read(text).flatMap((term) => [term, ...term.split("_")]);
      for (const term of new Set(terms)) weights.set(term, (weights.get(term) ?? 0) + BOOST[field as Field]);
    }
    for (const [term, weight] of weights) this.#post(term, weight / (weight + SATURATION));

    const { id, summary, http, writes, deprecated } = operation;
    const title = read(summary || id).slice(0, TITLE_TERMS);
    const said = actionOf(title[0]);
    const actions = [said, METHODS[http?.method ?? ""], writes ? undefined : "read"] as const;
    if (title[0]) this.#leanings.set(title[0], (this.#leanings.get(title[0]) ?? 0) + (writes ? 1 : -1));
    const depth = http?.path.split("/").length ?? 0;
    this.#entries.push({
      ...{ api, id, line: operationLine(api, operation) },
      title: said ? title.slice(1) : title,
      actions: actions.filter((action) => action !== undefined),
      // Some APIs read by POST, and an MCP tool need not say that it only reads.
      writes: writes && said !== "read" && said !== "search",
      prior: (deprecated ? 0.5 : 1) / (1 + COST_OF_DEPTH * (depth || 4)),
    });
  }

  search(query: string, { api, limit, allows }: Scope): Found {
    const { terms, action } = needOf(query);
    const [verb = ""] = terms;
    const isOwnVerb = [verb, ...synonymsOf(verb)].some((term) => (this.#leanings.get(term) ?? 0) > 0);
    const writes = action ? action !== "read" && action !== "search" : isOwnVerb || undefined;
    const scores = new Float64Array(this.#entries.length);
    const asked = new Map<string, number>();
    const sought: Sought[] = [];
    for (const [at, term] of terms.entries()) {
      const readings = this.#readingsOf(term);
      const weight = (at === 0 && actionOf(term)) || term === "who" ? VERB_WEIGHT : 1;
      this.#score(term, readings, weight, scores);
      // A number is a value for the call, and an API may have any word for the verb.
      if (weight === 1 && !/^\d+$/.test(term)) sought.push({ term, readings: [...readings.keys()] });
      for (const [reading, likeness] of readings) asked.set(reading, Math.max(likeness, asked.get(reading) ?? 0));
    }
    const found = this.#entries.flatMap((entry, position) => {
      const score = entry.id === query.trim() ? Number.MAX_VALUE : (scores[position] ?? 0);
      if (score === 0 || (api !== undefined && entry.api !== api) || allows?.(entry) === false) return [];
      const isSame = action && entry.actions.includes(action);
      const agreement = isSame ? AGREEMENT.same : writes === !entry.writes ? AGREEMENT.opposite : 1;
      return { entry, position, score: score * entry.prior * agreement * (1 + this.#coverage(entry, asked)) };
    });
    found.sort((a, b) => b.score - a.score);
    const lines = found.slice(0, limit).map(({ entry }) => entry.line);
    const lacks = found.slice(0, GOOD_MATCH.among).map(({ position }) => this.#lackedBy(position, sought));
    const worthOf = (some: Sought[]): number => some.reduce((sum, { term }) => sum + this.#rarity(term), 0);
    const isGood = (lacked: Sought[]): boolean => worthOf(lacked) <= (1 - GOOD_MATCH.share) * worthOf(sought);
    if (!lacks[0] || lacks.some(isGood)) return { lines };
    const stems = new Set(lacks[0].flatMap(({ term }) => [term, ...term.split("_")]));
    return {
      lines,
      lacking: [...new Set(wordsOf(query).slice(0, MAX_QUERY_WORDS))].filter((word) => stems.has(stemOf(word))),
    };
  }

  #lackedBy(position: number, sought: Sought[]): Sought[] {
    const has = (term: string) => this.#postings.get(term)?.positions.includes(position);
    return sought.filter(({ readings }) => !readings.some(has));
  }

  /** The terms that may stand for this one, each with its likeness. */
  #readingsOf(term: string): Map<string, number> {
    const readings = new Map<string, number>();
    const synonyms = synonymsOf(term);
    const mayBeMisspelt = term.length >= 5 && !this.#postings.has(term) && synonyms.length === 0;
    const longer = term.length >= 4 ? this.#spellings.atPrefix(term).keys() : [];
    const near = [...longer, ...(mayBeMisspelt ? this.#spellings.fuzzyGet(term, 1).keys() : [])];
    for (const spelling of near.slice(0, MAX_SPELLINGS)) readings.set(spelling, LIKENESS.nearSpelling);
    for (const part of term.split("_")) readings.set(part, LIKENESS.partOfPhrase);
    for (const synonym of synonyms) readings.set(synonym, LIKENESS.synonym);
    return readings.set(term, 1);
  }

  /** Adds to each operation's score that of the reading that suits it best. */
  #score(term: string, readings: Map<string, number>, weight: number, scores: Float64Array): void {
    const best = new Float64Array(scores.length);
    // A rare synonym of a common word must not outweigh the word.
    const most = this.#rarity(term);
    for (const [reading, likeness] of readings) {
      const { positions = [], weights = [] } = this.#postings.get(reading) ?? {};
      const worth = weight * likeness * Math.min(most, this.#rarity(reading));
      positions.forEach((position, at) => {
        best[position] = Math.max(best[position] ?? 0, worth * (weights[at] ?? 0));
      });
    }
    best.forEach((score, position) => {
      scores[position] = (scores[position] ?? 0) + score;
    });
  }

  /** The share of an operation's title that was asked for, from 0 to 1. */
  #coverage({ title }: Entry, asked: Map<string, number>): number {
    let [covered, whole] = [0, 0];
    for (const term of title) {
      const rarity = this.#rarity(term);
      covered += rarity * (asked.get(term) ?? 0);
      whole += rarity;
    }
    return whole && covered / whole;
  }

  #rarity(term: string): number {
    const count = this.#postings.get(term)?.positions.length ?? 0;
    return Math.log(1 + (this.#entries.length - count + 0.5) / (count + 0.5));
  }

  #stem(word: string): string {
    if (!this.#stems.has(word) && this.#stems.size < MAX_DISTINCT_WORDS) this.#stems.set(word, stemOf(word));
    return this.#stems.get(word) ?? "";
  }

  #post(term: string, weight: number): void {
    let postings = this.#postings.get(term);
    if (!postings) {
      postings = { positions: [], weights: [] };
      this.#postings.set(term, postings);
      this.#spellings.set(term, true);
    }
    postings.positions.push(this.#entries.length);
    postings.weights.push(weight);
  }
}

/** A question asks to read, and a need that begins with a verb asks for what that does. */
function needOf(query: string): { terms: string[]; action?: Action } {
  const text = wordsOf(query).slice(0, MAX_QUERY_WORDS).join(" ").replace(PREAMBLE, "");
  const terms = [...new Set(termsOf(text.split(" ")))].filter(Boolean);
  const action = QUESTION.test(text) ? "read" : actionOf(terms[0]);
  return { terms, action };
}

type Field = keyof typeof BOOST;

function fieldsOf(api: string, { id, summary, description, tags, http, input }: Operation): Record<Field, string> {
  const own = input.fields ?? [];
  const inBody = own.find(([name]) => name === "body")?.[1].fields ?? [];
  const choicesOf = ({ choices = [] }: Shape) => choices.filter((choice) => typeof choice === "string").slice(0, 20);
  return {
    title: summary,
    id,
    path: http?.path.replace(/{[^{}]*}/g, "") ?? "",
    tags: tags.join(" "),
    description: description.slice(0, SEARCHED_DESCRIPTION),
    api,
    notes: [...own, ...inBody].map(([, { description = "" }]) => description.slice(0, SEARCHED_NOTE)).join(" "),
    inputs: [...own, ...inBody].flatMap(([name, shape]) => [name, ...choicesOf(shape)]).join(" "),
  };
}
