import { agentLabel } from "@cuebus/protocol/agent-label";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { readPages, rpc } from "../api/http.ts";
import type { OpenInputRequest } from "../api/json.ts";
import { counted, visible, whole } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { useLive } from "../ui/hooks.ts";
import { Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { usePulse } from "../ui/pulse.ts";
import { useTitle, useTitlePart } from "../ui/title.ts";
import type { Waiting } from "./card.tsx";
import { useCards } from "./use-cards.tsx";

const PAGE = 50;

/** In the top bar, and in the tab's title. */
export function OpenCount(): VNode | null {
  const count = usePulse((signal) => rpc("TaskService", "listInputRequests", { pageSize: 1 }, { signal }))?.totalSize;
  useTitlePart("count", count ? `(${count})` : "");
  return count ? <span class="count warn">{whole(count)}</span> : null;
}

export function NeedsYouPage(): VNode {
  const [wanted, setWanted] = useState(PAGE);
  const list = useLive(
    async (signal) => {
      const pages = await readPages(
        (pageToken) => rpc("TaskService", "listInputRequests", { pageSize: PAGE, pageToken }, { signal }),
        (pages) => pages.flatMap((page) => page.requests ?? []).length >= wanted,
      );
      return { open: pages.flatMap((page) => page.requests ?? []).map(waitingOf), total: pages[0]?.totalSize ?? 0 };
    },
    "",
    wanted,
  );
  const { open = [], total = 0 } = list.value ?? {};
  const { cards, answered } = useCards(open);
  const more = total - open.length;
  useTitle("Needs you");
  return (
    <div class="page narrow">
      <header class="page-head">
        <h1>Needs you</h1>
        {total > answered && <span class="muted">{counted(total - answered, "open request")}, oldest first</span>}
      </header>
      {list.value && <Problem error={list.error} />}
      <section class="waiting" aria-label="Open requests">
        {cards}
        {cards.length === 0 && more <= 0 && (
          <div class="card">
            {list.value ? (
              <Empty title="Nothing needs you">
                <p>When a task asks a question, wants an approval or reaches a limit, you can answer it here.</p>
              </Empty>
            ) : (
              <Awaiting loaded={list} what="the requests" />
            )}
          </div>
        )}
      </section>
      {more > 0 && (
        <Button onClick={() => setWanted(wanted + PAGE)}>Show {counted(Math.min(PAGE, more), "more request")}</Button>
      )}
    </div>
  );
}

function waitingOf({ task = {}, request = {}, agent }: OpenInputRequest): Waiting {
  const { user, agent: main } = task.config ?? {};
  const asker = agent?.parentId ? agentLabel({ id: "", role: "", parentId: "", ...agent }) : main;
  const origin = (
    <p class="request-task">
      <a href={`#/tasks/${task.id}`}>{visible(task.title || task.id || "")}</a>
      {user && <span class="muted">for {visible(user)}</span>}
    </p>
  );
  return { task, request, asker, origin };
}
