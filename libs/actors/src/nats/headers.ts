// The headers of a message that was read, looked up in their text. The client library takes each of them apart at
// once, which for a table's small rows costs more than to decrypt them.
import type { Msg } from "@nats-io/transport-node";

const FIRST_WORD = "NATS/1.0";

export interface Headers {
  /** Empty if there is none of this name. */
  get(name: string): string;
}

class HeaderText implements Headers {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  /** Such as "404 No Results". Empty for a stored message. */
  get status(): string {
    return this.#lineFrom(FIRST_WORD.length);
  }

  get(name: string): string {
    const start = `\r\n${name}:`;
    const at = this.#text.indexOf(start);
    return at < 0 ? "" : this.#lineFrom(at + start.length);
  }

  #lineFrom(at: number): string {
    return this.#text.slice(at, this.#text.indexOf("\r\n", at)).trim();
  }
}

export function headersOf(message: Msg): HeaderText | undefined {
  // The library has no public name for the bytes as they came: the headers, and then the data.
  const { _rdata: whole = message.data } = message as Msg & { _rdata?: Uint8Array };
  const length = whole.length - message.data.length;
  return length > 0 ? new HeaderText(Buffer.from(whole.buffer, whole.byteOffset, length).toString()) : undefined;
}
