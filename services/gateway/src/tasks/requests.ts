// ListInputRequests: what people are asked, across tasks.
import type { Row } from "@cuebus/actors";
import { TASK_ACTOR } from "@cuebus/protocol";
import * as api from "@cuebus/protocol/api";
import { CALLING_TOOL, limitsInForce, type TaskSummary, taskKeyOf } from "@cuebus/task";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { listedTaskOf } from "../present/task.ts";
import { agentOf, inputRequestOf, limitsOf } from "../present/values.ts";
import { encodedBytes, pageSizeOf, readPageToken, takePage, writePageToken } from "../rpc/paging.ts";
import type { Call } from "../rpc/service.ts";
import type { Catalog } from "./catalog.ts";
import { maySee, type Tasks } from "./tasks.ts";

/** Of a request's text, and of its call's arguments. */
const LISTED_CHARS = 8_000;
const TASKS_AT_ONCE = 32;
/** For a tenant that has not asked for long, reading its waiting tasks again is less work than all that happened since. */
const CACHE = { max: 200, ttl: 90_000, ttlAutopurge: true, updateAgeOnGet: true };

/** When a request was made, its task, and its id. */
const Position = z.tuple([z.number(), z.string(), z.string()]);
type Position = z.infer<typeof Position>;

const compare = ([at, ...ids]: Position, [otherAt, ...otherIds]: Position): number =>
  at - otherAt || ids.join().localeCompare(otherIds.join(), "en", { numeric: true });

interface Asked {
  position: Position;
  shown: api.OpenInputRequest;
}

interface Copy {
  byTask: Map<string, Asked[]>;
  /** Through which the tasks' own journals have been looked at. */
  sequence?: number;
  reading: Promise<unknown>;
}

/** Every open tab asks for the count every few seconds, so a waiting task is read again only once it has changed. */
export class OpenRequests {
  readonly #tasks: Tasks;
  readonly #catalog: Catalog;
  readonly #copies = new LRUCache<string, Copy>(CACHE);

  constructor(tasks: Tasks, catalog: Catalog) {
    this.#tasks = tasks;
    this.#catalog = catalog;
  }

  async list(request: api.ListInputRequestsRequest, call: Call): Promise<api.ListInputRequestsResponse> {
    const size = pageSizeOf(request.pageSize);
    const after = readPageToken(request.pageToken, Position);
    const copy: Copy = this.#copies.get(call.tenant) ?? { byTask: new Map(), reading: Promise.resolve() };
    this.#copies.set(call.tenant, copy);
    const reading = copy.reading.then(() => this.#refresh(copy, call));
    copy.reading = reading.catch(() => {});
    const all = (await reading).sort((one, other) => compare(one.position, other.position));
    const rest = all.values().filter(({ position }) => !after || compare(position, after) > 0);
    const { items, last } = await takePage(rest, size, ({ shown }) => encodedBytes(api.OpenInputRequest, shown));
    return {
      requests: items.map(({ shown }) => shown),
      nextPageToken: last ? writePageToken(last.position) : "",
      totalSize: all.length,
    };
  }

  async #refresh(copy: Copy, call: Call): Promise<Asked[]> {
    const { tenant } = call;
    const { journals } = this.#tasks.bus;
    copy.sequence ??= await journals.lastSequence();
    // A task's row does not change when a second request joins its first.
    for await (const { task, sequence } of journals.read({ tenant, actor: TASK_ACTOR }, copy.sequence)) {
      copy.byTask.delete(task);
      copy.sequence = sequence;
    }
    const rows = await this.#catalog.rows(tenant);
    for (const id of copy.byTask.keys()) if (!rows.has(id)) copy.byTask.delete(id);
    const waiting = [...rows.values().filter(({ value }) => waitsForPerson(value) && maySee(call, value))];
    const unread = waiting.filter(({ key }) => !copy.byTask.has(key));
    while (unread.length > 0) {
      const some = unread.splice(0, TASKS_AT_ONCE);
      // A task that cannot be read is left out, and tried again the next time.
      await Promise.allSettled(some.map(async (row) => copy.byTask.set(row.key, await this.#read(tenant, row))));
    }
    return waiting.flatMap(({ key }) => copy.byTask.get(key) ?? []);
  }

  async #read(tenant: string, row: Row<TaskSummary>): Promise<Asked[]> {
    const key = taskKeyOf(tenant, row.key);
    if (!key) return [];
    const { status, spending, agents, unreadable } = await this.#tasks.views.get(key);
    // As GetTask refuses it, nobody could answer it here.
    if (unreadable && !unreadable.isNewKind) return [];
    const task = {
      ...listedTaskOf(key.task, key.thread, row.value),
      limits: limitsOf(limitsInForce(status, spending)),
    };
    return [...status.open.values()].map((open) => {
      const [asker] = open.waiting;
      const agent = asker && agentOf(agents.get(asker.id) ?? asker);
      const shown = { task, request: inputRequestOf(open, LISTED_CHARS), agent };
      return { position: [open.at, key.task, open.request.id], shown };
    });
  }
}

const waitsForPerson = ({ state, reason }: TaskSummary): boolean =>
  state === "input_required" && reason !== CALLING_TOOL;
