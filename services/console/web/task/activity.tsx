import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Task } from "../api/json.ts";
import { type Activity, type Draft, isFinal, ROOT, type Row } from "../state/activity.ts";
import { viewCall } from "../state/calls.ts";
import { duration, headOf, indentedJson, textOf, visible, wordsOf } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { LongText } from "../ui/long-text.tsx";
import { Empty } from "../ui/parts.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";

const DRAFT_TAIL_CHARS = 1_500;
const FILES_NAMED = 12;

interface Props {
  task: Task;
  activity: Activity;
  /** Absent for all of them. */
  agentId: string | undefined;
  stepHref(agentId: string, step: number): string;
  fileHref(path: string): string;
}

/** What a parent told its child. Among all the activity, the `delegate` call shows it already. */
const isInstruction = (row: Row): boolean => row.type === "message" && row.fromUser && row.agentId !== "";

export function ActivityView(props: Props): VNode {
  const { task, activity, agentId } = props;
  const hasEnded = isFinal(task.status?.state);
  const showsOutcome = hasEnded && (agentId ?? ROOT) === ROOT;
  const answer = showsOutcome ? textOf(task.status?.message) : "";
  const rows = useMemo(() => {
    const own = agentId
      ? activity.rows.filter((row) => (row.agentId || ROOT) === agentId)
      : activity.rows.filter((row) => !isInstruction(row));
    const last = own.at(-1);
    // The last reply is the answer, which the outcome shows.
    return last?.type === "message" && !last.fromUser && last.text === answer ? own.slice(0, -1) : own;
  }, [activity.rows, agentId, answer]);
  const drafts = hasEnded ? [] : [...activity.drafts].filter(([id]) => (agentId ?? id) === id);
  const count = rows.length + drafts.length + (showsOutcome ? 1 : 0);
  if (count === 0) return <Empty title="Nothing has happened yet" />;

  function draw(index: number): VNode {
    const row = rows[index];
    const [id, draft] = drafts[index - rows.length] ?? [];
    if (row) return <Entry key={row.type} row={row} {...props} />;
    return id && draft ? <DraftEntry name={activity.agents.get(id)?.name} draft={draft} /> : <Outcome {...props} />;
  }
  return <VirtualList label="Activity" count={count} estimatePx={84} row={draw} follows />;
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
  const fromUser = row.type === "message" && row.fromUser;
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
        <LongText text={row.text} lines={row.type === "note" ? 3 : 12} class="prose" whole={whole} />
      )}
    </Frame>
  );
}

function CallBody({ row, task, fileHref }: Props & { row: Row & { type: "call" } }): VNode {
  const { call, result, time, endTime } = row;
  const [isOpen, setOpen] = useState(false);
  const { headline, isQuestion, fields } = useMemo(() => viewCall(call), [call]);
  const wholeOf = (isCut: boolean | undefined, kind: string) =>
    isCut ? { taskId: task.id ?? "", content: { artifact: `${kind}:${call.id}` } } : undefined;
  const request = task.status?.inputRequests?.find(({ toolCall }) => toolCall?.id === call.id);
  const waits = request?.kind === "INPUT_KIND_TOOL" ? "waits for the caller's program" : "waits for you";
  const unfinished = isFinal(task.status?.state) ? "no result" : isQuestion || request ? waits : "running…";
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
      {result?.result && <LongText text={result.result} lines={4} whole={wholeOf(result.truncated, "result")} />}
      {result?.outputPath && (
        <a class="offloaded" href={fileHref(result.outputPath)}>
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

function Outcome({ task, activity, stepHref, fileHref }: Props): VNode {
  const { id: taskId = "", status = {}, artifacts = [] } = task;
  const [showsAll, setShowsAll] = useState(false);
  const isAnswer = status.state === "TASK_STATE_COMPLETED";
  const parts = status.message?.parts ?? [];
  const url = parts.find((part) => part.url)?.url;
  const data = parts.find((part) => "data" in part);
  const text = url
    ? "It is too large to show at once."
    : data
      ? indentedJson(textOf(status.message))
      : textOf(status.message);
  const paths = artifacts.flatMap(({ artifactId = "" }) => /^file:(.*)/s.exec(artifactId)?.[1] ?? []);
  const step = activity.agents.get(ROOT)?.step;
  const who = (
    <>
      <span>{isAnswer ? "Answer" : wordsOf(status.state, "TASK_STATE_")}</span>
      {isAnswer && !!step && <a href={stepHref(ROOT, step)}>step {step}</a>}
    </>
  );
  return (
    <Frame who={who} kind={`outcome ${isAnswer ? "good" : status.state === "TASK_STATE_CANCELED" ? "plain" : "bad"}`}>
      {status.reason && <code>{status.reason}</code>}
      <LongText
        text={text || "The task has ended."}
        lines={200}
        class={data ? "wrapped" : "prose"}
        whole={url ? { taskId, content: { artifact: url } } : undefined}
      />
      {paths.length > 0 && (
        <p class="chips">
          {paths.slice(0, showsAll ? undefined : FILES_NAMED).map((path) => (
            <a key={path} class="chip mono" href={fileHref(path)}>
              {visible(path)}
            </a>
          ))}
          {!showsAll && paths.length > FILES_NAMED && (
            <Button kind="link" onClick={() => setShowsAll(true)}>
              and {paths.length - FILES_NAMED} more
            </Button>
          )}
        </p>
      )}
    </Frame>
  );
}
