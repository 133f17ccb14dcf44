// Finds secrets however they are usually written. Texts here are bytes that are read as Latin-1, in lower case.

/** Anything shorter is too likely to be an ordinary word, or to turn up in binary data by chance. */
export const MIN_SECRET_LENGTH = 8;
/** No spelling takes more for one byte of a secret. */
export const MAX_BYTES_PER_BYTE = 10;

/** JSON inside JSON inside a URL, and a secret that itself looks like an escape. */
const MAX_LAYERS = 4;

/** V8 looks for a text of up to this length in linear time. A longer one can take the product of both lengths. */
const MAX_QUICK_SEARCH = 250;

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
/** A URL's, JSON's and HTML's escapes, and the line breaks that base64 and hex are folded with. */
const ESCAPE =
  /%[\da-f]{2}|\\ud[89ab][\da-f]{2}\\u[\da-f]{4}|\\u[\da-f]{4}|\\[nr!-/:-@[-`{-~]|&(?:#\d{1,6}|#x[\da-f]{1,5}|amp|lt|gt|quot|apos);|[\r\n]/g;

export interface Spellings {
  plain: string;
  /** What to look for in each layer of a text. */
  all: string[];
}

export type Span = [start: number, end: number];

export function spellingsOf(secret: string): Spellings {
  const bytes = Buffer.from(secret);
  const plain = lower(bytes);
  const encoded = secret.length < MIN_SECRET_LENGTH ? [] : [bytes.toString("hex"), ...base64Of(bytes)];
  const spellings = [...layersOf(plain), ...layersOf(plain.replaceAll(" ", "+")), ...encoded];
  const shortest = Math.min(plain.length, MIN_SECRET_LENGTH);
  return { plain, all: [...new Set(spellings)].filter(({ length }) => length >= shortest) };
}

/**
 * Encoders differ on what they escape, so it is the data that is unescaped, for all secrets at once. Every layer is
 * searched, since the next may take a secret's edge and its neighbour for one escape.
 */
export function findSecrets(bytes: Buffer, secrets: Spellings[]): Span[] {
  if (secrets.length === 0) return [];
  return layersOf(lower(bytes)).reduceRight<Span[]>((deeper, text) => {
    const here = secrets.flatMap(({ all }) => all.flatMap((spelling) => spansOf(text, spelling)));
    return deeper.length > 0 ? [...spansBefore(deeper, text), ...here] : here;
  }, []);
}

/** The text, and then what is left of it each time that its escapes are undone. */
function layersOf(text: string): string[] {
  const layers = [text];
  for (let last = text; layers.length <= MAX_LAYERS; layers.push(last)) {
    const next = last.replace(ESCAPE, meaningOf);
    if (next.length === last.length) break;
    last = next;
  }
  return layers;
}

function lower(bytes: Buffer): string {
  return bytes.toString("latin1").toLowerCase();
}

function meaningOf(escaped: string): string {
  if (escaped.length === 1 || escaped === "\\n" || escaped === "\\r") return "";
  if (escaped.length === 2) return escaped.slice(1);
  if (escaped.startsWith("%")) return lower(Buffer.from(escaped.slice(-2), "hex")).replace(/[\r\n]/, "");
  if (escaped.startsWith("\\")) return lower(Buffer.from(JSON.parse(`"${escaped}"`)));
  const name = escaped.slice(1, -1);
  return ENTITIES[name] ?? lower(Buffer.from(String.fromCodePoint(Number(name.replace("#", "0")))));
}

function spansOf(text: string, wanted: string): Span[] {
  if (wanted.length > MAX_QUICK_SEARCH) return spansOfLong(text, wanted);
  const spans: Span[] = [];
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + wanted.length)) {
    spans.push([at, at + wanted.length]);
  }
  return spans;
}

/** The search of Knuth, Morris and Pratt, which never goes back in the text. */
function spansOfLong(text: string, wanted: string): Span[] {
  const first = text.indexOf(wanted.slice(0, MAX_QUICK_SEARCH));
  if (first < 0) return [];
  // For each start of `wanted`, the length of the longest shorter start that it ends in.
  const borders = new Uint32Array(wanted.length + 1);
  function extend(length: number, code: number): number {
    let matched = length;
    while (matched > 0 && wanted.charCodeAt(matched) !== code) matched = borders[matched] ?? 0;
    return wanted.charCodeAt(matched) === code ? matched + 1 : 0;
  }
  for (let at = 1; at < wanted.length; at++) borders[at + 1] = extend(borders[at] ?? 0, wanted.charCodeAt(at));
  const spans: Span[] = [];
  for (let [at, matched] = [first, 0]; at < text.length; at++) {
    matched = extend(matched % wanted.length, text.charCodeAt(at));
    if (matched === wanted.length) spans.push([at + 1 - matched, at + 1]);
  }
  return spans;
}

/** Where spans of a text's next layer came from in the text. Every escape is longer than its meaning. */
function spansBefore(spans: Span[], text: string): Span[] {
  const [starts, ends] = [new Uint32Array(text.length), new Uint32Array(text.length)];
  let [read, written] = [0, 0];
  const add = (count: number, end: number): void => {
    starts.fill(read, written, written + count);
    ends.fill(end, written, written + count);
    written += count;
    read = end;
  };
  for (const { index, 0: escaped } of text.matchAll(ESCAPE)) {
    while (read < index) add(1, read + 1);
    add(meaningOf(escaped).length, index + escaped.length);
  }
  while (read < text.length) add(1, read + 1);
  return spans.map(([start, end]) => [starts[start] ?? 0, ends[end - 1] ?? text.length]);
}

/** At each of the three offsets that it can have in a longer text, less the characters that its neighbours share. */
function base64Of(bytes: Buffer): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const shifted = Buffer.concat([Buffer.alloc(offset), bytes]);
    const own = [Math.ceil((offset * 4) / 3), Math.floor((shifted.length * 4) / 3)];
    return [shifted.toString("base64"), shifted.toString("base64url")].map((text) => text.slice(...own).toLowerCase());
  });
}
