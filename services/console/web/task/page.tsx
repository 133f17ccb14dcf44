import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { ApiError } from "../api/errors.ts";
import type { Task } from "../api/json.ts";
import { ROOT } from "../state/activity.ts";
import { headOf } from "../state/format.ts";
import { hrefOf, type Query, type Route } from "../state/route.ts";
import { isFinal } from "../state/status.ts";
import { useCaller } from "../ui/caller.ts";
import { Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { useTitle } from "../ui/title.ts";
import { ActivityView } from "./activity.tsx";
import { Composer } from "./composer.tsx";
import { Controls } from "./controls.tsx";
import { Conversation } from "./conversation.tsx";
import { ChangesView, FilesView, NO_FILES } from "./files.tsx";
import { TaskHeader } from "./header.tsx";
import { PromptDialog, useWayBack } from "./prompt.tsx";
import { PromptSizes, useSeries } from "./prompt-sizes.tsx";
import { Sidebar } from "./sidebar.tsx";
import { useThread, type Watched } from "./use-thread.ts";

const TABS = { conversation: "Conversation", activity: "Activity", files: "Files", changes: "Changes" };

/** An agent or a step is a part of Activity, unless the address says otherwise. */
const usualTab = ({ agent, step }: Query): string => (agent || step ? "activity" : "conversation");

/** It stays on the page from one turn to the next, so that the box keeps its focus and every key pressed. */
export function TaskPage({ taskId, query }: { taskId: string; query: Route["query"] }): VNode {
  const { mayChange } = useCaller();
  const { agent: chosen } = query;
  const tab = query.tab && Object.hasOwn(TABS, query.tab) ? query.tab : usualTab(query);
  const [made, setMade] = useState<Task>();
  const thread = useThread(taskId, made, tab === "activity" || Boolean(query.step));
  const { shown, tip } = thread;
  const { snapshot, activity } = shown;
  const task = shown.turn?.task;
  useTitle(headOf(task?.title ?? "Task", 60));

  function href(changes: Query): string {
    const next = { ...query, tab, ...changes };
    return hrefOf(`/tasks/${taskId}`, { ...next, tab: next.tab === usualTab(next) ? undefined : next.tab });
  }
  const closePrompt = useWayBack(taskId, Boolean(query.step), href({ step: undefined, of: undefined }));

  if (snapshot.error instanceof ApiError && snapshot.error.code === "not_found") {
    return (
      <Empty title="There is no such task">
        <p>It was deleted, it has expired, or this key may not see it.</p>
        <a href="#/tasks">Go to the tasks</a>
      </Empty>
    );
  }
  if (!task || !tip.turn) return <Awaiting loaded={snapshot} what="the task" />;

  const agentId = chosen ?? ROOT;
  const stepHref = (of: string, step: number): string => href({ step, of: of === agentId ? undefined : of });
  const step = Number(query.step);
  const promptAgent = activity.agents.get(query.of ?? agentId);
  const filesRevision = isFinal(task.status?.state) ? "ended" : `${activity.finishedCalls} ${task.status?.state}`;
  function goTo(followUp: Task): void {
    setMade(followUp);
    location.assign(hrefOf(`/tasks/${followUp.id}`));
  }
  return (
    <div key={task.contextId} class="task">
      <TaskHeader key={taskId} task={task} thread={thread}>
        <nav class="tabs" aria-label="Views">
          {Object.entries(TABS).map(([id, name]) => (
            <a key={id} href={href({ tab: id, ...NO_FILES })} aria-current={id === tab}>
              {name}
            </a>
          ))}
        </nav>
      </TaskHeader>
      <div class="task-main">
        <Problem error={shown.error ?? tip.error} />
        {tab === "conversation" ? (
          <Conversation thread={thread} />
        ) : (
          <div key={taskId} class="task-view">
            {tab === "activity" && (
              <AgentChart key={agentId} taskId={taskId} agentId={agentId} watched={shown} stepHref={stepHref} />
            )}
            <section class="card work">
              {tab === "files" ? (
                <FilesView taskId={taskId} revision={filesRevision} query={query} href={href} />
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
            </section>
          </div>
        )}
        <div class="dock">
          <Controls task={tip.turn.task} agents={tip.activity.agents} />
          {mayChange && (
            <Composer tip={tip.turn} turns={thread.turns.length} isShown={tip.turn === shown.turn} onFollowUp={goTo} />
          )}
        </div>
      </div>
      <Sidebar
        key={`side ${taskId}`}
        task={task}
        agents={activity.agents}
        chosen={chosen}
        isOnActivity={tab === "activity"}
        href={(agent) => href({ agent, tab: "activity", ...NO_FILES })}
      />
      {Number.isInteger(step) && step > 0 && promptAgent && (
        <PromptDialog
          taskId={taskId}
          agent={promptAgent}
          step={step}
          go={(step) => location.replace(stepHref(promptAgent.id, step))}
          onClose={closePrompt}
        />
      )}
    </div>
  );
}

interface ChartProps {
  taskId: string;
  agentId: string;
  watched: Watched;
  stepHref(agentId: string, step: number): string;
}

function AgentChart({ taskId, agentId, watched: { activity }, stepHref }: ChartProps): VNode {
  const series = useSeries(taskId, agentId, activity.agents.get(agentId)?.revision);
  const open = (step: number): void => location.assign(stepHref(agentId, step));
  return <PromptSizes series={series} agentId={agentId} agents={activity.agents} open={open} />;
}
