// A PDF places pieces of text. This joins them as far as a line runs with no wide gap.
import { raised } from "../blocks.ts";

export interface Item {
  str: string;
  transform: number[];
  width: number;
  height: number;
  dir: string;
  fontName: string;
}

/** Measured along and across its own line, so that a page that is turned reads as any other. `base` grows downwards. */
export interface Fragment {
  text: string;
  left: number;
  right: number;
  base: number;
  size: number;
  font: string;
}

/** In units of the font's size, as all distances here. */
const CELL_GAP = 0.9;
const WORD_GAP = 0.15;
const LIST_MARK = /^(?:[^\p{L}\p{N}]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,5})[.)]|\[\d+\])$/iu;
/** TeX sets an accent as a sign of its own, before its letter. */
const LOOSE_ACCENT = /([¨´ˆ˜ˇ˘˚¸])([A-Za-zı])/g;
const COMBINING: Record<string, string> = { ˆ: "\u0302", ˇ: "\u030c" };
/** A letter of Hebrew, Arabic or a script like them. */
export const RIGHT_TO_LEFT = /[[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]&&[\p{L}\p{M}]]/v;
/** What a font with no map to Unicode gives. */
const NO_TEXT = /[\p{Cc}\p{Co}]/gu;

export function fragmentsOf(items: Item[]): Fragment[] {
  const fragments: Fragment[] = [];
  let isSpaced = false;
  for (const item of items) {
    const next = fragmentOf(item);
    if (!next.text.trim()) {
      isSpaced ||= item.str !== "";
      continue;
    }
    const last = fragments.at(-1);
    if (!last || !extend(last, next, isSpaced)) fragments.push(next);
    isSpaced = false;
  }
  return fragments.map((fragment) => ({ ...fragment, text: withAccents(fragment.text.trim()) }));
}

function fragmentOf({ str, transform, width, height, dir, fontName: font }: Item): Fragment {
  const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = transform;
  const text = str.replace(NO_TEXT, "");
  const size = Math.hypot(c, d) || 1;
  if (dir === "ttb") return { text, left: -y, right: height - y, base: -x, size, font };
  const angle = Math.atan2(b, a);
  const left = x * Math.cos(angle) + y * Math.sin(angle);
  return { text, left, right: left + width, base: x * Math.sin(angle) - y * Math.cos(angle), size, font };
}

const firstLetterOf = (text: string): string => /\p{L}/u.exec(text)?.[0] ?? "";

/** Adds `next` to `last` if it goes on with it. */
function extend(last: Fragment, next: Fragment, isSpaced: boolean): boolean {
  const size = Math.max(last.size, next.size);
  const gap = Math.max(next.left - last.right, last.left - next.right) / size;
  const rise = (last.base - next.base) / size;
  const isMark = last.text.length < 8 && LIST_MARK.test(last.text.trim());
  if (Math.abs(rise) > 0.6 || gap > (isMark ? 3 : CELL_GAP)) return false;
  // Bold is sometimes faked by drawing a text twice.
  if (next.text === last.text && Math.abs(next.left - last.left) < 0.1 * size) return true;
  const isSmaller = next.size < 0.9 * last.size;
  const followsMark = rise < -0.2 && last.size < 0.9 * next.size;
  const space = isSpaced || followsMark || gap > WORD_GAP ? " " : "";
  const text = isSmaller && rise > 0.2 ? raised(next.text) : next.text;
  // Browsers draw from the left even what is read from the right.
  const isEarlier =
    next.left > last.right - size / 4 &&
    RIGHT_TO_LEFT.test(firstLetterOf(last.text)) &&
    RIGHT_TO_LEFT.test(firstLetterOf(text + last.text));
  last.text = isEarlier ? text + space + last.text : last.text + space + text;
  last.left = Math.min(last.left, next.left);
  last.right = Math.max(last.right, next.right);
  if (next.size > last.size) Object.assign(last, { base: next.base, size: next.size });
  return true;
}

function withAccents(text: string): string {
  return text.replace(LOOSE_ACCENT, (whole, accent: string, letter: string) => {
    const joined = (letter.replace("ı", "i") + (COMBINING[accent] ?? accent.normalize("NFKD").trim())).normalize();
    // An acute before "s" or "m" is more often a mistyped apostrophe.
    return joined.length === 1 && !/^´[sm]/.test(whole) ? joined : whole;
  });
}
