import { distance } from "fastest-levenshtein";

/** The name that was likely meant, if any is near. */
export function nearest(given: string, names: readonly string[]): string | undefined {
  const words = (name: string): string => name.slice(0, 100).toLowerCase().split(/[_-]/).sort().join("");
  const slips = (name: string): number =>
    Math.min(distance(given.slice(0, 100).toLowerCase(), name), distance(words(given), words(name)));
  const allowed = Math.min(3, Math.max(1, Math.floor(given.length / 2.5)));
  return names.filter((name) => slips(name) <= allowed).sort((one, other) => slips(one) - slips(other))[0];
}

/** What to say after "there is no such …". */
export function meantOrAll(given: string, names: readonly string[]): string {
  const meant = nearest(given, names);
  return meant ? `Did you mean ${meant}?` : `There are: ${names.join(", ")}`;
}
