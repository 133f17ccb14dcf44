// Whether the embedding model understands a query. One that lacks the query's language sees little but its script, and
// puts it close to any nonsense in the same letters. Its nearest passages are then noise.

const UNRELATED = "Seven green ladders were sold before noon.";
/** How much nearer than an unrelated text the nonsense may be: with full trust, and with none. */
const [TRUSTED, DISTRUSTED] = [0.15, 0.4];
/** And how much nearer the query itself must be, when only its punctuation differs. */
const STEADY = 0.6;

/** What to embed for a query: itself, nonsense in its script, a text that has nothing to do with it, and its twin. */
export function withControls(query: string): string[] {
  const nonsense = query.replace(/\p{L}/gu, (letter) => {
    const next = String.fromCodePoint((letter.codePointAt(0) ?? 0) + 1);
    return /\p{L}/u.test(next) ? next : letter;
  });
  return [query, nonsense, UNRELATED, `${query} ?`];
}

/** From 0 to 1, given the vectors of `withControls`. */
export function trustOf([query, nonsense, unrelated, twin]: Float32Array[]): number {
  const nearness = (other: Float32Array | undefined): number =>
    query?.reduce((sum, value, at) => sum + value * (other?.[at] ?? 0), 0) ?? 0;
  const room = 1 - nearness(unrelated);
  // A model that knows none of the letters may give them all one vector.
  if (room < 1e-3) return 0;
  const likeness = (other: Float32Array | undefined): number => (nearness(other) - nearness(unrelated)) / room;
  if (likeness(twin) < STEADY) return 0;
  return Math.min(1, Math.max(0, (DISTRUSTED - likeness(nonsense)) / (DISTRUSTED - TRUSTED)));
}
