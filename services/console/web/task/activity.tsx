import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Task } from "../api/json.ts";
import { type Activity, type Draft, ROOT, type Row } from "../state/activity.ts";
import { viewCall } from "../state/calls.ts";
import { duration, headOf, textOf, visible } from "../state/format.ts";
import { hrefOf } from "../state/route.ts";
import { isFinal, isHalted } from "../state/status.ts";
import { LongText } from "../ui/long-text.tsx";
import { Empty } from "../ui/parts.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";

const DRAFT_TAIL_CHARS = 1_500;
const LATEST_ROWS = 5;

interface Props {
  task: Task;
  activity: Activity;
  /** Absent for all of them. */
  agentId?: string | undefined;
  /** A call shows its result only when it is opened. */
  isBrief?: boolean;
  stepHref(agentId: string, step: number): string;
  fileHref(path: string): string;
}

const isFromUser = (row: Row): boolean => row.type === "message" && row.fromUser;

/** What a parent told its child. Among all the activity, the `delegate` call shows it already. */
const isInstruction = (row: Row): boolean => isFromUser(row) && row.agentId !== "";

export function ActivityView(props: Props): VNode {
  const { task, activity, agentId } = props;
  const hasEnded = isFinal(task.status?.state);
  const rows = useMemo(() => {
    if (!agentId) return activity.rows.filter((row) => !isInstruction(row));
    // The first row is the task. What a person says after it is for every agent.
    const isSteering = (row: Row, index: number): boolean => index > 0 && isFromUser(row) && row.agentId === "";
    return activity.rows.filter((row, index) => (row.agentId || ROOT) === agentId || isSteering(row, index));
  }, [activity.rows, agentId]);
  const drafts = hasEnded || isHalted(task) ? [] : [...activity.drafts].filter(([id]) => (agentId ?? id) === id);
  const count = rows.length + drafts.length + (hasEnded && (agentId ?? ROOT) === ROOT ? 1 : 0);
  if (count === 0 && activity.isPartial) return <p class="empty">Loading the steps…</p>;
  if (count === 0) return <Empty title="Nothing has happened yet" />;

  function draw(index: number): VNode {
    const row = rows[index];
    const [id, draft] = drafts[index - rows.length] ?? [];
    if (row) return <Entry key={row.type} row={row} {...props} />;
    return id && draft ? <DraftEntry name={activity.agents.get(id)?.name} draft={draft} /> : <Ending task={task} />;
  }
  return (
    <VirtualList label="Activity" count={count} estimatePx={84} row={draw} follows awaitsEarlier={activity.isPartial} />
  );
}

/** The conversation shows what people said and were asked, and a sub-agent's words are for its parent. */
function isWork(row: Row): boolean {
  if (row.type === "message") return !row.fromUser && row.agentId === ROOT;
  return row.type === "note" ? !row.isOfRequest : !viewCall(row.call).isQuestion;
}

/** The last few things that a task's agents did. */
export function LatestWork(props: Props): VNode | null {
  const { rows, drafts, agents } = props.activity;
  const from = Math.max(0, rows.length - 4 * LATEST_ROWS);
  const latest = useMemo(
    () => [...rows.slice(from).entries()].filter(([, row]) => isWork(row)).slice(-LATEST_ROWS),
    [rows],
  );
  const draft = drafts.get(ROOT);
  const isThinking = draft && !draft.text && !isHalted(props.task);
  if (latest.length === 0 && !isThinking) return null;
  return (
    <section class="latest" aria-label="Latest work">
      {latest.map(([index, row]) => (
        <Entry key={from + index} row={row} {...props} isBrief />
      ))}
      {isThinking && <DraftEntry name={agents.get(ROOT)?.name} draft={draft} />}
    </section>
  );
}

function Frame({ who, kind, children }: { who: ComponentChildren; kind: string; children: ComponentChildren }): VNode {
  return (
    <article class={`entry ${kind}`}>
      <div class="entry-who">{who}</div>
      <div class="entry-body">{children}</div>
    </article>
  );
}

