import { useEffect, useRef } from "preact/hooks";
import { stream } from "../api/http.ts";
import { inPlace, type Listing, listingOf, withPage } from "../state/listing.ts";
import { type Loaded, useFeed, useLive } from "../ui/hooks.ts";
import { scroller, usePlace } from "./place.ts";
import { type Filter, readPage, readTasks } from "./read.ts";

export interface LiveListing extends Loaded<Listing> {
  /** The value is still that of the filter before. */
  isStale: boolean;
  setPointed(isPointed: boolean): void;
  showOlder(): void;
  showNewer(): void;
}

/**
 * Rows change places only while nobody can be about to choose one. Otherwise a refresh reads the first page and the
 * rows near the window, and so costs the same however many are shown.
 */
export function useListing(filter: Filter): LiveListing {
  const place = usePlace([filter.state.id, filter.text].join());
  const person = useRef({ isPointing: false, wants: undefined as "older" | "newer" | undefined }).current;
  const lastShown = useRef<Listing>(undefined);

  const isPointing = (): boolean => person.isPointing && document.querySelector("tbody:hover") !== null;
  // Nothing tells that a finger is on its way.
  const isInUse = ({ rows, pages }: Listing): boolean =>
    rows.length > 0 && (isPointing() || pages > 1 || scroller().scrollTop > 0 || matchMedia("(hover: none)").matches);

  async function read(signal: AbortSignal): Promise<Listing> {
    const { listing } = place;
    const { wants } = person;
    if (wants === "older" && listing?.nextPageToken) {
      return withPage(listing, await readPage(filter, listing.nextPageToken, signal));
    }
    const top = await readPage(filter, "", signal);
    if (!listing) {
      let first = listingOf(top);
      while (first.pages < place.pages && first.nextPageToken) {
        first = withPage(first, await readPage(filter, first.nextPageToken, signal));
      }
      return first;
    }
    if (wants === "newer" || !isInUse(listing)) return listingOf(top);
    const onTop = new Set(top.rows.map(({ task }) => task.id));
    const asked = idsNearWindow().filter((id) => !onTop.has(id));
    return inPlace(listing, top, asked, await readTasks(asked, signal));
  }

  const loaded = useLive(async (signal) => {
    const { wants } = person;
    place.listing = await read(signal);
    if (person.wants === wants) person.wants = undefined;
    if (wants === "newer") scroller().scrollTop = 0;
    return place.listing;
  }, place.id);
  const { reload } = loaded;
  useFeed({
    open: (_, signal) => stream("TaskService", "watchEvents", { kinds: ["status_changed"] }, signal),
    cursorOf: () => undefined,
    onItems: reload,
  });
  useEffect(() => {
    const stop = new AbortController();
    scroller().addEventListener("scrollend", reload, stop);
    return () => stop.abort();
  }, [reload]);

  function ask(wants: "older" | "newer"): void {
    person.wants = wants;
    reload();
  }
  // So that the list does not blink at each letter of a search.
  lastShown.current = place.listing ?? (loaded.error ? undefined : lastShown.current);
  return {
    ...loaded,
    value: lastShown.current,
    isStale: !place.listing,
    setPointed(isPointed) {
      if (person.isPointing && !isPointed) reload();
      person.isPointing = isPointed;
    },
    showOlder: () => ask("older"),
    showNewer: () => ask("newer"),
  };
}

/** Of the rows in the window, and within its height of it. */
function idsNearWindow(): string[] {
  return [...document.querySelectorAll<HTMLElement>("tr[data-task]")].flatMap((row) => {
    const { top } = row.getBoundingClientRect();
    return top > -innerHeight && top < 2 * innerHeight ? (row.dataset.task ?? []) : [];
  });
}
