/** The rows of a list. None is a control, so a key that is pressed once too often does nothing there. */
const ROW = "article, li, tr, .item";

/**
 * From now on, when what has the focus leaves the page, the focus goes to the row that takes its place, or else to what
 * held it. A browser would drop it to the top of the page.
 */
export function keepFocus(): void {
  let focused: HTMLElement | undefined;
  addEventListener("focusin", ({ target }) => {
    focused = target as HTMLElement;
  });
  addEventListener("focusout", ({ target }) =>
    // Only a moment later does it show whether the person left it, or it was taken from them.
    queueMicrotask(() => {
      const wasLeft = focused?.isConnected && !focused.matches(":disabled") && focused !== document.activeElement;
      if (focused === target && wasLeft) focused = undefined;
    }),
  );
  new MutationObserver((records) => {
    if (!focused || focused.isConnected || document.activeElement !== document.body) return;
    const heir = heirOf(focused, records);
    focused = undefined;
    if (heir && heir.tabIndex < 0) heir.tabIndex = -1;
    heir?.focus({ preventScroll: true });
  }).observe(document.body, { subtree: true, childList: true });
}

function heirOf(gone: Node, records: MutationRecord[]): HTMLElement | undefined {
  const removal = records.findLast(({ removedNodes }) => [...removedNodes].some((node) => node.contains(gone)));
  if (!removal) return undefined;
  const { nextSibling, previousSibling, target } = removal;
  if (!target.isConnected) return heirOf(target, records.slice(records.indexOf(removal) + 1));
  const isRow = (node: Node | null): boolean => node instanceof HTMLElement && node.isConnected && node.matches(ROW);
  return ([nextSibling, previousSibling].find(isRow) ?? target) as HTMLElement;
}
