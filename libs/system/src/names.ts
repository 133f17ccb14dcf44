// Other people's names and words, within a text for a model.
const PLAIN = /^[\p{L}\p{M}\p{N}_./:*@+~-]+$/u;
/** JSON leaves these as they are, though they break a line, turn it round or cannot be seen. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** On one line and between quotes, so that it cannot pass for part of the text around it. */
export function quoted(text: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(UNSEEN, (character) => character.split("").map(escaped).join(""));
}

/** Quoted unless it is plain. */
export const asName = (name: string): string => (PLAIN.test(name) ? name : quoted(name));

/** The first that fit in `chars`, and how many more there are of `count`. */
export function listSome(items: string[], chars: number, count = items.length): string {
  const listed: string[] = [];
  let room = chars;
  for (const item of items) {
    room -= item.length + 2;
    if (room < 0) break;
    listed.push(item);
  }
  const more = count - listed.length;
  if (more === 0) return listed.join(", ");
  return listed.length > 0 ? `${listed.join(", ")} and ${more} more` : `${more}, too long to name`;
}

/** No name is cut, since a model would take the rest for a name. */
export function nameSome(names: string[], chars: number, count = names.length): string {
  return listSome(names.slice(0, chars).map(asName), chars, count);
}
