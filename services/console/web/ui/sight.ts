// A click counts only on what has been seen. This keeps, for each button that decides something, since when it has
// been there to see, and since when it has stood still.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Time is counted in ticks, so that none passes while the page is too busy to be drawn. */
const TICK_MS = 100;
const TICKS_TO_SEE = 7;
const TICKS_AT_REST = 4;
const NEVER = Number.NEGATIVE_INFINITY;

interface Box {
  scroll: string;
  size: number;
}

/** A point in the window, and how the boxes around it stand. */
interface Place {
  point: string;
  boxes: Box[];
}

interface Watched {
  button: HTMLButtonElement;
  label: string | null;
  place: Place;
  shownAt: number;
  movedAt: number;
  onStill(isStill: boolean): void;
}

const watched = new Set<Watched>();
const changes = new MutationObserver(look);
let timer: ReturnType<typeof setInterval> | undefined;
let now = 0;
/** When the pointer and the key went down. What a press means is settled then, however late it is released. */
const down: { pointer: number; key?: number } = { pointer: NEVER };

addEventListener("pointerdown", () => Object.assign(down, { pointer: now }), true);
addEventListener("keydown", ({ repeat }) => Object.assign(down, { key: repeat ? NEVER : now }), true);
// The space bar clicks only after it has come up, and a screen reader clicks with no key at all.
addEventListener("keyup", () => setTimeout(() => delete down.key), true);
for (const type of ["visibilitychange", "resize", "input"]) addEventListener(type, look, true);
// A picture takes its room once it has loaded.
document.addEventListener("load", look, true);

/** `known` spares the buttons of a long list from measuring the same boxes again. */
function boxesOf(box: HTMLElement | null, known: Map<HTMLElement, Box[]>): Box[] {
  if (!box) return [];
  const boxes = known.get(box) ?? [
    ...boxesOf(box.parentElement, known),
    { scroll: `${box.scrollLeft} ${box.scrollTop}`, size: box.scrollHeight },
  ];
  known.set(box, boxes);
  return boxes;
}

function placeOf(button: HTMLElement, known: Map<HTMLElement, Box[]>): Place {
  const { x, y } = button.getBoundingClientRect();
  return { point: `${Math.round(x)} ${Math.round(y)}`, boxes: boxesOf(button.parentElement, known) };
}

/**
 * Whoever scrolls a box knows what moves. But a box also scrolls by itself, when what it holds changes in size. The
 * boxes around one that is scrolled do not count, since a busy task changes them all the time.
 */
function hasMoved(from: Place, to: Place): boolean {
  const scrolled = to.boxes.findLastIndex(({ scroll }, at) => scroll !== from.boxes[at]?.scroll);
  const isResized = to.boxes.some(({ size }, at) => at >= scrolled && size !== from.boxes[at]?.size);
  return from.point !== to.point && (scrolled < 0 || isResized);
}

function look(): void {
  const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
  const known = new Map<HTMLElement, Box[]>();
  for (const one of watched) {
    const { button, label, place } = one;
    const isInSight = !document.hidden && (dialog?.contains(button) ?? true) && button.offsetWidth > 0;
    if (isInSight) Object.assign(one, { label: button.textContent, place: placeOf(button, known) });
    if (!isInSight) one.shownAt = one.movedAt = Number.POSITIVE_INFINITY;
    else if (one.label !== label || one.shownAt > now) one.shownAt = one.movedAt = now;
    else if (hasMoved(place, one.place)) one.movedAt = now;
    one.onStill(now - one.movedAt >= TICKS_TO_SEE);
  }
}

/** A change of the document, and a click, each bring a look of their own. So a page at rest needs few. */
function tick(): void {
  now++;
  if (now % TICKS_AT_REST === 0 || [...watched].some(({ movedAt }) => now - movedAt === TICKS_TO_SEE)) look();
}

function watch(one: Watched): () => void {
  if (watched.size === 0) {
    const attributeFilter = ["class", "style", "open", "hidden"];
    changes.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter });
    timer = setInterval(tick, TICK_MS);
  }
  watched.add(one);
  return () => {
    watched.delete(one);
    if (watched.size > 0) return;
    changes.disconnect();
    clearInterval(timer);
  };
}

export const isRepeated = (click: MouseEvent): boolean =>
  click.detail > 1 || (click.detail === 0 && down.key === NEVER);

interface Sight {
  isStill: boolean;
  /** Whether a click, or without one a key that submits the form, was meant for this button. */
  wasSeen(click?: MouseEvent): boolean;
}

/** Watches a button for as long as it has a `meaning`, and afresh when that changes. */
export function useSight(ref: RefObject<HTMLButtonElement | null>, meaning: string | boolean): Sight {
  const [isStill, onStill] = useState(false);
  const current = useRef<Watched | undefined>(undefined);
  useLayoutEffect(() => {
    const button = ref.current;
    if (!button || !meaning) return;
    const place = { point: "", boxes: [] };
    const one = { button, label: button.textContent, place, shownAt: now, movedAt: now, onStill };
    const stop = new AbortController();
    // Whoever types in a form has seen it.
    button.form?.addEventListener("input", () => Object.assign(one, { shownAt: NEVER }), stop);
    const forget = watch(one);
    current.current = one;
    return () => {
      current.current = undefined;
      stop.abort();
      forget();
      onStill(false);
    };
  }, [meaning]);

  function wasSeen(click?: MouseEvent): boolean {
    look();
    const one = current.current;
    if (!one) return false;
    if (click?.detail) return down.pointer - one.movedAt >= TICKS_TO_SEE;
    // A key goes to what has the focus, wherever that has moved.
    return (down.key === undefined ? now - one.movedAt : down.key - one.shownAt) >= TICKS_TO_SEE;
  }
  return { isStill, wasSeen };
}
