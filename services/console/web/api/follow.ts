import { mayPass } from "./errors.ts";
import { backoffMs, pause } from "./pause.ts";

export type Link = "connecting" | "live" | "reconnecting" | "ended";

export interface Feed<Item> {
  open(afterCursor: string, signal: AbortSignal): AsyncIterable<Item[]>;
  cursorOf(item: Item): string | undefined;
  onItems(items: Item[]): void;
  onLink(link: Link): void;
}

/**
 * Delivers each item once and in order, resuming by cursor after any outage. `from` holds the cursor, so that a later
 * call goes on where this one was aborted.
 */
export async function follow<Item>(feed: Feed<Item>, from: { cursor: string }, signal: AbortSignal): Promise<void> {
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      for await (const items of feed.open(from.cursor, signal)) {
        if (signal.aborted) return;
        feed.onLink("live");
        if (items.length === 0) continue;
        failures = 0;
        for (const item of items) from.cursor = feed.cursorOf(item) || from.cursor;
        feed.onItems(items);
      }
      return feed.onLink("ended");
    } catch (error) {
      if (signal.aborted) return;
      if (!mayPass(error)) throw error;
      feed.onLink("reconnecting");
      await pause(backoffMs(failures), signal);
    }
  }
}
