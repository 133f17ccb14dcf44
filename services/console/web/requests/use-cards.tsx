import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { pulse } from "../ui/pulse.ts";
import { RequestCard, type Waiting } from "./card.tsx";

const keyOf = ({ task, request }: Waiting): string => `${task.id} ${request.id} ${request.createTime}`;

/**
 * A card for each request. The cards keep their order, and a new one joins at the end. One that is answered here goes
 * at once, whatever a load under way still says. One that closed otherwise goes when it has nothing left to say.
 */
export function useCards(waiting: Waiting[]): { cards: VNode[]; answered: number } {
  const [, redraw] = useState({});
  const { shown, answered } = useRef({ shown: new Map<string, Waiting>(), answered: new Set<string>() }).current;
  const open = new Map(waiting.map((one) => [keyOf(one), one]));
  for (const [key, one] of open) if (!answered.has(key)) shown.set(key, one);
  // So that the count in the top bar agrees.
  useEffect(pulse, [[...open.keys()].join()]);

  function remove(key: string): void {
    shown.delete(key);
    redraw({});
  }
  const cards = [...shown].map(([key, one]) => (
    <RequestCard
      key={key}
      {...one}
      isOpen={open.has(key)}
      onAnswered={() => answered.add(key) && remove(key)}
      onSpent={() => remove(key)}
    />
  ));
  return { cards, answered: [...open.keys()].filter((key) => answered.has(key)).length };
}
