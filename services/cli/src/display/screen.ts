import { styleText } from "node:util";
import { headOf } from "@cuebus/system";
import { oneLine, visible } from "./text.ts";

const CLEAR_LINE = "\r\x1b[K";
/** With wrapping off, a status of wide characters still takes one line, which is all that is cleared. */
const UNWRAPPED = (text: string): string => `\x1b[?7l${text}\x1b[?7h`;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;

export type Style = "dim" | "bold" | "red" | "green" | "yellow" | "cyan";

export interface Line {
  text: string;
  style?: Style | undefined;
}

/** A line that a person is typing, which stays below all else. */
export interface Footer {
  /** Leaves the cursor where its first row was. */
  erase(): void;
  /** With this status above it, if that is not empty. */
  draw(status: string): void;
}

/** Standard error: lines that stay and, on a terminal, a status below them. */
export class Screen {
  readonly #stream: NodeJS.WriteStream;
  readonly isLive: boolean;
  footer: Footer | undefined;
  #status = "";
  #ticker: NodeJS.Timeout | undefined;
  #frame = 0;
  #held: Line[] | undefined;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    this.isLive = Boolean(stream.isTTY) && process.env.TERM !== "dumb";
  }

  get width(): number {
    return (this.#stream.isTTY && this.#stream.columns) || 160;
  }

  line(text: string, style?: Style): void {
    if (this.#held) this.#held.push({ text, style });
    else this.print([{ text, style }]);
  }

  /** At once, even while other lines are held. */
  print(lines: Line[]): void {
    const styled = lines.map(({ text, style }) =>
      style ? styleText(style, visible(text), { stream: this.#stream }) : visible(text),
    );
    if (lines.length > 0) this.above(() => this.#stream.write(`${styled.join("\n")}\n`));
  }

  /** Makes way for whole lines, which may come from another stream of the same terminal. */
  above(write: () => void): void {
    if (this.footer) this.footer.erase();
    else if (this.#ticker) this.#stream.write(CLEAR_LINE);
    write();
    if (this.footer) this.#draw();
  }

  /** An empty one ends it. */
  status(text: string): void {
    this.#status = text;
    if (!this.isLive || this.#held) return;
    if (text) this.#ticker ??= setInterval(() => this.#draw(), FRAME_MS).unref();
    else this.#clear();
  }

  /** Keeps all else off the screen while a person answers. */
  async hold<T>(work: () => Promise<T>): Promise<T> {
    const held: Line[] = [];
    this.#clear();
    this.#held = held;
    try {
      return await work();
    } finally {
      this.#held = undefined;
      this.print(held);
      this.status(this.#status);
    }
  }

  #draw(): void {
    const text = headOf(`${SPINNER[this.#frame++ % SPINNER.length]} ${oneLine(this.#status)}`, this.width - 1);
    const status = this.#ticker ? styleText("dim", text, { stream: this.#stream }) : "";
    if (this.footer) this.footer.draw(status);
    else this.#stream.write(CLEAR_LINE + UNWRAPPED(status));
  }

  #clear(): void {
    if (!this.#ticker) return;
    clearInterval(this.#ticker);
    this.#ticker = undefined;
    if (this.footer) this.#draw();
    else this.#stream.write(CLEAR_LINE);
  }
}
