import { once } from "node:events";
import type { MessageType } from "@cuebus/protocol/api";
import { Screen, type Style } from "./display/screen.ts";
import { oneLine, table, visible, visibleJson } from "./display/text.ts";

/** Results go to standard output and all else to standard error. Any text may be passed: none of it acts on a terminal. */
export class Output {
  readonly screen: Screen;
  readonly #stream: NodeJS.WriteStream;
  /** Whether messages are printed as JSON. */
  json = false;

  constructor(stdout: NodeJS.WriteStream, stderr: NodeJS.WriteStream) {
    this.screen = new Screen(stderr);
    this.#stream = stdout;
  }

  /** Whether a person types here, and sees both results and progress. */
  get isConversable(): boolean {
    return Boolean(this.#stream.isTTY && process.stdin.isTTY && process.stderr.isTTY);
  }

  result(text: string): void {
    this.screen.status("");
    this.screen.above(() => this.#stream.write(visible(text.endsWith("\n") ? text : `${text}\n`)));
  }

  note(text: string, style?: Style): void {
    this.screen.line(text, style);
  }

  /** One line of JSON. */
  data(value: unknown): void {
    this.result(visibleJson(JSON.stringify(value)));
  }

  message<Value>(type: MessageType<Value>, value: Value, text?: string): void {
    if (this.json) this.data(type.toJSON(value));
    else if (text !== undefined) this.result(text);
  }

  /** A table with these columns, or a line of JSON for each item. */
  list<Value>(
    type: MessageType<Value>,
    items: Value[],
    columns: Record<string, (item: Value) => string | number>,
    ifEmpty?: string,
  ): void {
    if (this.json) {
      for (const item of items) this.message(type, item);
    } else if (items.length > 0) {
      const rows = items.map((item) => Object.values(columns).map((cell) => oneLine(String(cell(item)))));
      this.result(table([Object.keys(columns), ...rows]));
    } else if (ifEmpty) {
      this.note(ifEmpty);
    }
  }

  /** A file's content: exact in a pipe or a file, and as harmless text on a terminal. */
  async bytes(parts: AsyncIterable<Uint8Array>): Promise<void> {
    const decoder = this.#stream.isTTY ? new TextDecoder() : undefined;
    for await (const part of parts) {
      this.#stream.write(decoder ? visible(decoder.decode(part, { stream: true })) : part);
      await this.drained();
    }
  }

  /** An endless stream awaits this, so that a slow reader holds the stream back and nothing piles up here. */
  async drained(): Promise<void> {
    if (this.#stream.writableNeedDrain) await once(this.#stream, "drain");
  }
}
