import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { readPages, rpc, stream } from "../api/http.ts";
import type { Task, TaskState } from "../api/json.ts";
import { cachedShare, compact, counted, dollars, visible, whole } from "../state/format.ts";
import { hrefOf, type PageProps } from "../state/route.ts";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { useFeed, useLoad, useNow } from "../ui/hooks.ts";
import { moveAmongLinks, useShortcut } from "../ui/keys.ts";
import { Ago, Awaiting, Empty, Problem, StateBadge } from "../ui/parts.tsx";
import { useTitle } from "../ui/title.ts";
import { NewTaskDialog } from "./new-task.tsx";

const PAGE = 50;
/** Usage grows, and tasks are deleted, with no change of state to announce it. */
const REFRESH_MS = 5_000;

const FILTERS: { id: string; label: string; states: TaskState[] }[] = [
  { id: "", label: "All", states: [] },
  { id: "waiting", label: "Needs you", states: ["TASK_STATE_INPUT_REQUIRED"] },
  { id: "running", label: "Running", states: ["TASK_STATE_SUBMITTED", "TASK_STATE_WORKING"] },
  { id: "completed", label: "Completed", states: ["TASK_STATE_COMPLETED"] },
  { id: "failed", label: "Failed", states: ["TASK_STATE_FAILED", "TASK_STATE_REJECTED"] },
  { id: "canceled", label: "Canceled", states: ["TASK_STATE_CANCELED"] },
];

export function TasksPage({ query }: PageProps): VNode {
  const { state = "" } = query;
  const { mayChange } = useCaller();
  const [text, setText] = useState(query.q ?? "");
  const [wanted, setWanted] = useState(PAGE);
  const [isWriting, setWriting] = useState(false);
  const search = useRef<HTMLInputElement>(null);
  const turn = Math.floor(useNow(REFRESH_MS) / REFRESH_MS);
  const list = useLoad(
    async (signal) => {
      const states = FILTERS.find(({ id }) => id === state)?.states;
      const request = { states, titleContains: text.trim().toWellFormed(), pageSize: PAGE };
      const pages = await readPages(
        (pageToken) => rpc("TaskService", "listTasks", { ...request, pageToken }, { signal }),
        ({ length }) => length * PAGE >= wanted,
      );
      const found = pages.flatMap((page) => page.tasks ?? []);
      const tasks = found.filter(({ status }) => state !== "waiting" || status?.reason !== "CALLING_TOOL");
      const total = (pages[0]?.totalSize ?? 0) - (found.length - tasks.length);
      return { tasks, total, isFiltered: state !== "" || request.titleContains !== "" };
    },
    "",
    [state, text, wanted, document.hidden || turn].join(),
  );
  useFeed({
    open: (_, signal) => stream("TaskService", "watchEvents", { kinds: ["status_changed"] }, signal),
    cursorOf: () => undefined,
    onItems: list.reload,
  });
  useTitle("Tasks");
  useShortcut("/", () => search.current?.focus());
  useShortcut("n", () => setWriting(mayChange));

  function filterBy({ currentTarget: { value } }: { currentTarget: HTMLInputElement }): void {
    setText(value);
    history.replaceState(null, "", hrefOf("/tasks", { state, q: value }));
  }

  const newTask = mayChange && (
    <Button kind="primary" onClick={() => setWriting(true)}>
      New task
    </Button>
  );
  const { tasks = [], total = 0, isFiltered } = list.value ?? {};
  return (
    <div class="page">
      <header class="page-head">
        <h1>Tasks</h1>
        {total > 0 && <span class="muted">{whole(total)}</span>}
        {newTask}
      </header>
      <div class="toolbar">
        <nav class="segments" aria-label="State">
          {FILTERS.map(({ id, label }) => (
            <a key={id} href={hrefOf("/tasks", { state: id, q: text })} aria-current={id === state}>
              {label}
            </a>
          ))}
        </nav>
        <input
          ref={search}
          type="search"
          aria-label="Filter by title"
          placeholder="Filter by title  ( / )"
          value={text}
          onInput={filterBy}
        />
      </div>
      {list.value && <Problem error={list.error} />}
      <div class="card">
        {!list.value && <Awaiting loaded={list} what="the tasks" />}
        {tasks.length > 0 && <TaskTable tasks={tasks} />}
        {list.value && tasks.length === 0 && (
          <Empty title={isFiltered ? "No task matches" : "No tasks yet"}>
            {isFiltered ? (
              <p>Try another state, or fewer words.</p>
            ) : (
              <p>
                Tasks show here as they are submitted: from this page, with <code>cuebus run</code>, or through the API.
              </p>
            )}
          </Empty>
        )}
      </div>
      {tasks.length < total && (
        <Button onClick={() => setWanted(wanted + PAGE)}>
          Show {counted(Math.min(PAGE, total - tasks.length), "more task")}
        </Button>
      )}
      {isWriting && <NewTaskDialog onClose={() => setWriting(false)} />}
    </div>
  );
}

function TaskTable({ tasks }: { tasks: Task[] }): VNode {
  return (
    <table class="table" onKeyDown={moveAmongLinks}>
      <thead>
        <tr>
          <th>State</th>
          <th>Task</th>
          <th class="wide-only">Agent</th>
          {["Steps", "Input", "Cached", "Cost", "Updated"].map((name) => (
            <th key={name} class="figure wide-only">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {tasks.map(({ id, title, status, config, steps = 0, usage, updateTime }) => (
          <tr key={id}>
            <td>
              <StateBadge state={status?.state} reason={status?.reason} />
            </td>
            <td class="title">
              <a href={`#/tasks/${id}`}>{visible(title || id || "")}</a>
            </td>
            <td class="muted wide-only">{config?.agent}</td>
            {[whole(steps), compact(usage?.inputTokens), cachedShare(usage), dollars(usage?.costUsd)].map(
              (figure, column) => (
                <td key={column} class="figure wide-only">
                  {figure}
                </td>
              ),
            )}
            <td class="figure muted wide-only">
              <Ago time={updateTime} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
