import type { VNode } from "preact";
import { ApiError } from "../api/errors.ts";
import { rpc } from "../api/http.ts";
import { ROOT } from "../state/activity.ts";
import { headOf } from "../state/format.ts";
import { hrefOf, type Query, type Route } from "../state/route.ts";
import { useLoad } from "../ui/hooks.ts";
import { Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { useTitle } from "../ui/title.ts";
import { ActivityView } from "./activity.tsx";
import { Controls } from "./controls.tsx";
import { ChangesView, FilesView } from "./files.tsx";
import { TaskHeader } from "./header.tsx";
import { PromptDialog } from "./prompt.tsx";
import { PromptSizes, useSeries } from "./prompt-sizes.tsx";
import { Sidebar } from "./sidebar.tsx";
import { useActivity } from "./use-activity.ts";

const TABS = { "": "Activity", files: "Files", changes: "Changes" };

export function TaskPage({ taskId, query }: { taskId: string; query: Route["query"] }): VNode {
  const { activity, link, error } = useActivity(taskId);
  // The events say when to look. Status and totals come from the service, which knows which figures are unknown.
  const snapshot = useLoad((signal) => rpc("TaskService", "getTask", { taskId }, { signal }), "", activity.events);
  const { agent: chosen, tab = "", file } = query;
  const agentId = chosen ?? ROOT;
  const series = useSeries(taskId, agentId, activity.agents.get(agentId)?.revision);
  const task = snapshot.value?.task;
  const isWaiting = task?.status?.state === "TASK_STATE_INPUT_REQUIRED" && task.status.reason !== "CALLING_TOOL";
  useTitle(`${isWaiting ? "Needs you: " : ""}${headOf(task?.title ?? "Task", 60)}`);

  if (snapshot.error instanceof ApiError && snapshot.error.code === "not_found") {
    return (
      <Empty title="There is no such task">
        <p>It was deleted, it has expired, or this key may not see it.</p>
        <a href="#/tasks">Go to the tasks</a>
      </Empty>
    );
  }
  if (!task) return <Awaiting loaded={snapshot} what="the task" />;

  const href = (changes: Query): string => hrefOf(`/tasks/${taskId}`, { ...query, ...changes });
  const stepHref = (of: string, step: number): string => href({ step, of: of === agentId ? undefined : of });
  const step = Number(query.step);
  const promptAgent = activity.agents.get(query.of ?? agentId);
  const filesRevision = `${activity.finishedCalls} ${task.status?.state}`;
  return (
    <div class="task">
      <TaskHeader task={task} isReconnecting={link === "reconnecting"} onChange={snapshot.reload} />
      <Sidebar
        task={task}
        agents={activity.agents}
        chosen={chosen}
        href={(agent) => href({ agent })}
        onChange={snapshot.reload}
      />
      <div class="task-main">
        <Problem error={error} />
        <PromptSizes
          key={agentId}
          series={series}
          agentId={agentId}
          agents={activity.agents}
          open={(step) => location.assign(stepHref(agentId, step))}
        />
        <section class="card work">
          <nav class="tabs" aria-label="Views">
            {Object.entries(TABS).map(([id, name]) => (
              <a key={id} href={href({ tab: id, file: undefined })} aria-current={id === tab}>
                {name}
              </a>
            ))}
          </nav>
          {tab === "files" ? (
            <FilesView taskId={taskId} revision={filesRevision} chosen={file} href={(file) => href({ file })} />
          ) : tab === "changes" ? (
            <ChangesView taskId={taskId} revision={filesRevision} />
          ) : (
            <ActivityView
              key={chosen}
              task={task}
              activity={activity}
              agentId={chosen}
              stepHref={stepHref}
              fileHref={(file) => href({ tab: "files", file })}
            />
          )}
          <Controls task={task} agents={activity.agents} onChange={snapshot.reload} />
        </section>
      </div>
      {Number.isInteger(step) && step > 0 && promptAgent && (
        <PromptDialog
          taskId={taskId}
          agent={promptAgent}
          step={step}
          go={(step) => location.replace(stepHref(promptAgent.id, step))}
          onClose={() => location.replace(href({ step: undefined, of: undefined }))}
        />
      )}
    </div>
  );
}
