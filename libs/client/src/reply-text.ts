import { type Delta, type Event, type MessageAdded, Role } from "./api.ts";

const ROOT_AGENT = "root";
const BETWEEN = "\n\n";

/**
 * Turns what a watcher sees into the root agent's words, as they are written. Pieces can be missed and events cannot,
 * so each message's event supplies whatever of it has not been shown.
 */
export class ReplyText {
  /** Of the reply under way, which may take several model calls. */
  #shown = "";
  /** Of the model call under way. */
  #pieces = 0;
  #chars = 0;
  #last = "";
  #hasBegun = false;

  /** A message whose whole text must be given to `close`. */
  static messageIn({ agent, kind }: Event): MessageAdded | undefined {
    const added = kind?.$case === "messageAdded" ? kind.value : undefined;
    return agent?.id === ROOT_AGENT && added?.message?.role === Role.ROLE_AGENT ? added : undefined;
  }

  note({ agent, kind }: Event): void {
    if (agent?.id !== ROOT_AGENT || kind?.$case !== "modelCallStarted") return;
    this.#pieces = 0;
    this.#chars = 0;
  }

  add({ agentId, number, content }: Delta): string {
    if (agentId !== ROOT_AGENT || number !== this.#pieces + 1) return "";
    this.#pieces++;
    if (content?.$case !== "text") return "";
    // A call that is made again shows nothing while it repeats what the broken one wrote.
    const [at, piece] = [this.#chars, content.value];
    this.#chars += piece.length;
    const repeated = at < this.#shown.length ? this.#shown.slice(at, this.#chars) : "";
    if (piece.startsWith(repeated)) return this.#show(piece.slice(repeated.length));
    const afresh = this.#shown.slice(0, at) + piece;
    this.#shown = "";
    return this.#show(afresh);
  }

  close(whole: string): string {
    // What has been shown cannot be taken back, so a message that differs from its pieces is given afresh.
    const isShown = this.#shown.trim() === whole.trim();
    if (!whole.startsWith(this.#shown)) this.#shown = "";
    const rest = isShown ? "" : this.#show(whole.slice(this.#shown.length));
    this.#shown = "";
    this.#last = whole;
    return rest;
  }

  /** An answer that was submitted, or that came from another program, was in no message. */
  end(answer: string): string {
    this.#shown = "";
    return answer === this.#last ? "" : this.#show(answer);
  }

  #show(text: string): string {
    if (text === "") return "";
    const gap = this.#hasBegun && this.#shown === "" ? BETWEEN : "";
    this.#hasBegun = true;
    this.#shown += text;
    return gap + text;
  }
}
