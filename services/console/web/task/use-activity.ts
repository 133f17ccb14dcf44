import { useEffect, useMemo, useState } from "preact/hooks";
import type { Link } from "../api/follow.ts";
import { stream } from "../api/http.ts";
import type { Task, WatchItem } from "../api/json.ts";
import { type Activity, foldItems, NO_ACTIVITY } from "../state/activity.ts";
import { useFeed } from "../ui/hooks.ts";

/** However fast the events come, the page is drawn at most this often. */
const BATCH_MS = 50;
/** The events of a task with more steps take long enough for its latest to be read first. */
const MANY_STEPS = 300;
/** The rest would hold up the chart. They wait twice as long again as the latest took, within these bounds. */
const HEAD_START_MS = { least: 500, most: 5_000 };

interface Followed {
  activity: Activity;
  link: Link;
  error?: unknown;
}

/** With no task it reads nothing. */
export function useActivity(task: Task | undefined): Followed {
  const [, redraw] = useState({});
  const taskId = task?.id;
  const read = useMemo(() => {
    const recentCursor = (task?.steps ?? 0) > MANY_STEPS ? task?.recentCursor : undefined;
    const folds = { recent: newFold(true), all: newFold(false) };
    return { ...folds, recentCursor, wantsAll: !recentCursor, began: performance.now() };
  }, [taskId]);
  const { recent, all } = read;
  useEffect(() => {
    if (read.wantsAll) return;
    const { least, most } = HEAD_START_MS;
    const waitMs = recent.first ? Math.min(Math.max(least, 2 * (performance.now() - read.began)), most) : most;
    const timer = setTimeout(() => {
      read.wantsAll = true;
      redraw({});
    }, waitMs);
    return () => clearTimeout(timer);
  }, [read, recent.first]);

  function useEvents(fold: Fold, start: string, isWanted: boolean): Followed {
    function draw(): void {
      const items = fold.batches.splice(0).flat();
      fold.activity = foldItems(fold.activity, items);
      for (const { event } of items) {
        if (!event) continue;
        if (fold === recent) recent.first ??= event.cursor;
        if (fold.shared > 0 || event.cursor === recent.first) fold.shared++;
      }
      // Once all the events have caught up with the recent ones, those have done their job.
      if (fold === all && (all.shared >= recent.shared || !recent.first)) read.recentCursor = undefined;
      if (fold === recent || !read.recentCursor) redraw({});
    }
    const feed = useFeed<WatchItem>(
      {
        open: (cursor, signal) =>
          stream("TaskService", "watchTask", { taskId, afterCursor: cursor || start, includeDeltas: true }, signal),
        cursorOf: (item) => item.event?.cursor,
        onItems: (items) => fold.batches.push(items) === 1 && setTimeout(draw, BATCH_MS),
      },
      taskId && isWanted ? taskId : null,
    );
    return { activity: fold.activity, ...feed };
  }

  const latest = useEvents(recent, read.recentCursor ?? "", Boolean(read.recentCursor));
  const whole = useEvents(all, "", read.wantsAll);
  return read.recentCursor ? { ...latest, error: latest.error ?? whole.error } : whole;
}

interface Fold {
  activity: Activity;
  batches: WatchItem[][];
  /** The cursor of the first of the recent events, and how many events it has had from that one on. */
  first?: string | undefined;
  shared: number;
}

const newFold = (isPartial: boolean): Fold => ({ activity: { ...NO_ACTIVITY, isPartial }, batches: [], shared: 0 });
