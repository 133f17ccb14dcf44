// Full-text search (BM25) over the operations of all of a tenant's APIs.
import { headOf } from "@cuebus/system";
import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import type { Operation } from "./catalog.ts";
import { operationLine } from "./help.ts";

const FILLERS = new Set(
  (
    "a about all am an and any are as at be by can could did do does for from has have how i if in into is it its me " +
    "of on or our s so some that the their them there these this to want was we what when where which who will with you"
  ).split(" "),
);

/** People and APIs have several verbs for each of the things that can be done to a resource. */
const VERBS = new Map(
  [
    ["get", "fetch", "retrieve", "read", "show", "view", "see"],
    ["create", "add", "make", "new"],
    ["update", "edit", "change", "modify", "patch"],
    ["delete", "remove", "erase", "destroy"],
    ["search", "find", "look", "lookup"],
  ].flatMap((verbs) => verbs.map((verb) => [stemmer(verb), `#${verbs[0]}`] as const)),
);

const BOOST = { summary: 3, id: 2, path: 1, tags: 1, description: 1, api: 0.5, fields: 0.3 };
/** Later paragraphs are about scopes and tokens, and are alike for all operations. */
const SEARCHED_DESCRIPTION = 300;
/** These lie far above what real descriptions and queries have, and keep an index and a search in proportion. */
const MAX_FIELD_CHARS = 4_000;
const MAX_WORD_CHARS = 64;
const MAX_DISTINCT_WORDS = 200_000;
const MAX_QUERY_WORDS = 64;

interface Entry {
  api: string;
  id: string;
  deprecated: boolean;
  line: string;
}

export class OperationIndex {
  readonly #entries: Entry[] = [];
  readonly #terms = new Map<string, string | null>();
  readonly #index = new MiniSearch({
    idField: "position",
    fields: Object.keys(BOOST),
    tokenize: wordsOf,
    processTerm: (word) => {
      if (!this.#terms.has(word) && this.#terms.size < MAX_DISTINCT_WORDS) this.#terms.set(word, termOf(word));
      return this.#terms.get(word);
    },
  });

  add(api: string, operation: Operation): void {
    const { id, deprecated } = operation;
    this.#index.add(documentOf(api, operation, this.#entries.length));
    this.#entries.push({ api, id, deprecated, line: operationLine(api, operation) });
  }

  /** A line for each operation that is found, the best first. */
  search(query: string, { api, limit }: { api?: string; limit: number }): string[] {
    const results = this.#index.search(query, {
      tokenize: (text) => wordsOf(text).slice(0, MAX_QUERY_WORDS),
      boost: BOOST,
      processTerm: termOf,
      prefix: (term) => term.length >= 4,
      fuzzy: (term) => (term.length >= 6 ? 1 : false),
      boostDocument: (position: number) => {
        const entry = this.#entries[position];
        if (api !== undefined && entry?.api !== api) return 0;
        return entry?.deprecated ? 0.5 : 1;
      },
    });
    const found = results.flatMap(({ id }) => this.#entries[id] ?? []);
    const isNamed = ({ id }: Entry): boolean => id === query.trim();
    const ranked = [...found.filter(isNamed), ...found.filter((entry) => !isNamed(entry))];
    return ranked.slice(0, limit).map(({ line }) => line);
  }
}

function documentOf(api: string, operation: Operation, position: number): Record<string, string | number> {
  const { id, summary, description, tags, http, input } = operation;
  const own = input.fields ?? [];
  const inBody = own.find(([name]) => name === "body")?.[1].fields ?? [];
  return {
    position,
    api,
    id,
    summary,
    path: http?.path.replace(/{[^{}]*}/g, "") ?? "",
    tags: tags.join(" "),
    description: description.slice(0, SEARCHED_DESCRIPTION),
    fields: [...own, ...inBody].map(([name]) => name).join(" "),
  };
}

/** Splits camelCase too. Scripts that are written without spaces are taken character by character. */
function wordsOf(text: string): string[] {
  const spaced = headOf(text, MAX_FIELD_CHARS).replace(
    /(\p{Ll})(?=\p{Lu})|([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])/gu,
    "$1 $2 ",
  );
  return spaced.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

function termOf(word: string): string | null {
  if (FILLERS.has(word)) return null;
  // The stemmer makes "ad" of these.
  const stem = word === "adding" || word === "added" ? "add" : stemmer(headOf(word, MAX_WORD_CHARS));
  return VERBS.get(stem) ?? stem;
}
