import type { VNode } from "preact";
import type { InputRequest, Task } from "../api/json.ts";
import type { Activity } from "../state/activity.ts";
import { RequestCard } from "../task/request.tsx";

/** A call of the caller's tool is no question to whoever looks on. Its row says what it waits for. */
export const openRequestsOf = (task: Task | undefined): InputRequest[] =>
  task?.status?.inputRequests?.filter(({ kind }) => kind !== "INPUT_KIND_TOOL") ?? [];

export function OpenRequests({ task, agents }: { task: Task; agents?: Activity["agents"] }): VNode | null {
  const requests = openRequestsOf(task);
  if (requests.length === 0) return null;
  return (
    <section class="requests" aria-label="Open requests">
      {requests.map((request) => (
        <RequestCard
          key={request.id}
          task={task}
          request={request}
          asker={agents?.get(request.agentId ?? "")?.name}
          onChange={() => {}}
        />
      ))}
    </section>
  );
}
