// A conversation that comes with a task. Its latest turns stand in the prompt as if they had taken place here.
import type { ContextFile, Turn } from "@cuebus/protocol";
import { contextFile, contextPathOf } from "./context-files.ts";
import { endsWithin } from "./excerpt.ts";
import type { History, Message } from "./history.ts";
import { showMessage, showReply } from "./show.ts";
import { estimateText, shareOfLimit } from "./tokens.ts";
import { transcriptOf } from "./transcript.ts";

/** The share of the context limit that it may take, which leaves room for the task's words and the work. */
const SHARE = 0.5;
/** Of that room, for one turn. So a pasted log does not push out all that was said before it. */
const TURN_SHARE = 0.5;

export function partOf({ role, text }: Turn, afterStep: number): Message {
  return role === "agent"
    ? { kind: "message", source: "reply", text, afterStep, ...showReply(text) }
    : { kind: "message", source: "steer", text, afterStep, ...showMessage(text) };
}

export interface Fitted {
  /** Says where the turns are that were left out. */
  notice: string | undefined;
  turns: Turn[];
  files: ContextFile[];
}

/** `name` is for the file that takes all of it, if not all fits. */
export function fitConversation(history: History, name: string, all: Turn[]): Fitted {
  const room = shareOfLimit(history, SHARE);
  const path = contextPathOf(name);
  const tokensOf = (turn: Turn): number => partOf(turn, 0).estimate;
  if (all.reduce((sum, turn) => sum + tokensOf(turn), 0) <= room) return { notice: undefined, turns: all, files: [] };

  const turns: Turn[] = [];
  let left = room;
  for (const { role, text } of all.toReversed()) {
    const most = room * TURN_SHARE;
    const gap = `[… middle left out; all of it is in ${path} …]`;
    const turn = { role, text: estimateText(text) <= most ? text : endsWithin(text, most, gap) };
    left -= tokensOf(turn);
    if (left < 0) break;
    turns.push(turn);
  }
  const leftOut = all.length - turns.length;
  return {
    notice:
      leftOut > 0 ? `[The conversation's first ${leftOut} messages are left out. All of it is in ${path}]` : undefined,
    turns: turns.reverse(),
    files: [contextFile(name, transcriptOf(all.map((turn) => partOf(turn, 0))))],
  };
}
