// Whose turn it is among the calls of one reply. It follows from the open calls alone, so a takeover keeps the order.
import type { OpenCall } from "./state.ts";

export const finishes = ({ descriptor }: OpenCall): boolean => descriptor?.finishes === true;

/** `aside` is a call that neither reads files nor changes anything, such as a question or a web search. */
function kindOf({ descriptor }: OpenCall): "change" | "delegation" | "read" | "aside" {
  const { changes, overlaps, runsIn } = descriptor ?? {};
  if (changes) return overlaps ? "delegation" : "change";
  return runsIn === "sandbox" ? "read" : "aside";
}

/**
 * Of the calls that have no result yet, those that can start. A change runs alone: after all that stands before it,
 * and before all that follows. A child may change files, so reads and delegations wait for each other too, except
 * that delegations with no change between them always start together. A result is submitted last.
 */
export function readyCalls(calls: OpenCall[]): OpenCall[] {
  const lastResult = calls.findLast(finishes);
  const ready: OpenCall[] = [];
  let [isFirst, afterChange, afterDelegation, isReading] = [true, false, false, false];
  for (const call of calls) {
    let mustWait = call === lastResult && calls.length > 1;
    if (!finishes(call)) {
      const kind = kindOf(call);
      mustWait = afterChange || { change: !isFirst, delegation: isReading, read: afterDelegation, aside: false }[kind];
      isFirst = false;
      afterChange ||= kind === "change";
      afterDelegation ||= kind === "delegation";
      isReading ||= kind === "read" && !afterDelegation;
    }
    if (!mustWait && (call.phase === "new" || call.phase === "approved")) ready.push(call);
  }
  return ready;
}
