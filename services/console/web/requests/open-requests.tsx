import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { rpc } from "../api/http.ts";
import type { InputRequest, Task } from "../api/json.ts";
import { type Activity, isFinal } from "../state/activity.ts";
import { counted } from "../state/format.ts";
import { usePulse } from "../ui/pulse.ts";
import { useTitlePart } from "../ui/title.ts";
import { useCards } from "./use-cards.tsx";

/** A call of the caller's tool is no question to whoever looks on. Its row says what it waits for. */
export const openRequestsOf = (task: Task | undefined): InputRequest[] =>
  task?.status?.inputRequests?.filter(({ kind }) => kind !== "INPUT_KIND_TOOL") ?? [];

/** A task's open requests, oldest first. While it has any, the tab's title says so. */
export function OpenRequests({ task, agents }: { task: Task; agents?: Activity["agents"] }): VNode | null {
  const requests = openRequestsOf(task);
  const { cards, answered } = useCards(
    requests.map((request) => ({ task, request, asker: agents?.get(request.agentId ?? "")?.name })),
  );
  const count = requests.length - answered;

  // A hidden tab follows no events.
  const whileHidden = usePulse(async (signal) => {
    if (!document.hidden || isFinal(task.status?.state)) return undefined;
    return openRequestsOf((await rpc("TaskService", "getTask", { taskId: task.id }, { signal })).task).length;
  });
  useTitlePart("alert", (whileHidden ?? count) > 0 ? "Needs you:" : "");

  // It stands at the foot of the page, so to grow for a new card would push up those that are being read.
  const box = useRef<HTMLElement>(null);
  const drawn = useRef<{ cards: number; maxHeight?: number }>({ cards: 0 }).current;
  if (cards.length !== drawn.cards) {
    drawn.maxHeight = cards.length > drawn.cards ? box.current?.getBoundingClientRect().height : undefined;
    drawn.cards = cards.length;
  }

  if (cards.length === 0) return null;
  return (
    <section
      ref={box}
      style={{ maxHeight: drawn.maxHeight && `${drawn.maxHeight}px` }}
      class="requests"
      aria-label="Open requests"
    >
      <p class="requests-count" aria-live="polite">
        {count > 0 ? counted(count, "open request") : "No open request"}
      </p>
      {cards}
    </section>
  );
}
