import { useMemo, useState } from "preact/hooks";
import type { Link } from "../api/follow.ts";
import { stream } from "../api/http.ts";
import type { WatchItem } from "../api/json.ts";
import { type Activity, foldItems, NO_ACTIVITY } from "../state/activity.ts";
import { useFeed } from "../ui/hooks.ts";

/** However fast the events come, the page is drawn at most this often. */
const BATCH_MS = 50;

/** With no task it reads nothing. */
export function useActivity(taskId: string | undefined): { activity: Activity; link: Link; error?: unknown } {
  const read = useMemo(() => ({ activity: NO_ACTIVITY, batches: [] as WatchItem[][] }), [taskId]);
  const [, redraw] = useState({});

  function draw(): void {
    read.activity = foldItems(read.activity, read.batches.splice(0).flat());
    redraw({});
  }

  const feed = useFeed<WatchItem>(
    {
      open: (afterCursor, signal) =>
        stream("TaskService", "watchTask", { taskId, afterCursor, includeDeltas: true }, signal),
      cursorOf: (item) => item.event?.cursor,
      onItems: (items) => read.batches.push(items) === 1 && setTimeout(draw, BATCH_MS),
    },
    taskId ?? null,
  );
  return { activity: read.activity, ...feed };
}
