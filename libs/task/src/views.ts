import { type Bus, entriesOf, LATEST, type TaskKey } from "@cuebus/actors";
import { type Submission, TaskEntry } from "@cuebus/protocol";
import { LRUCache } from "lru-cache";
import { taskAddress, taskOf } from "./keys.ts";
import { LONG_TASK_RECORDS, loadSnapshot, saveSnapshot } from "./snapshots.ts";
import { applyToView, emptyView, type TaskView } from "./view.ts";

const CACHED_VIEWS = 2_000;
const CACHE_IDLE_MS = 10 * 60_000;
/** A worker's claim, and then the submission. */
const OPENING_RECORDS = 2;
/** Only a read of this many records looks for a snapshot, so that a short task pays nothing for them. */
const LONG_READ = 200;

interface Cached {
  view: TaskView;
  /** The view's `records` at its latest snapshot. */
  savedAt: number;
  reading: Promise<void>;
  /** A read that has not begun yet, which serves every caller that comes before it does. */
  next: { through: number; done: Promise<void> } | undefined;
}

const nameOf = ({ tenant, task }: TaskKey): string => `${tenant}/${task}`;

/** Keeps tasks' views, so that each record is read once however often a task is looked at. */
export class TaskViews {
  readonly #bus: Bus;
  readonly #isLenient: boolean;
  readonly #cache = new LRUCache<string, Cached>({
    max: CACHED_VIEWS,
    ttl: CACHE_IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  /** With `isLenient`, entries that cannot be read are left out. Whoever acts on such a view takes it from `getSound`. */
  constructor(bus: Bus, { isLenient = false } = {}) {
    this.#bus = bus;
    this.#isLenient = isLenient;
  }

  /**
   * The task as it stands now, or at least through a sequence that is known to exist.
   * The view is shared and moves on with later calls, so read it before the next `await`, and never change it.
   */
  async get(key: TaskKey, through = LATEST): Promise<TaskView> {
    const name = nameOf(key);
    const cached = this.#cache.get(name) ?? {
      view: emptyView(),
      savedAt: 0,
      reading: Promise.resolve(),
      next: undefined,
    };
    this.#cache.set(name, cached);
    if (!cached.view.status.outcome) await this.#catchUp(key, cached, through);
    if (cached.view.unreadable && !this.#isLenient) throw cached.view.unreadable;
    return cached.view;
  }

  /** As `get`, but at most entries of a new kind are left out. Without one of a known kind, the view would be wrong. */
  async getSound(key: TaskKey, through = LATEST): Promise<TaskView> {
    const view = await this.get(key, through);
    if (view.unreadable && !view.unreadable.isNewKind) throw view.unreadable;
    return view;
  }

  /** As far as it has been read, if it has. */
  peek(key: TaskKey): TaskView | undefined {
    return this.#cache.peek(nameOf(key))?.view;
  }

  /** For a task that was purged, since its id can be minted again. */
  forget(key: TaskKey): void {
    this.#cache.delete(nameOf(key));
  }

  #catchUp(key: TaskKey, cached: Cached, through: number): Promise<void> {
    if (cached.next) {
      cached.next.through = Math.max(cached.next.through, through);
      return cached.next.done;
    }
    const read = (): Promise<void> => {
      cached.next = undefined;
      return this.#read(key, cached, next.through);
    };
    const next = { through, done: cached.reading.then(read) };
    cached.next = next;
    cached.reading = next.done.catch(() => {});
    return next.done;
  }

  async #read(key: TaskKey, cached: Cached, through: number): Promise<void> {
    const { view } = cached;
    let read = 0;
    for await (const record of this.#bus.journals.read(taskOf(key), view.sequence, through)) {
      applyToView(view, record);
      if (++read !== LONG_READ) continue;
      const stored = await loadSnapshot<TaskView>(this.#bus, key, "view");
      if (!stored || stored.sequence <= view.sequence) continue;
      cached.savedAt = Object.assign(view, stored.value).records;
      return this.#read(key, cached, through);
    }
    if (view.records - cached.savedAt < LONG_TASK_RECORDS || view.unreadable) return;
    cached.savedAt = view.records;
    await saveSnapshot(this.#bus, key, "view", { sequence: view.sequence, value: view });
  }
}

/** What a task was submitted with. It never changes, and takes one read however large the task has grown. */
export async function findSubmission(bus: Bus, key: TaskKey): Promise<Submission | undefined> {
  for await (const record of bus.journals.read(taskAddress(key), 0, LATEST, OPENING_RECORDS)) {
    for (const entry of entriesOf(record, TaskEntry)) {
      if (entry.type === "submitted") return entry.submission;
    }
  }
  return undefined;
}

/** Of a task that exists. */
export async function readSubmission(bus: Bus, key: TaskKey): Promise<Submission> {
  const submission = await findSubmission(bus, key);
  if (!submission) throw new Error(`Task ${key.task} has no submission.`);
  return submission;
}