function Entry({ row, ...props }: Props & { row: Row }): VNode {
  const { task, activity, stepHref } = props;
  const name = activity.agents.get(row.agentId)?.name;
  const fromUser = isFromUser(row);
  const who = (
    <>
      <span title={new Date(row.time).toLocaleString()}>
        {isInstruction(row) ? "Instruction" : fromUser ? "User" : name}
      </span>
      {row.type !== "note" && row.step > 0 && (
        <a href={stepHref(row.agentId, row.step)} title="Show the prompt of this step">
          step {row.step}
        </a>
      )}
    </>
  );
  const whole =
    row.type === "message" && row.wholeId ? { taskId: task.id ?? "", content: { artifact: row.wholeId } } : undefined;
  return (
    <Frame who={who} kind={row.type === "note" ? `note ${row.tone}` : fromUser ? "user" : row.type}>
      {row.type === "call" ? (
        <CallBody row={row} {...props} />
      ) : (
        <LongText text={row.text} lines={row.type === "note" || props.isBrief ? 3 : 12} class="prose" whole={whole} />
      )}
    </Frame>
  );
}

function CallBody({ row, task, isBrief, fileHref }: Props & { row: Row & { type: "call" } }): VNode {
  const { call, result, time, endTime } = row;
  const [isOpen, setOpen] = useState(false);
  const { headline, isQuestion, fields } = useMemo(() => viewCall(call), [call]);
  const wholeOf = (isCut: boolean | undefined, kind: string) =>
    isCut ? { taskId: task.id ?? "", content: { artifact: `${kind}:${call.id}` } } : undefined;
  const request = task.status?.inputRequests?.find(({ toolCall }) => toolCall?.id === call.id);
  const waits = request?.kind === "INPUT_KIND_TOOL" ? "waits for the caller's program" : "waits for you";
  const runs = isHalted(task) ? "stopped" : "running…";
  const unfinished = isFinal(task.status?.state) ? "no result" : isQuestion || request ? waits : runs;
  const shown = isOpen || !isBrief ? result : undefined;
  return (
    <div class={`call-box ${result?.isError ? "failed" : ""}`}>
      <button type="button" class="call-head disclosure" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <b>{visible(headOf(call.name ?? "", 60))}</b>
        <code>{visible(headOf(headline, 300)).replaceAll("\n", " ↵ ")}</code>
        {result?.isError && <span class="badge bad">error</span>}
        <small>{endTime ? duration(Date.parse(endTime) - Date.parse(time)) : unfinished}</small>
      </button>
      {isOpen &&
        fields.map(([name, value]) => (
          <div key={name} class="argument">
            <span class="muted">{visible(name)}</span>
            <LongText text={value} lines={20} class="wrapped" whole={wholeOf(call.truncated, "call")} />
          </div>
        ))}
      {shown?.result && <LongText text={shown.result} lines={4} whole={wholeOf(shown.truncated, "result")} />}
      {shown?.outputPath && (
        <a class="offloaded" href={fileHref(shown.outputPath)}>
          The model saw an excerpt. Open the whole output
        </a>
      )}
    </div>
  );
}

function DraftEntry({ name, draft: { text, reasoning } }: { name: string | undefined; draft: Draft }): VNode {
  const written = text || reasoning;
  const tail =
    written.length > DRAFT_TAIL_CHARS ? `…${[...written.slice(-DRAFT_TAIL_CHARS)].slice(1).join("")}` : written;
  return (
    <Frame who={name} kind="draft">
      <pre class={`prose ${text ? "" : "muted"}`}>{visible(tail) || "Thinking…"}</pre>
    </Frame>
  );
}

function Ending({ task }: { task: Task }): VNode {
  const isAnswered = task.status?.state === "TASK_STATE_COMPLETED";
  return (
    <div class="entry ending">
      <span />
      {isAnswered ? <a href={hrefOf(`/tasks/${task.id}`)}>Read the answer</a> : <Stoppage task={task} />}
    </div>
  );
}

/** Why a task has ended with no answer. */
export function Stoppage({ task: { status = {} } }: { task: Task }): VNode {
  const isCanceled = status.state === "TASK_STATE_CANCELED";
  return (
    <div class={`stoppage ${isCanceled ? "plain" : "bad"}`}>
      <p>
        <b>{isCanceled ? "It was canceled before it answered." : "It failed."}</b> <code>{status.reason}</code>
      </p>
      {status.message && <LongText text={textOf(status.message)} lines={20} class="prose" />}
    </div>
  );
}
