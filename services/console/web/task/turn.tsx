import type { RefObject, VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { readPages, rpc } from "../api/http.ts";
import type { Task, TaskEvent } from "../api/json.ts";
import { Answer } from "../reading/answer.tsx";
import { type Activity, ROOT } from "../state/activity.ts";
import { counted, dollars, duration, visible } from "../state/format.ts";
import { hrefOf, type Query } from "../state/route.ts";
import { isFinal } from "../state/status.ts";
import { type Said, saidIn, type Turn } from "../state/thread.ts";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { useLoad } from "../ui/hooks.ts";
import { LongText } from "../ui/long-text.tsx";
import { Ago, Problem, StateBadge } from "../ui/parts.tsx";
import { LatestWork, Stoppage } from "./activity.tsx";
import { Rating } from "./rating.tsx";
import type { Watched } from "./use-thread.ts";

const FILES_NAMED = 12;

const CAPTIONS: Record<Said["kind"], string> = {
  task: "Asked",
  steering: "Steered",
  question: "Question",
  reply: "Answered",
  declined: "Declined to answer",
};

interface Props {
  turn: Turn;
  /** Where the page follows this turn already. */
  watched: Watched | undefined;
  isShown: boolean;
  isNear: boolean;
  isAlone: boolean;
}

export function TurnView({ turn, watched, isShown, isNear, isAlone }: Props): VNode {
  const { number, follows, isAfterGap } = turn;
  const { id: taskId = "", title = "", createTime = "", status } = turn.task;
  const { mayChange } = useCaller();
  const ref = useRef<HTMLElement>(null);
  const isWanted = useCameNear(ref, isNear || Boolean(watched));
  const followed = watched?.snapshot.value;
  const hasEnded = isFinal(status?.state);
  const own = useLoad(
    async (signal) =>
      isWanted && !watched ? (await rpc("TaskService", "getTask", { taskId }, { signal })).task : null,
    "",
    `${isWanted} ${!watched} ${status?.updateTime}`,
  );
  // A list's task has no answer, so the last whole one stands in while the page goes from turn to turn.
  const whole = useRef<Task>(undefined);
  whole.current =
    [followed, own.value, whole.current].find((task) => task?.status?.state === status?.state) ?? undefined;
  const events = useLoad<TaskEvent[]>(
    async (signal, before = []) => (isWanted ? before.concat(await readSaid(taskId, before.at(-1), signal)) : before),
    "",
    `${isWanted} ${status?.updateTime} ${hasEnded || (watched?.activity.said ?? turn.task.steps)}`,
  );
  const said = useMemo(() => saidIn(events.value ?? [], hasEnded), [events.value, hasEnded]);
  const task = whole.current ?? turn.task;
  const href = (query?: Query): string => hrefOf(`/tasks/${taskId}`, query);
  return (
    <section ref={ref} class={`turn ${isShown ? "shown" : ""}`} aria-label={`Turn ${number}`}>
      {isAfterGap && <p class="gap">The turn before this one was deleted or has expired. This one has its history.</p>}
      {!isAlone && (
        <h2 class="turn-head">
          <a href={href()} aria-current={isShown}>
            Turn {number}
          </a>
          {follows > 0 && follows < number - 1 && <span>follows up on turn {follows}, without the turns since</span>}
        </h2>
      )}
      {(said.length > 0 ? said : [{ kind: "task", text: title, time: createTime } as const]).map((one, index) => (
        <Bubble key={index} taskId={taskId} {...one} />
      ))}
      <Problem error={events.error ?? own.error} />
      <WorkLine task={turn.task} href={href} isWatched={Boolean(watched)} />
      {!hasEnded ? (
        watched && <UnderWay task={task} activity={watched.activity} href={href} />
      ) : whole.current ? (
        <div class="reply">
          <Outcome task={task} />
          <div class="reply-foot">
            <ChangedFiles task={task} href={href} />
            {isShown && mayChange && <Rating task={task} />}
          </div>
        </div>
      ) : (
        <p class="reply unread muted">Loading the answer…</p>
      )}
    </section>
  );
}

async function readSaid(taskId: string, last: TaskEvent | undefined, signal: AbortSignal): Promise<TaskEvent[]> {
  const request = { taskId, afterCursor: last?.cursor, conversationOnly: true, pageSize: 1_000 };
  const pages = await readPages((pageToken) =>
    rpc("TaskService", "listTaskEvents", { ...request, pageToken }, { signal }),
  );
  return pages.flatMap(({ events = [] }) => events);
}

/** True from when it is, or the element first comes within a screen of being seen. */
function useCameNear(ref: RefObject<HTMLElement | null>, isNear: boolean): boolean {
  const [hasCome, setCome] = useState(isNear);
  useEffect(() => {
    if (hasCome || isNear || !ref.current) return setCome(true);
    const options = { root: ref.current.closest("main"), rootMargin: "100% 0px" };
    const sight = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && setCome(true), options);
    sight.observe(ref.current);
    return () => sight.disconnect();
  }, [hasCome, isNear]);
  return hasCome;
}

