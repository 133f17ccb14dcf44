import type { Bus } from "@cuebus/actors";
import { type Explaining, type Explanation, startExplaining, type TimedEntry } from "@cuebus/context";
import { ROOT_AGENT } from "@cuebus/protocol";
import type * as api from "@cuebus/protocol/api";
import { isLong, loadSnapshot, saveSnapshot } from "@cuebus/task";
import { LRUCache } from "lru-cache";
import type { OpenTask } from "../tasks/tasks.ts";
import { recordsOf, timedEntriesOf } from "./history.ts";

/** A page that shows a running task asks again and again. An entry holds an agent's history, so they are few. */
const CACHE = { max: 8, ttl: 60_000, ttlAutopurge: true, updateAgeOnGet: true };

export interface Report extends Explanation {
  fork: api.Fork | undefined;
  takeovers: api.Takeover[];
}

interface Reading {
  explaining: Explaining;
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
    // A task at work would outdate it at once.
    const isKept = agent === ROOT_AGENT && isLong(task.view) && task.view.status.state !== "working";
    const kept = isKept && !this.#readings.has(name) && (await this.#load(task));
    if (kept) return kept;
    const reading = this.#readings.get(name) ?? unread();
    // Taken out while it is read into, so that no other call, and no failure, finds it half done.
    this.#readings.delete(name);
    await this.#readOn(reading, task, agent);
    const isNew = !reading.explanation;
    reading.explanation ??= reading.explaining.explanation();
    this.#readings.set(name, reading);
    const value = { ...reading.explanation, fork: reading.fork, takeovers: [...reading.takeovers] };
    if (isKept && isNew) await saveSnapshot(this.#bus, task.key, "explanation", { sequence: reading.sequence, value });
    return value;
  }

  /** The root agent's report as it was stored, if the agent has done nothing since. */
  async #load(task: OpenTask): Promise<Report | undefined> {
    const stored = await loadSnapshot<Report>(this.#bus, task.key, "explanation");
    if (!stored) return undefined;
    for await (const { claim, step } of recordsOf(this.#bus, task, ROOT_AGENT, stored.sequence)) {
      if (claim || step?.entries?.length) return undefined;
    }
    return stored.value;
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
    explaining: startExplaining(),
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
  reading.explaining.add(timed);
  reading.explanation = undefined;
  if (entry.type === "replied") reading.lastStep = entry.step;
  if (entry.type === "started" && entry.fork && !inherited) {
    reading.fork = { taskId: entry.fork.task, agentId: entry.fork.actor, afterStep: reading.lastStep };
  }
}
