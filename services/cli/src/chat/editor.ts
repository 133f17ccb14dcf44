// The line that a person types in a conversation. Node's readline edits it; this keeps it below the progress.
import { clearScreenDown, createInterface, cursorTo, type Interface, type Key, moveCursor } from "node:readline";
import { PassThrough } from "node:stream";
import type { Footer, Screen } from "../display/screen.ts";
import { Pastes } from "./pastes.ts";

const PROMPT = "> ";
const BRACKETED_PASTE = { on: "\x1b[?2004h", off: "\x1b[?2004l" };
const HISTORY_LINES = 1_000;
/** A terminal hands over a long paste in pieces of 1 to 4 kB, one right after the other. */
const PIECE_CHARS = 256;
const NEXT_PIECE_MS = 30;

export interface Question {
  prompt: string;
}

export interface EditorOptions {
  isCommand(line: string): boolean;
  /** `question` is the one whose prompt the line was typed at. */
  onLine(text: string, question: Question | undefined): void;
  /** `hadText`: it has discarded what was being typed. */
  onCtrlC(hadText: boolean): void;
  onEnd(): void;
}

export class Editor implements Footer {
  readonly #screen: Screen;
  readonly #pastes: Pastes;
  readonly #keys = Object.assign(new PassThrough(), { setRawMode: (isRaw: boolean) => this.#setRawMode(isRaw) });
  readonly #reader: Interface;
  #question: Question | undefined;
  #shownQuestion: Question | undefined;
  #status = "";
  #isErased = false;
  #burst = "";
  #burstTimer: NodeJS.Timeout | undefined;

  constructor(screen: Screen, { isCommand, onLine, onCtrlC, onEnd }: EditorOptions) {
    this.#screen = screen;
    this.#pastes = new Pastes(isCommand);
    const reader = createInterface({
      input: this.#keys,
      output: process.stderr,
      terminal: true,
      historySize: HISTORY_LINES,
    });
    this.#reader = reader;
    // The line stays on the screen, and the status above it must not.
    this.#keys.prependListener("keypress", (_text, { name }: Key) => {
      if (this.#status && (name === "return" || name === "enter")) this.draw("");
    });
    reader.on("line", (line) => {
      onLine(this.#pastes.expand(line), this.#shownQuestion);
      this.draw("");
    });
    reader.on("SIGINT", () => {
      const hadText = reader.line !== "";
      for (const name of ["e", "u"]) reader.write("", { ctrl: true, name });
      onCtrlC(hadText);
    });
    reader.on("SIGCONT", () => this.draw(this.#status));
    reader.on("close", () => {
      this.erase();
      screen.footer = undefined;
      process.stdin.off("data", this.#hear).pause();
      onEnd();
    });
    // A terminal that is gone fails every read, and every change of its mode.
    process.stdin.on("error", () => {});
    process.stdin.setEncoding("utf8").on("data", this.#hear);
    screen.footer = this;
    this.draw("");
  }

  /** A line that is half typed stays what it was begun as, so that no message turns into an approval. */
  ask(question: Question | undefined): void {
    this.#question = question;
    this.draw(this.#status);
  }

  erase(): void {
    if (this.#isErased) return;
    this.#isErased = true;
    if (!this.#screen.isLive) return void process.stderr.write("\r");
    moveCursor(process.stderr, 0, -this.#reader.getCursorPos().rows);
    cursorTo(process.stderr, 0);
    clearScreenDown(process.stderr);
  }

  draw(status: string): void {
    if (this.#screen.footer !== this) return;
    const reader = this.#reader;
    process.stderr.cork();
    if (!this.#screen.isLive) process.stderr.write("\r");
    // Readline first goes up to where it believes its first row to be.
    else if (this.#isErased) process.stderr.write("\n".repeat(reader.getCursorPos().rows));
    this.#isErased = false;
    this.#status = status;
    if (reader.line === "") this.#shownQuestion = this.#question;
    reader.setPrompt((status && `${status}\n`) + (this.#shownQuestion?.prompt ?? PROMPT));
    reader.prompt(true);
    if (!this.#screen.isLive) process.stderr.write(reader.line);
    process.stderr.uncork();
  }

  close(): void {
    this.#reader.close();
  }

  readonly #hear = (piece: string): void => {
    clearTimeout(this.#burstTimer);
    this.#burst += piece;
    if (piece.length < PIECE_CHARS) this.#passOn();
    else this.#burstTimer = setTimeout(() => this.#passOn(), NEXT_PIECE_MS);
  };

  #passOn(): void {
    const keys = this.#pastes.keysIn(this.#burst);
    this.#burst = "";
    // Of keys that come together, readline does not count the rows that they fill.
    for (const key of keys) this.#keys.write(key);
    if (this.#reader.line === "" && this.#shownQuestion !== this.#question) this.draw(this.#status);
  }

  /** Readline calls this as it opens and closes, and around Ctrl-Z. */
  #setRawMode(isRaw: boolean): void {
    process.stdin.setRawMode(isRaw);
    if (this.#screen.isLive) process.stderr.write(isRaw ? BRACKETED_PASTE.on : BRACKETED_PASTE.off);
  }
}
