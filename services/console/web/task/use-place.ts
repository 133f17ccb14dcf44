import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

const NEAR_PX = 4;
const ABOVE_TURN_PX = 14;
const ABOVE_ANSWER_PX = 48;

/**
 * Scrolls the page to where a turn is to be read, and keeps it there while turns load above it and work comes in below.
 * It lets go when the reader scrolls elsewhere or begins to use the thread, and holds again if they come back.
 * After Back from a link in an answer, the place is where they had read to.
 */
export function usePlace(thread: RefObject<HTMLElement | null>, taskId: string | undefined): void {
  useLayoutEffect(() => {
    const [element, page] = [thread.current, thread.current?.closest("main")];
    if (!element || !page) return;
    let left = 0;
    const readTo: number | undefined = history.state?.readTo;
    const intoTurn = (): number => -(element.querySelector(".turn.shown")?.getBoundingClientRect().top ?? 0);
    const place = (): number => (readTo === undefined ? placeIn(page) : page.scrollTop + readTo - intoTurn());
    const hold = (isHeld: boolean): void => void page.toggleAttribute("data-held", isHeld);
    function keep(): void {
      if (!page?.hasAttribute("data-held")) return;
      page.scrollTop = place();
      left = page.scrollTop;
    }
    function notice(): void {
      if (!page) return;
      const isAt = (top: number): boolean => Math.abs(page.scrollTop - top) <= NEAR_PX;
      hold(isAt(place()) || (page.hasAttribute("data-held") && isAt(left)));
    }
    function letGo({ target }: Event): void {
      hold(false);
      if ((target as Element).closest(".reply a[href^='#']")) history.replaceState({ readTo: intoTurn() }, "");
    }
    const stop = new AbortController();
    page.addEventListener("scroll", notice, stop);
    element.addEventListener("click", letGo, stop);
    const sizes = new ResizeObserver(keep);
    for (const box of [page, element, ...page.querySelectorAll(".dock")]) sizes.observe(box);
    hold(true);
    keep();
    return () => {
      stop.abort();
      sizes.disconnect();
      hold(false);
      page.scrollTop = 0;
    };
  }, [taskId]);
}

/** The start of the answer, with what was asked if that leaves it half the room. Until there is one, the latest work. */
function placeIn(page: HTMLElement): number {
  const box = (selector: string): DOMRect | undefined => page.querySelector(selector)?.getBoundingClientRect();
  const [turn, answer] = [box(".turn.shown"), box(".turn.shown .reply")];
  if (!turn) return page.scrollTop;
  const head = page.querySelector<HTMLElement>(".task-head");
  const frame = page.getBoundingClientRect();
  const top = frame.top + (head && getComputedStyle(head).position === "sticky" ? head.offsetHeight : 0);
  const bottom = frame.bottom - (box(".dock")?.height ?? 0);
  const toEnd = (box(".thread")?.bottom ?? 0) - bottom;
  const isHigh = (from: number): boolean => answer !== undefined && answer.top - from < (bottom - top) * 0.6;
  if (isHigh(top - page.scrollTop)) return 0;
  const by = answer
    ? (isHigh(turn.top) ? turn.top - ABOVE_TURN_PX : answer.top - ABOVE_ANSWER_PX) - top
    : turn.bottom - bottom;
  return Math.max(0, Math.min(page.scrollTop + Math.min(by, toEnd), page.scrollHeight - page.clientHeight));
}
