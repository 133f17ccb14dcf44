import { type Descriptor, functionIn } from "@cuebus/functions";
import { MAX_DEPTH } from "./delegation.ts";
import type { Situation } from "./moves.ts";
import { callableIn } from "./state.ts";

/** Of the functions that an agent may call, those that are not sure to be refused. No text advises any other. */
export function usableIn({ state, submission }: Pick<Situation, "state" | "submission">): string[] {
  const isDeepest = (state.started?.depth ?? 0) >= MAX_DEPTH;
  return callableIn(state).filter((name) => {
    const { delegates, question, approval } = functionIn(state.history.setup, name) ?? {};
    const needsPerson = question !== undefined || (approval !== undefined && submission.approve === "always");
    return !(delegates && isDeepest) && !(needsPerson && submission.unattended);
  });
}

/** Whether one of them has this trait. */
export function canDo(situation: Situation, trait: keyof Descriptor): boolean {
  return usableIn(situation).some((name) => functionIn(situation.state.history.setup, name)?.[trait]);
}
