import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Plan, Task, TaskState } from "../api/json.ts";
import { type Activity, agentTree, ROOT } from "../state/activity.ts";
import { visible, wordsOf } from "../state/format.ts";
import { describeLimits } from "../state/notes.ts";
import { isFinal, isHalted } from "../state/status.ts";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { moveAmongLinks } from "../ui/keys.ts";
import { Ago, StateBadge } from "../ui/parts.tsx";
import { HostsDialog } from "./hosts.tsx";
import { LimitsDialog } from "./limits.tsx";

const AGENTS_AT_ONCE = 200;

const STEP_STATES: Record<string, TaskState> = {
  PLAN_STEP_STATE_RUNNING: "TASK_STATE_WORKING",
  PLAN_STEP_STATE_DONE: "TASK_STATE_COMPLETED",
  PLAN_STEP_STATE_FAILED: "TASK_STATE_FAILED",
  PLAN_STEP_STATE_CANCELED: "TASK_STATE_CANCELED",
};

interface Props {
  task: Task;
  agents: Activity["agents"];
  chosen: string | undefined;
  isOnActivity: boolean;
  href(agentId: string | undefined): string;
}

export function Sidebar({ task, agents, chosen, isOnActivity, href }: Props): VNode {
  const tree = useMemo(() => agentTree(agents), [agents]);
  const [shown, setShown] = useState(AGENTS_AT_ONCE);
  const waiting = new Set(
    task.status?.inputRequests?.flatMap(({ kind, agentId }) => (kind === "INPUT_KIND_TOOL" ? [] : agentId)),
  );
  const plan = agents.get(chosen ?? ROOT)?.plan ?? agents.get(ROOT)?.plan ?? task.plan;
  // Whatever was at work stands still with a task that nothing works on.
  const reason = isHalted(task) ? task.status?.reason : undefined;
  const linkTo = (id: string | undefined) => ({
    href: href(id),
    "aria-current": isOnActivity && id === chosen,
    tabIndex: id === chosen || id === undefined ? 0 : -1,
  });
  return (
    <aside class="sidebar">
      <section>
        <h2 class="label">Agents</h2>
        <nav class="agents" aria-label="Agents" onKeyDown={moveAmongLinks}>
          <a {...linkTo(undefined)}>All activity</a>
          {tree.slice(0, shown).map(({ agent, depth }) => (
            <a
              key={agent.id}
              {...linkTo(agent.id)}
              class={depth > 0 ? "child" : ""}
              style={{ marginLeft: `${Math.min(depth, 6) * 12}px` }}
              title={agent.job}
            >
              <Dot state={waiting.has(agent.id) ? "TASK_STATE_INPUT_REQUIRED" : agent.state} reason={reason} />
              <b>{agent.name}</b>
              {agent.version && <span class="tag">v{agent.version}</span>}
              {agent.sharedContext && agent.parentId && <span class="tag">fork</span>}
              {agent.job && <small>{visible(agent.job)}</small>}
            </a>
          ))}
        </nav>
        {tree.length > shown && (
          <Button kind="link" onClick={() => setShown(shown + AGENTS_AT_ONCE)}>
            Show more of the {tree.length} agents
          </Button>
        )}
      </section>
      {plan?.steps && <PlanView plan={plan} reason={reason} />}
      {/* A task from a list, which stands in for a moment, lacks most of these. */}
      {task.lastCursor && <Details task={task} />}
    </aside>
  );
}

function Dot({ state, reason }: { state: TaskState; reason: string | undefined }): VNode {
  return <StateBadge bare state={state} reason={state === "TASK_STATE_WORKING" ? reason : undefined} />;
}

function PlanView({ plan: { steps = [] }, reason }: { plan: Plan; reason: string | undefined }): VNode {
  const done = steps.filter(({ state }) => state === "PLAN_STEP_STATE_DONE").length;
  const numbers = new Map(steps.map(({ id }, index) => [id, index + 1]));
  return (
    <section>
      <h2 class="label">
        Plan · {done} of {steps.length}
      </h2>
      <ol class="plan" aria-label="Plan">
        {steps.map(({ id, title = "", state = "", dependsOn }, index) => (
          <li key={id}>
            <Dot state={STEP_STATES[state] ?? "TASK_STATE_SUBMITTED"} reason={reason} />
            <span>
              {index + 1}. {visible(title)}
              {dependsOn && <small> after {dependsOn.map((other) => numbers.get(other)).join(", ")}</small>}
            </span>
          </li>
        ))}
      </ol>
    </section>
  );
}

function Details({ task }: { task: Task }): VNode {
  const [isEditing, setEditing] = useState(false);
  const [isAllowing, setAllowing] = useState(false);
  const { id, config = {}, allowedHosts = [], limits, metadata = {}, createTime, status } = task;
  const { mayChange, may } = useCaller();
  const mayEdit = mayChange && !isFinal(status?.state);
  const facts = [
    ["Model", config.model],
    ["Environment", config.environment],
    ["Approval", wordsOf(config.approval ?? "writes", "APPROVAL_POLICY_")],
    ["Allowed", config.allow?.join(", ")],
    ["User", config.user],
    ...Object.entries(metadata),
  ];
  return (
    <section>
      <h2 class="label">Details</h2>
      <dl class="facts">
        {facts.map(
          ([name = "", value]) =>
            value && (
              <>
                <dt>{visible(name)}</dt>
                <dd>{visible(value)}</dd>
              </>
            ),
        )}
        <dt>Hosts</dt>
        <dd>
          {allowedHosts.join(", ") || "none"}{" "}
          {mayEdit && may("HOSTS") && (
            <Button kind="link" label="Allow hosts" onClick={() => setAllowing(true)}>
              Allow
            </Button>
          )}
        </dd>
        <dt>Limits</dt>
        <dd>
          {describeLimits(limits)}{" "}
          {mayEdit && (
            <Button kind="link" label="Change the limits" onClick={() => setEditing(true)}>
              Change
            </Button>
          )}
        </dd>
        <dt>Created</dt>
        <dd>
          <Ago time={createTime} />
        </dd>
        <dt>Id</dt>
        <dd class="mono whole">{id}</dd>
      </dl>
      {isAllowing && <HostsDialog task={task} onClose={() => setAllowing(false)} />}
      {isEditing && <LimitsDialog task={task} onClose={() => setEditing(false)} />}
    </section>
  );
}
