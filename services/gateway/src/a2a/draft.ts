// The root agent's text as chunks of the answer, while it is written. Only its end shows whether a reply is the answer,
// and pieces can be missed. So the rule is: a client that applies each chunk has the true answer after the last.
import type { Artifact, TaskArtifactUpdateEvent } from "@a2a-js/sdk";
import { ANSWER_ID } from "../present/status.ts";
import { artifact } from "./artifacts.ts";
import { textPart } from "./parts.ts";

export type Chunk = Pick<TaskArtifactUpdateEvent, "artifact" | "append" | "lastChunk">;

function chunk(text: string, append: boolean, lastChunk = false): Chunk {
  return { artifact: artifact(ANSWER_ID, ANSWER_ID, [textPart(text)]), append, lastChunk };
}

export class Draft {
  #sent = "";
  /** One piece is held back, so that the last chunk is not empty, and a reply of one piece comes whole. */
  #held = "";
  #count = 0;

  /** Pieces are numbered from 1, those of reasoning too. After a gap, the rest waits for the whole reply. */
  add(number: number, piece: string): Chunk[] {
    if (number !== this.#count + 1) return [];
    this.#count = number;
    if (piece === "") return [];
    const due = this.#held;
    this.#held = piece;
    if (due === "") return [];
    const append = this.#sent !== "";
    this.#sent += due;
    return [chunk(due, append)];
  }

  /** The reply was not the answer, so the artifact is emptied. */
  withdraw(): Chunk[] {
    const hadBegun = this.#sent !== "";
    this.#clear();
    return hadBegun ? [chunk("", false)] : [];
  }

  finish(answer: Artifact): Chunk {
    const sent = this.#sent;
    this.#clear();
    const content = answer.parts.length === 1 ? answer.parts[0]?.content : undefined;
    const goesOn = sent !== "" && content?.$case === "text" && content.value.startsWith(sent);
    if (!goesOn) return { artifact: answer, append: false, lastChunk: true };
    return chunk(content.value.slice(sent.length), true, true);
  }

  #clear(): void {
    this.#sent = this.#held = "";
    this.#count = 0;
  }
}
