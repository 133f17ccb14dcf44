import { useRef, useState } from "preact/hooks";
import type { Link } from "../api/follow.ts";
import { stream } from "../api/http.ts";
import type { WatchItem } from "../api/json.ts";
import { type Activity, foldItems, NO_ACTIVITY } from "../state/activity.ts";
import { useFeed } from "../ui/hooks.ts";

/** However fast the events come, the page is drawn at most this often. */
const BATCH_MS = 50;

export function useActivity(taskId: string): { activity: Activity; link: Link; error?: unknown } {
  const [activity, setActivity] = useState(NO_ACTIVITY);
  const batches = useRef<WatchItem[][]>([]).current;

  function draw(): void {
    const items = batches.splice(0).flat();
    setActivity((before) => foldItems(before, items));
  }

  const feed = useFeed<WatchItem>({
    open: (afterCursor, signal) =>
      stream("TaskService", "watchTask", { taskId, afterCursor, includeDeltas: true }, signal),
    cursorOf: (item) => item.event?.cursor,
    onItems: (items) => batches.push(items) === 1 && setTimeout(draw, BATCH_MS),
  });
  return { activity, ...feed };
}
