import type { TaskKey } from "@cuebus/actors";
import type { Submission } from "@cuebus/protocol";
import * as api from "@cuebus/protocol/api";
import { holdsLongNumber, withLongIntegersQuoted } from "@cuebus/system";
import { limitsInForce, reachableHosts, type TaskSummary, type TaskView, titleOf, totalUsage } from "@cuebus/task";
import { Cursors } from "../events/cursors.ts";
import { APPROVAL_POLICIES, COMPACTION_POLICIES, TASK_STATES } from "./enums.ts";
import { because, statusOf } from "./status.ts";
import { toolOf } from "./tools.ts";
import { limitsOf, planOf } from "./values.ts";

/** All but its artifacts and its feedback, which are stored elsewhere. */
export function taskOf(key: TaskKey, view: TaskView, submission: Submission): api.Task {
  const cursors = Cursors.ofTask(key, view.status.createdAt);
  const [recent] = view.landmarks;
  return {
    id: key.task,
    contextId: key.thread,
    status: { ...statusOf(view.status), ...retrying(view) },
    title: titleOf(submission.text),
    config: { ...configOf(submission), model: view.model ?? submission.model ?? "" },
    limits: limitsOf(limitsInForce(view.status, view.spending)),
    allowedHosts: reachableHosts(view.status),
    usage: totalUsage(view.spending),
    steps: view.spending.steps,
    artifacts: [],
    plan: view.plan && planOf(view.plan),
    metadata: submission.metadata,
    continuedTaskId: submission.workspace.earlier?.task ?? "",
    createTime: new Date(view.status.createdAt),
    updateTime: new Date(view.updatedAt),
    lastCursor: cursors.write({ sequence: view.sequence }),
    recentCursor: recent > 0 ? cursors.write({ sequence: recent }) : undefined,
    feedback: undefined,
  };
}

function retrying({ status, agents }: TaskView): Partial<api.TaskStatus> {
  const retry = status.state === "working" ? agents.values().find((agent) => agent.retrying)?.retrying : undefined;
  return retry ? because("RETRYING", retry.text) : {};
}

function configOf(submission: Submission): Omit<api.TaskConfig, "model"> {
  const { outputSchema, allow, allowHosts, unattended, contextLimit, review } = submission;
  return {
    agent: submission.agentName ?? submission.agent,
    ...{ allow, allowHosts, unattended, contextLimit, review },
    outputSchema: withLongIntegersQuoted(outputSchema) as api.TaskConfig["outputSchema"],
    outputSchemaJson: holdsLongNumber(outputSchema) ? JSON.stringify(outputSchema) : undefined,
    tools: submission.tools?.map(toolOf) ?? [],
    instructions: submission.instructions[1] ?? "",
    limits: limitsOf(submission.limits),
    approval: APPROVAL_POLICIES[submission.approve],
    compaction: COMPACTION_POLICIES[submission.compaction ?? "economy"],
    user: submission.user ?? "",
    environment: submission.environment?.name,
    setup: submission.setup,
  };
}

export function listedTaskOf(id: string, contextId: string, row: TaskSummary): api.Task {
  const { title, steps, usage, metadata, model, user, reason } = row;
  const updateTime = new Date(row.stateAt);
  return api.Task.fromPartial({
    ...{ id, contextId, title, steps, usage, metadata, updateTime },
    status: { state: TASK_STATES[row.state], reason, updateTime },
    config: { agent: row.agentName ?? row.agent, model, user },
    continuedTaskId: row.continues,
    createTime: new Date(row.createdAt),
  });
}
