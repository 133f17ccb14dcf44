import type { Actor, Behavior, Bus, TaskKey } from "@cuebus/actors";
import { TaskEntry, TaskMessage } from "@cuebus/protocol";
import { decide } from "./decide.ts";
import { TASK_ROLE, toAgent } from "./keys.ts";
import { applyTaskEntry, emptyStatus, type Status } from "./status.ts";
import { summaryOf, taskIndex } from "./task-index.ts";
import type { TaskViews } from "./views.ts";

type TaskActor = Actor<Status, TaskEntry, TaskMessage>;

/** The actor that stands for a task: it alone changes the public state. Gateways serve it. */
export function createTaskBehavior(bus: Bus, views: TaskViews): Behavior<Status, TaskEntry, TaskMessage> {
  async function takeMail(actor: TaskActor): Promise<void> {
    for (const letter of actor.inbox) {
      const { spending } = await views.get(actor.address);
      await actor.commit({ take: [letter], ...decide({ status: actor.state, spending, now: Date.now() }, letter) });
    }
  }

  /** An agent that starts after the task's end sees that end for itself, so those before it are all that need telling. */
  async function dismissAgents(actor: TaskActor): Promise<void> {
    const { agents } = await views.get(actor.address, actor.state.sequence);
    const live = [...agents.values()].filter((agent) => !agent.finished);
    if (live.length > 0)
      await actor.commit({ send: live.map((agent) => toAgent(agent, "cancel", { type: "cancel" })) });
  }

  return {
    role: TASK_ROLE,
    entry: TaskEntry,
    message: TaskMessage,
    initial: emptyStatus,
    apply: applyTaskEntry,
    // The last two stages can be repeated, so a crash between any two stages does no harm.
    async run(actor) {
      await takeMail(actor);
      if (actor.state.outcome) await dismissAgents(actor);
      await updateIndex(bus, views, actor.address, actor.state.sequence);
    },
  };
}

/** Brings a task's row up to its journal, at least through `sequence`. */
export async function updateIndex(bus: Bus, views: TaskViews, key: TaskKey, sequence: number): Promise<void> {
  const summary = summaryOf(await views.get(key, sequence));
  if (!summary) return;
  await taskIndex(bus, key.tenant).update(key.task, (row) =>
    row && (row.sequence >= summary.sequence || (row.state === summary.state && row.stateAt === summary.stateAt))
      ? undefined
      : summary,
  );
}
