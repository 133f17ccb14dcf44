// Tells pasted text from keys, so that a line break within it sends nothing. No I/O.
import { plural } from "../display/figures.ts";

/** A terminal in bracketed paste mode puts these around a paste. */
const [START, END] = ["\x1b[200~", "\x1b[201~"];
const CONTROL_KEY = /[^\P{Cc}\t\r\n]/u;
/** The editor redraws a line whole, which it cannot do with one that is taller than the screen. */
const MAX_SHOWN_CHARS = 1_000;
const LABEL = /\[paste \d+: [\d,]+ lines?\]/g;

export class Pastes {
  readonly #isCommand: (line: string) => boolean;
  readonly #texts = new Map<string, string>();
  /** The start of a paste whose end has not come. */
  #unfinished = "";

  constructor(isCommand: (line: string) => boolean) {
    this.#isCommand = isCommand;
  }

  /** The keys for the line editor in input that came at once. A paste of several lines stands there as a label. */
  keysIn(burst: string): string {
    let rest = this.#unfinished + burst;
    let keys = "";
    for (let start = rest.indexOf(START); start >= 0; start = rest.indexOf(START)) {
      const end = rest.indexOf(END, start);
      keys += rest.slice(0, start);
      if (end < 0) {
        this.#unfinished = rest.slice(start);
        return keys;
      }
      keys += this.#label(rest.slice(start + START.length, end));
      rest = rest.slice(end + END.length);
    }
    this.#unfinished = "";
    if (!this.#isUnmarkedPaste(rest)) return keys + rest;
    const text = rest.replace(/[\r\n]+$/, "");
    return keys + this.#label(text) + (text === rest ? "" : "\r");
  }

  /** The line with each label's text in its place. */
  expand(line: string): string {
    return line.replace(LABEL, (label) => this.#texts.get(label) ?? label);
  }

  /** Not every terminal marks a paste, but nobody types several lines in an instant. */
  #isUnmarkedPaste(input: string): boolean {
    const lines = input.split(/[\r\n]+/).filter(Boolean);
    const isMuch = lines.length > 1 || input.length > MAX_SHOWN_CHARS;
    return isMuch && !CONTROL_KEY.test(input) && !lines.some(this.#isCommand);
  }

  #label(pasted: string): string {
    if (pasted.length <= MAX_SHOWN_CHARS && !/\p{Cc}/u.test(pasted)) return pasted;
    const text = pasted.replace(/\r\n?/g, "\n");
    const label = `[paste ${this.#texts.size + 1}: ${plural(text.trimEnd().split("\n").length, "line")}]`;
    this.#texts.set(label, text);
    return label;
  }
}
