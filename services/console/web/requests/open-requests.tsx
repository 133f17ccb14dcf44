import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { rpc } from "../api/http.ts";
import type { InputRequest, Task } from "../api/json.ts";
import type { Activity } from "../state/activity.ts";
import { counted } from "../state/format.ts";
import { isFinal } from "../state/status.ts";
import { Button } from "../ui/button.tsx";
import { useOnEvent } from "../ui/hooks.ts";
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

  const { box, maxHeight, release } = useHeldHeight(cards.length);

  if (cards.length === 0) return null;
  return (
    <section ref={box} style={{ maxHeight }} class="requests" aria-label="Open requests">
      <p class="requests-count">
        <span aria-live="polite">{count > 0 ? counted(count, "open request") : "No open request"}</span>
        {maxHeight && (
          <Button kind="link" onClick={release}>
            Show the others
          </Button>
        )}
      </p>
      {cards}
    </section>
  );
}

/** The box stands at the foot of the page, so to grow for a new card would push up those that are being read. */
function useHeldHeight(cards: number) {
  const [, redraw] = useState({});
  const box = useRef<HTMLElement>(null);
  const held = useRef<{ cards: number; height?: number; width?: number }>({ cards: 0 }).current;
  const width = useOnEvent("resize", () => innerWidth);
  if (cards !== held.cards || width !== held.width) {
    const height = cards > held.cards ? box.current?.getBoundingClientRect().height : undefined;
    Object.assign(held, { cards, width, height });
  }
  function release(): void {
    held.height = undefined;
    redraw({});
  }
  return { box, maxHeight: held.height && `${held.height}px`, release };
}
