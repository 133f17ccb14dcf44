// Reasoning that a server leaves in the text, between tags. It only ever opens a reply, so a tag further on, in a
// sentence or in code is part of the answer.
import type { Delta } from "./adapter.ts";

interface Tags {
  open: string;
  close: string;
  /** Some chat templates write the opening tag themselves, so that the reply has only the closing one. */
  inTemplate?: boolean;
  /** A person may ask for an answer that has such a part. */
  isCommonWord?: boolean;
}

const element = (name: string) => ({ open: `<${name}>`, close: `</${name}>` });

const TAGS: Tags[] = [
  ...["think", "seed:think", "mm:think"].map((name) => ({ ...element(name), inTemplate: true })),
  ...["thinking", "thought", "reasoning"].map((name) => ({ ...element(name), isCommonWord: true })),
  { open: "[THINK]", close: "[/THINK]" },
  { open: "◁think▷", close: "◁/think▷" },
  { open: "<|START_THINKING|>", close: "<|END_THINKING|>" },
  { open: "<|channel>thought", close: "<channel|>" },
  { open: "<|channel|>analysis<|message|>", close: "<|channel|>final<|message|>" },
];
const TEMPLATE_TAGS = TAGS.filter((tags) => tags.inTemplate);

/** What follows a tag that is being spoken of, which two characters tell. */
const SENTENCE_GOES_ON = /^( \p{Ll}|[,.;:)]|['"`](\s|$|[,.;:)]))/u;
const LOOK_AHEAD = 2;
/** Judging a closing tag reads all that came before it. A text with more of them is about them. */
const MOST_MENTIONS = 16;

export interface SplitOptions {
  /** What the prompt's authors wrote, which may ask for a part in tags. */
  instructions?: string[];
  /** What else the model has read. A closing tag that stands there may be quoted in the answer. */
  sources?: string[];
  /** The reply probably starts inside its reasoning, so nothing is passed on as text until that is known. */
  mayStartInside?: boolean;
}

interface Expected {
  tags: Tags[];
  templateTags: Tags[];
  mayStartInside: boolean;
}

/** The tags that mean reasoning in a reply to this prompt. It reads the whole prompt. */
export function expectedTags({ instructions = [], sources = [], mayStartInside = false }: SplitOptions): Expected {
  const isAskedFor = ({ open, isCommonWord }: Tags) => isCommonWord && instructions.some((text) => text.includes(open));
  const isQuotable = ({ close }: Tags) => [...instructions, ...sources].some((text) => text.includes(close));
  return {
    tags: TAGS.filter((tags) => !isAskedFor(tags)),
    templateTags: TEMPLATE_TAGS.filter((tags) => mayStartInside || !isQuotable(tags)),
    mayStartInside,
  };
}

/** Splits one reply's text, in the same way however it is cut into pieces. */
export class ReasoningSplitter {
  readonly #emit: (delta: Delta) => void;
  readonly #expected: Expected;
  #state: "start" | "inside" | "unsure" | "answer" = "start";
  /** Those whose closing tag would end the reasoning. */
  #candidates: Tags[] = [];
  #isSeparate = false;
  #mentions = 0;
  /** What may be the beginning of a tag. */
  #pending = "";
  /** What has been read since the last tag, and the part of that which has not been passed on. */
  #read = "";
  #held = "";
  #isHolding = false;
  #reasoningLength = 0;

  constructor(emit: (delta: Delta) => void, expected: Expected) {
    this.#emit = emit;
    this.#expected = expected;
  }

  /** The server sends reasoning in a field of its own, so it has dealt with whatever its template opened. */
  sawSeparateReasoning(): void {
    this.#isSeparate = true;
  }

  push(text: string): void {
    this.#pending += text;
    while (this.#advance(false));
  }

  /** How many characters at the start of the text are reasoning and its tags. */
  end(): number {
    while (this.#advance(true));
    if (this.#state === "inside") return this.#reasoningLength + this.#read.length;
    if (this.#state === "start") return this.#reasoningLength && this.#reasoningLength + this.#read.length;
    if (this.#held) this.#emit({ kind: "text", text: this.#held });
    return this.#reasoningLength;
  }

  #advance(isLast: boolean): boolean {
    if (!this.#pending) return false;
    if (this.#state === "start") return this.#begin(isLast);
    if (this.#state !== "answer") return this.#seekClose(isLast);
    this.#pass(this.#pending.length);
    return false;
  }

  #begin(isLast: boolean): boolean {
    this.#take(this.#pending.length - this.#pending.trimStart().length);
    const text = this.#pending;
    const isUndecided = ({ open }: Tags) =>
      text.length < open.length + LOOK_AHEAD && open.startsWith(text.slice(0, open.length));
    if (!text || (!isLast && TAGS.some(isUndecided))) return false;
    const tags = this.#expected.tags.find(({ open }) => text.startsWith(open));
    if (tags && !SENTENCE_GOES_ON.test(text.slice(tags.open.length, tags.open.length + LOOK_AHEAD))) {
      this.#drop(tags.open);
      [this.#state, this.#candidates] = ["inside", [tags]];
      return true;
    }
    const isFirst = this.#reasoningLength === 0;
    if (isFirst) this.#held = this.#read;
    else this.#drop("");
    const isData = /^[{[]/.test(text) && !tags;
    this.#state = isFirst && !isData ? "unsure" : "answer";
    this.#candidates = tags ? [tags] : this.#expected.templateTags;
    this.#isHolding = Boolean(tags || (this.#expected.mayStartInside && !this.#isSeparate));
    return true;
  }

  #seekClose(isLast: boolean): boolean {
    const text = this.#pending;
    const [found] = this.#candidates
      .map((tags) => ({ tags, at: text.indexOf(tags.close) }))
      .filter(({ at }) => at >= 0)
      .sort((a, b) => a.at - b.at);
    if (!found) {
      const begun = isLast ? [0] : this.#candidates.map(({ close }) => overlap(text, close));
      this.#pass(text.length - Math.max(0, ...begun));
      return false;
    }
    const { tags, at } = found;
    const after = text.slice(at + tags.close.length, at + tags.close.length + LOOK_AHEAD);
    this.#pass(at);
    if (after.length < LOOK_AHEAD && !isLast) return false;
    if (this.#isClosedBy(tags, after)) {
      if (this.#held) this.#emit({ kind: "reasoning", text: this.#held });
      this.#drop(tags.close);
      this.#state = "start";
      return true;
    }
    this.#pass(tags.close.length);
    if (++this.#mentions >= MOST_MENTIONS && this.#state === "unsure") this.#state = "answer";
    return true;
  }

  #isClosedBy({ open }: Tags, after: string): boolean {
    const before = this.#read;
    if (this.#state === "inside") return this.#mentions >= MOST_MENTIONS || !(before.endsWith("`") && after[0] === "`");
    if (SENTENCE_GOES_ON.test(after)) return false;
    if (before.trimStart().startsWith(open)) return true;
    if (this.#isSeparate) return !before.trim();
    const line = before.slice(before.lastIndexOf("\n") + 1);
    const isInCode = isOdd(before, /^ *(```|~~~)/gm) || isOdd(line, /`/g) || /^( {4}|\t|>)/.test(line);
    const isInSentence = /(['"(]|(^|[^.!?。]) )$/.test(line.slice(-2)) && line.trim() !== "";
    return !before.includes(open) && !isInCode && !isInSentence;
  }

  #take(length: number): string {
    const text = this.#pending.slice(0, length);
    this.#pending = this.#pending.slice(length);
    this.#read += text;
    return text;
  }

  #pass(length: number): void {
    this.#held += this.#take(length);
    if (!this.#held || (this.#state === "unsure" && this.#isHolding)) return;
    this.#emit({ kind: this.#state === "inside" ? "reasoning" : "text", text: this.#held });
    this.#held = "";
  }

  /** The tag, and all before it, is no part of the answer. */
  #drop(tag: string): void {
    this.#take(tag.length);
    this.#reasoningLength += this.#read.length;
    this.#read = this.#held = "";
  }
}

const isOdd = (text: string, pattern: RegExp) => (text.match(pattern)?.length ?? 0) % 2 === 1;

/** How much of the tag's beginning the text ends in. */
function overlap(text: string, tag: string): number {
  let length = Math.min(text.length, tag.length - 1);
  while (length > 0 && !text.endsWith(tag.slice(0, length))) length--;
  return length;
}

export const lacksOpeningTag = (inline: string) => !TAGS.some(({ open }) => inline.trimStart().startsWith(open));
