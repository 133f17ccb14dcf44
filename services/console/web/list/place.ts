// What the list showed at each step of the browser's history, so that Back finds it as it was left.
import { useLayoutEffect, useMemo } from "preact/hooks";
import { newRequestId } from "../api/http.ts";
import { onSessionChange } from "../api/session.ts";
import type { Listing } from "../state/listing.ts";

const KEPT_PLACES = 20;

export interface Place {
  id: string;
  listing?: Listing;
  scrollTop: number;
  /** The address of the link that had the focus. */
  focus?: string | null;
}

/** The history holds only their ids, since it outlasts a session. */
const places = new Map<string, Place>();
onSessionChange(() => places.clear());

export const scroller = (): HTMLElement => document.querySelector("main") ?? document.documentElement;

/** The place of the current step, which is a new one unless the person came back to it. */
export function usePlace(filterName: string): Place {
  const place = useMemo(
    (): Place => places.get(history.state?.place) ?? { id: newRequestId(), scrollTop: 0 },
    [filterName],
  );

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
      if (history.state?.place !== place.id) history.replaceState({ place: place.id }, "");
    }
    function note({ type, target }: Event): void {
      place.scrollTop = main.scrollTop;
      if (type !== "scroll") place.focus = (target as Element).closest("a")?.getAttribute("href");
      // A link to the address that is open already, as the top bar has, has wiped the step's state.
      if (type === "click") keep();
    }
    keep();
    const stop = new AbortController();
    for (const type of ["scroll", "focusin", "click"]) main.addEventListener(type, note, stop);
    return () => stop.abort();
  }, [place]);
  return place;
}
