import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Problem } from "../ui/parts.tsx";
import { TurnView } from "./turn.tsx";
import { usePlace } from "./use-place.ts";
import type { Thread } from "./use-thread.ts";

/** So many turns on either side of the one shown are read at once. The others are read as they come into view. */
const NEAR_TURNS = 5;

export function Conversation({ thread: { turns, listed, shown, tip } }: { thread: Thread }): VNode {
  const ref = useRef<HTMLElement>(null);
  usePlace(ref, shown.turn?.task.id);
  return (
    <section ref={ref} class="thread" aria-label="Conversation">
      <Problem error={listed.error} />
      {turns.map((turn) => (
        <TurnView
          key={turn.task.id}
          turn={listed.value ? turn : { ...turn, isAfterGap: false }}
          watched={[shown, tip].find((watched) => watched.turn === turn)}
          isShown={turn === shown.turn}
          isNear={Math.abs(turn.number - (shown.turn?.number ?? 0)) <= NEAR_TURNS}
          isAlone={turns.length === 1}
        />
      ))}
    </section>
  );
}
