import { styleText } from "node:util";
import { headOf } from "@cuebus/system";
import { oneLine, visible } from "./text.ts";

const CLEAR_LINE = "\r\x1b[K";
/** With wrapping off, a status of wide characters still takes one line, which is all that is cleared. */
const UNWRAPPED = (text: string): string => `\x1b[?7l${text}\x1b[?7h`;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;

export type Style = "dim" | "bold" | "red" | "green" | "yellow" | "cyan";

/** Standard error: lines that stay and, on a terminal, a status below them. */
export class Screen {
  readonly #stream: NodeJS.WriteStream;
  readonly isLive: boolean;
  #status = "";
  #ticker: NodeJS.Timeout | undefined;
  #frame = 0;
  #held: string[] | undefined;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    this.isLive = Boolean(stream.isTTY) && process.env.TERM !== "dumb";
  }

  get width(): number {
    return (this.#stream.isTTY && this.#stream.columns) || 160;
  }

  line(text: string, style?: Style): void {
    const line = `${style ? styleText(style, visible(text), { stream: this.#stream }) : visible(text)}\n`;
    if (this.#held) this.#held.push(line);
    else this.#stream.write(this.#ticker ? CLEAR_LINE + line : line);
  }

  /** An empty one ends it. */
  status(text: string): void {
    this.#status = text;
    if (!this.isLive || this.#held) return;
    if (text) this.#ticker ??= setInterval(() => this.#draw(), FRAME_MS).unref();
    else this.#clear();
  }

  /** Keeps all else off the screen while a person types. */
  async hold<T>(work: () => Promise<T>): Promise<T> {
    const held: string[] = [];
    this.#clear();
    this.#held = held;
    try {
      return await work();
    } finally {
      this.#held = undefined;
      this.#stream.write(held.join(""));
      this.status(this.#status);
    }
  }

  #draw(): void {
    const text = headOf(`${SPINNER[this.#frame++ % SPINNER.length]} ${oneLine(this.#status)}`, this.width - 1);
    this.#stream.write(CLEAR_LINE + UNWRAPPED(styleText("dim", text, { stream: this.#stream })));
  }

  #clear(): void {
    if (this.#ticker) this.#stream.write(CLEAR_LINE);
    clearInterval(this.#ticker);
    this.#ticker = undefined;
  }
}
