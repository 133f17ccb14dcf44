// What the list showed at each step of the browser's history, so that Back or a reload finds it as it was left.
import { useLayoutEffect, useMemo } from "preact/hooks";
import { newRequestId } from "../api/http.ts";
import { onSessionChange } from "../api/session.ts";
import type { Listing } from "../state/listing.ts";

const KEPT_PLACES = 20;
const MAX_PAGES_AT_FIRST = 20;

export interface Place {
  id: string;
  listing?: Listing;
  scrollTop: number;
  /** How many to read at first. */
  pages: number;
  /** The address of the link that had the focus. */
  focus?: string | null;
}

/** The history holds no task, since it outlasts a session. */
const places = new Map<string, Place>();
onSessionChange(() => places.clear());

export const scroller = (): HTMLElement => document.querySelector("main") ?? document.documentElement;

/** The place of the current step, which is a new one unless the person came back to it. */
export function usePlace(filterName: string): Place {
  const place = useMemo((): Place => {
    const { place: id, scrollTop = 0, pages = 1 } = history.state ?? {};
    return places.get(id) ?? { id: newRequestId(), scrollTop, pages: Math.min(pages, MAX_PAGES_AT_FIRST) };
  }, [filterName]);

  useLayoutEffect(() => {
    const main = scroller();
    main.scrollTop = place.scrollTop;
    [...main.querySelectorAll<HTMLElement>("tbody a")]
      .find((link) => link.getAttribute("href") === place.focus)
      ?.focus({ preventScroll: true });

    function keep(): void {
      places.delete(place.id);
      places.set(place.id, place);
      for (const id of [...places.keys()].slice(0, -KEPT_PLACES)) places.delete(id);
      const { id, scrollTop, listing = place } = place;
      history.replaceState({ place: id, scrollTop, pages: listing.pages }, "");
    }
    function note({ type, target }: Event): void {
      place.scrollTop = main.scrollTop;
      if (!type.startsWith("scroll")) place.focus = (target as Element).closest("a")?.getAttribute("href");
      // A link to the address that is open already, as the top bar has, has wiped the step's state.
      if (type === "click" || type === "scrollend") keep();
    }
    keep();
    const stop = new AbortController();
    for (const type of ["scroll", "scrollend", "focusin", "click"]) main.addEventListener(type, note, stop);
    return () => stop.abort();
  }, [place, !place.listing]);
  return place;
}
