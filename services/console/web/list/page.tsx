import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { counted, whole } from "../state/format.ts";
import { hrefOf, type PageProps } from "../state/route.ts";
import { NewTaskDialog } from "../task/new-task.tsx";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { useShortcut } from "../ui/keys.ts";
import { Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { useTitle } from "../ui/title.ts";
import { ANY_STATE, PAGE_SIZE, STATE_FILTERS } from "./read.ts";
import { TaskTable } from "./table.tsx";
import { useListing } from "./use-listing.ts";

export function TasksPage({ query }: PageProps): VNode {
  const state = STATE_FILTERS.find(({ id }) => id === query.state) ?? ANY_STATE;
  const text = query.q ?? "";
  const { mayChange } = useCaller();
  const [isWriting, setWriting] = useState(false);
  const search = useRef<HTMLInputElement>(null);
  const list = useListing({ state, text });
  useTitle("Tasks");
  useShortcut("/", () => search.current?.focus());
  useShortcut("n", () => setWriting(mayChange));

  /** The address alone holds the text. The browser's own event would come too late for the next letter. */
  function filterBy({ currentTarget: { value } }: { currentTarget: HTMLInputElement }): void {
    history.replaceState(null, "", hrefOf("/tasks", { state: state.id, q: value }));
    dispatchEvent(new Event("hashchange"));
  }

  const { rows = [], total = 0, newer = 0, older = 0, nextPageToken } = list.value ?? {};
  return (
    <div class="page">
      <header class="page-head">
        <h1>Tasks</h1>
        {total > 0 && <span class="muted">{whole(total)}</span>}
        {mayChange && (
          <Button kind="primary" onClick={() => setWriting(true)}>
            New task
          </Button>
        )}
      </header>
      <div class="toolbar task-filters">
        <nav class="segments" aria-label="State">
          {STATE_FILTERS.map(({ id, label }) => (
            <a key={id} href={hrefOf("/tasks", { state: id, q: text })} aria-current={id === state.id}>
              {label}
            </a>
          ))}
        </nav>
        <input
          ref={search}
          type="search"
          aria-label="Filter by title or id"
          placeholder="Filter by title or id  ( / )"
          value={text}
          onInput={filterBy}
        />
      </div>
      <div class="card" aria-busy={list.isStale && !list.error}>
        <div class="over-rows" aria-live="polite">
          {list.value && <Problem error={list.error} />}
          {newer > 0 && (
            <Button kind="primary" onClick={list.showNewer}>
              Show {newer < PAGE_SIZE ? counted(newer, "newer task") : "newer tasks"}
            </Button>
          )}
        </div>
        {rows.length > 0 ? (
          <TaskTable rows={rows} onPointed={list.setPointed} />
        ) : !list.value ? (
          <Awaiting loaded={list} what="the tasks" />
        ) : state !== ANY_STATE || text.trim() ? (
          <Empty title="No task matches">
            <p>Try another state, or fewer words.</p>
          </Empty>
        ) : (
          <Empty title="No tasks yet">
            <p>
              Tasks show here as they are submitted: from this page, with <code>cuebus run</code>, or through the API.
            </p>
          </Empty>
        )}
      </div>
      {nextPageToken && (
        <Button onClick={list.showOlder}>Show {counted(Math.min(PAGE_SIZE, Math.max(1, older)), "more task")}</Button>
      )}
      {isWriting && <NewTaskDialog onClose={() => setWriting(false)} />}
    </div>
  );
}
