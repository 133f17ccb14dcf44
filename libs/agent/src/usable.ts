import { type Descriptor, functionIn } from "@cuebus/functions";
import { agentsOpenTo } from "./agent-list.ts";
import { approvalOf } from "./bounds.ts";
import { MAX_DEPTH } from "./delegation.ts";
import type { Situation } from "./moves.ts";
import { callableIn } from "./state.ts";

/** Of the functions that an agent may call, those that are not sure to be refused. No text advises any other. */
export function usableIn(situation: Pick<Situation, "roster" | "state" | "submission">): string[] {
  const { state, submission } = situation;
  const { depth = 0, policy } = state.started ?? {};
  const isAlone = depth >= MAX_DEPTH || (policy?.agents !== undefined && agentsOpenTo(situation).length === 0);
  return callableIn(state).filter((name) => {
    const { delegates, question, approval } = functionIn(state.history.setup, name) ?? {};
    const needsPerson = question !== undefined || (approval !== undefined && approvalOf(situation) === "always");
    return !(delegates && isAlone) && !(needsPerson && submission.unattended);
  });
}

/** Whether one of them has this trait. */
export function canDo(situation: Situation, trait: keyof Descriptor): boolean {
  return usableIn(situation).some((name) => functionIn(situation.state.history.setup, name)?.[trait]);
}
