import type { Bus } from "@cuebus/actors";
import { type Explanation, explain, type TimedEntry } from "@cuebus/context";
import type * as api from "@cuebus/protocol/api";
import { LRUCache } from "lru-cache";
import type { OpenTask } from "../tasks/tasks.ts";
import { recordsOf, timedEntriesOf } from "./history.ts";

/** A page that shows a running task asks again and again. An entry holds an agent's whole journal, so they are few. */
const CACHE = { max: 8, ttl: 60_000, ttlAutopurge: true, updateAgeOnGet: true };

export interface Report extends Explanation {
  fork: api.Fork | undefined;
  takeovers: api.Takeover[];
}

interface Reading {
  entries: TimedEntry[];
  sequence: number;
  lastStep: number;
  /** Whether a worker holds the agent, or has let go of it while it was running. */
  claim: "none" | "held" | "handed_over";
  fork: api.Fork | undefined;
  takeovers: api.Takeover[];
  explanation: Explanation | undefined;
}

/** Explains agents, reading each record once. */
export class Explainer {
  readonly #bus: Bus;
  readonly #readings = new LRUCache<string, Reading>(CACHE);

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  async report(task: OpenTask, agent: string): Promise<Report> {
    const name = [task.key.tenant, task.key.task, task.view.status.createdAt, agent].join();
    const reading = this.#readings.get(name) ?? unread();
    // Taken out while it is read into, so that no other call, and no failure, finds it half done.
    this.#readings.delete(name);
    await this.#readOn(reading, task, agent);
    reading.explanation ??= explain(reading.entries);
    this.#readings.set(name, reading);
    return { ...reading.explanation, fork: reading.fork, takeovers: [...reading.takeovers] };
  }

  async #readOn(reading: Reading, task: OpenTask, agent: string): Promise<void> {
    for await (const record of recordsOf(this.#bus, task, agent, reading.sequence)) {
      if (record.claim && reading.claim !== "none") {
        const handedOver = reading.claim === "handed_over";
        reading.takeovers.push({ createTime: new Date(record.at), afterStep: reading.lastStep, handedOver });
      }
      if (record.claim) reading.claim = "held";
      if (record.step?.end) reading.claim = record.step.end === "release" ? "none" : "handed_over";
      for await (const timed of timedEntriesOf(this.#bus, task.key, record)) add(reading, timed);
      reading.sequence = record.sequence;
    }
  }
}

function unread(): Reading {
  return {
    entries: [],
    sequence: 0,
    lastStep: 0,
    claim: "none",
    fork: undefined,
    takeovers: [],
    explanation: undefined,
  };
}

function add(reading: Reading, timed: TimedEntry): void {
  const { entry, inherited } = timed;
  reading.entries.push(timed);
  reading.explanation = undefined;
  if (entry.type === "replied") reading.lastStep = entry.step;
  if (entry.type === "started" && entry.fork && !inherited) {
    reading.fork = { taskId: entry.fork.task, agentId: entry.fork.actor, afterStep: reading.lastStep };
  }
}
