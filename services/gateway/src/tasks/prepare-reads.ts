import { ROOT_AGENT } from "@cuebus/protocol";
import { type createTaskBehavior, isLong } from "@cuebus/task";
import type { Explainer } from "../explain/explainer.ts";
import type { OpenTask, Tasks } from "./tasks.ts";

type TaskBehavior = ReturnType<typeof createTaskBehavior>;

/** When a long task ends or waits for a person, someone is about to open it. This stores its snapshots meanwhile. */
export function preparingReads(behavior: TaskBehavior, tasks: Tasks, explainer: Explainer): TaskBehavior {
  async function prepare(task: OpenTask): Promise<void> {
    if (task.view.status.outcome) await tasks.workspaces.artifacts(task.key, task.view);
    await explainer.report(task, ROOT_AGENT);
  }
  return {
    ...behavior,
    async run(actor) {
      await behavior.run(actor);
      const { submission, outcome, open } = actor.state;
      const { tenant, thread, task } = actor.address;
      const key = { tenant, thread, task };
      const view = tasks.views.peek(key);
      if (!submission || !view || !isLong(view) || !(outcome || open.size > 0)) return;
      prepare({ key, view, submission }).catch((err) => tasks.log.debug({ err, task }, "a task has no snapshots"));
    },
  };
}
