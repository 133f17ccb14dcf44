// An agent that has been denied the shell stores its files for `../context` itself, and notes them in its own journal.
// The sandbox's actor is told, for whoever else may read them, but is not waited for: none need be running.
import { type OwnFile, SandboxMessage } from "@cuebus/protocol";
import { toSandbox } from "@cuebus/task";
import { ContentWriter } from "@cuebus/workspace";
import { journal, type Move, type Situation, together } from "../moves.ts";
import type { Runtime } from "../runtime.ts";
import { isDeniedShell } from "./denied.ts";

/** Their bytes must be stored already. Other folds count the two entries against each other. */
export function noteOwnFiles({ self }: Situation, keepId: string, files: OwnFile[]): Move {
  if (files.length === 0) return journal();
  return {
    entries: [
      { type: "keeping", keepId },
      { type: "kept", keepId, files },
    ],
    send: [toSandbox(`stored:${self.id}:${keepId}`, { type: "stored", files })],
  };
}

/** The same move, with the work of its `keep` letter done. */
export async function withOwnFiles({ bus }: Runtime, situation: Situation, move: Move): Promise<Move> {
  const letter = move.send.find(({ id }) => id.startsWith("keep:"));
  const body = letter && isDeniedShell(situation.state.started) ? SandboxMessage.parse(letter.body) : undefined;
  if (body?.type !== "keep") return move;
  const writer = new ContentWriter(bus.blobs(situation.task));
  const files: OwnFile[] = [];
  for (const { name, text, encoding } of body.files)
    files.push({ name, ...(await writer.add([Buffer.from(text, encoding)])) });
  await writer.flush();
  const rest = {
    entries: move.entries.filter(({ type }) => type !== "keeping"),
    send: move.send.filter((other) => other !== letter),
  };
  return together(rest, noteOwnFiles(situation, body.keepId, files));
}
