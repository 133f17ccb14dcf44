import { fitConversation } from "@cuebus/context";
import { journal, type Move, notice, type Situation, together } from "./moves.ts";
import { tell } from "./receive.ts";

/** Gives the root agent its task, after the conversation that came with it. */
export function tellSubmission(situation: Situation): Move {
  const { task, submission, state } = situation;
  if (!submission.history) return tell(situation, "task", submission.text);
  const fitted = fitConversation(state.history, `conversation-${task.task.slice(-6)}.txt`, submission.history);
  return together(
    fitted.notice ? notice(fitted.notice) : journal(),
    journal({ type: "brought", turns: fitted.turns }),
    tell(situation, "task", submission.text, fitted.files),
  );
}
