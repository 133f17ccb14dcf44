import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Button } from "./parts.tsx";

const AT_END_PX = 40;

interface Props {
  label: string;
  count: number;
  estimatePx: number;
  row(index: number): ComponentChildren;
  /** Starts at the end, and stays there as rows come, until the reader scrolls away. */
  follows?: boolean;
  class?: string;
}

/** Keeps only the rows in view on the page, however many there are and however tall. */
export function VirtualList({ label, count, estimatePx, row, follows, class: className = "" }: Props): VNode {
  const scroller = useRef<HTMLElement>(null);
  const [, redraw] = useState(0);
  const [isPinned, setPinned] = useState(follows === true);
  const lastTop = useRef(0);
  const list = useMemo(
    () =>
      new Virtualizer<HTMLElement, HTMLElement>({
        count: 0,
        overscan: 8,
        estimateSize: () => estimatePx,
        getScrollElement: () => scroller.current,
        scrollToFn: elementScroll,
        observeElementRect,
        observeElementOffset,
        onChange: () => redraw((turn) => turn + 1),
      }),
    [estimatePx],
  );
  list.setOptions({ ...list.options, count });
  useLayoutEffect(() => list._didMount(), [list]);
  useLayoutEffect(() => {
    list._willUpdate();
    const element = scroller.current;
    if (!element || !isPinned || isScrolledAway(element)) return;
    element.scrollTop = element.scrollHeight;
    lastTop.current = element.scrollTop;
  });

  const distanceToEnd = (element: HTMLElement): number =>
    element.scrollHeight - element.clientHeight - element.scrollTop;
  const isScrolledAway = (element: HTMLElement): boolean =>
    element.scrollTop < lastTop.current - 1 && distanceToEnd(element) > AT_END_PX;

  function onScroll({ currentTarget: element }: { currentTarget: HTMLElement }): void {
    if (isScrolledAway(element)) setPinned(false);
    else if (follows && distanceToEnd(element) <= AT_END_PX) setPinned(true);
    lastTop.current = element.scrollTop;
  }

  const items = list.getVirtualItems();
  return (
    <div class={`virtual ${className}`}>
      <section
        ref={scroller}
        class="scroller"
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
        tabIndex={0}
        onScroll={onScroll}
        onClick={(event) => event.target instanceof HTMLButtonElement && setPinned(false)}
        onKeyDown={(event) => event.key === "End" && setPinned(follows === true)}
      >
        <div style={{ height: `${list.getTotalSize()}px` }}>
          <div style={{ transform: `translateY(${items[0]?.start ?? 0}px)` }}>
            {items.map(({ index }) => (
              <div key={index} data-index={index} ref={list.measureElement}>
                {row(index)}
              </div>
            ))}
          </div>
        </div>
      </section>
      {follows && !isPinned && <Button onClick={() => setPinned(true)}>Latest ↓</Button>}
    </div>
  );
}
