import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import type { ComponentChildren, VNode } from "preact";
import { useCallback, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Button } from "./button.tsx";

const AT_END_PX = 8;
const UPWARD_KEYS = ["ArrowUp", "PageUp", "Home", "Tab"];

interface Props {
  label: string;
  count: number;
  estimatePx: number;
  row(index: number): ComponentChildren;
  /** Starts at the end, and stays there as rows come, until the reader takes over. */
  follows?: boolean;
  /** When this ends, the rows that come go in front of those that were there, which stay where they are. */
  awaitsEarlier?: boolean | undefined;
}

const isAtEnd = (element: HTMLElement): boolean =>
  element.scrollHeight - element.clientHeight - element.scrollTop <= AT_END_PX;

/** Keeps only the rows in view on the page, however many there are and however tall. */
export function VirtualList({ label, count, estimatePx, row, follows = false, awaitsEarlier }: Props): VNode {
  const scroller = useRef<HTMLElement>(null);
  const [, redraw] = useState(0);
  const [isPinned, setPinned] = useState(follows);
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
  const front = useRef({ awaitsEarlier, rows: 0 }).current;
  const haveCome = front.awaitsEarlier && !awaitsEarlier;
  if (haveCome) front.rows = count - list.options.count;
  front.awaitsEarlier = awaitsEarlier;
  const getItemKey = useCallback((index: number) => index - front.rows, [front.rows]);
  list.setOptions({ ...list.options, count, getItemKey, anchorTo: haveCome ? "end" : "start" });
  list.shouldAdjustScrollPositionOnItemSizeChange = isPinned ? () => false : undefined;
  useLayoutEffect(() => list._didMount(), [list]);
  useLayoutEffect(() => {
    list._willUpdate();
    if (!isPinned || !scroller.current) return;
    scroller.current.scrollTop = scroller.current.scrollHeight;
    lastTop.current = scroller.current.scrollTop;
  });

  // The position also moves as rows are measured, so only the reader's own input says that they want to stay.
  const release = (): void => {
    if (scroller.current?.scrollTop) setPinned(false);
  };
  const listeners = follows && {
    onWheel: (event: WheelEvent) => event.deltaY < 0 && release(),
    onPointerDown: release,
    onKeyDown: ({ key }: KeyboardEvent) => (key === "End" ? setPinned(true) : UPWARD_KEYS.includes(key) && release()),
    onScroll({ currentTarget: element }: { currentTarget: HTMLElement }) {
      if (element.scrollTop > lastTop.current && isAtEnd(element)) setPinned(true);
      lastTop.current = element.scrollTop;
    },
  };

  const items = list.getVirtualItems();
  return (
    <div class="virtual">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
      <section ref={scroller} class="scroller" aria-label={label} tabIndex={0} {...listeners}>
        <div style={{ height: `${list.getTotalSize()}px` }}>
          <div style={{ transform: `translateY(${items[0]?.start ?? 0}px)` }}>
            {items.map(({ index, key }) => (
              <div key={key} data-index={index} ref={list.measureElement}>
                {row(index)}
              </div>
            ))}
          </div>
        </div>
      </section>
      {awaitsEarlier && !isPinned && items[0]?.index === 0 && <p class="earlier">Loading the earlier steps…</p>}
      {follows && !isPinned && <Button onClick={() => setPinned(true)}>Latest ↓</Button>}
    </div>
  );
}