function Bubble({ taskId, kind, text, time, wholeId }: Said & { taskId: string }): VNode {
  const whole = wholeId ? { taskId, content: { artifact: wholeId } } : undefined;
  return (
    <article class={`said ${kind === "question" ? "by-agent" : "by-person"}`}>
      <small>
        {CAPTIONS[kind]} · <Ago time={time} />
      </small>
      {text && <LongText text={text} lines={8} class="prose" whole={whole} />}
    </article>
  );
}

type Linked = { task: Task; href(query?: Query): string };

function WorkLine({
  task: { status, steps = 0, usage, createTime = "" },
  href,
  isWatched,
}: Linked & { isWatched: boolean }): VNode {
  const hasEnded = isFinal(status?.state);
  const figures = [
    hasEnded ? `Took ${duration(Date.parse(status?.updateTime ?? "") - Date.parse(createTime))}` : "Its work so far",
    steps > 0 && counted(steps, "step"),
    !!usage?.costUsd && dollars(usage.costUsd),
  ];
  return (
    <p class="work-line">
      <StateBadge bare={hasEnded || isWatched} state={status?.state} reason={status?.reason} />
      <a href={href({ tab: "activity" })} title="Show every step">
        {figures.filter(Boolean).join(" · ")} <span aria-hidden="true">›</span>
      </a>
    </p>
  );
}

function UnderWay({ task, activity, href }: Linked & { activity: Activity }): VNode {
  const draft = activity.drafts.get(ROOT)?.text;
  return (
    <>
      <LatestWork
        task={task}
        activity={activity}
        stepHref={(of, step) => href({ tab: "conversation", of, step })}
        fileHref={(file) => href({ tab: "files", file })}
      />
      {draft && (
        <div class="reply" aria-busy="true">
          <pre class="prose streaming">{visible(draft)}</pre>
        </div>
      )}
    </>
  );
}

function Outcome({ task }: { task: Task }): VNode {
  if (task.status?.state !== "TASK_STATE_COMPLETED") return <Stoppage task={task} />;
  return (
    <article class="answer">
      <Answer task={task} title={<h2 class="label">Answer</h2>} />
    </article>
  );
}

function ChangedFiles({ task: { artifacts = [] }, href }: Linked): VNode | null {
  const [showsAll, setShowsAll] = useState(false);
  const paths = artifacts.flatMap(({ artifactId = "" }) => /^file:(.*)/s.exec(artifactId)?.[1] ?? []);
  if (paths.length === 0) return null;
  return (
    <p class="chips">
      <small>{counted(paths.length, "file")}</small>
      {paths.slice(0, showsAll ? undefined : FILES_NAMED).map((file) => (
        <a key={file} class="chip mono" href={href({ tab: "files", file })}>
          {visible(file)}
        </a>
      ))}
      {!showsAll && paths.length > FILES_NAMED && (
        <Button kind="link" onClick={() => setShowsAll(true)}>
          and {paths.length - FILES_NAMED} more
        </Button>
      )}
    </p>
  );
}
