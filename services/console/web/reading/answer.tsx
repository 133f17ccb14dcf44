import type { ComponentChildren, VNode } from "preact";
import { readContent } from "../api/http.ts";
import type { Task } from "../api/json.ts";
import { textOf } from "../state/format.ts";
import { useLoad } from "../ui/hooks.ts";
import { MAX_SHOWN_BYTES } from "../ui/long-text.tsx";
import { Awaiting } from "../ui/parts.tsx";
import { Reader } from "./reader.tsx";

const ANSWER = { artifact: "answer" };

/** A completed task's answer. Where the task holds only a reference to it, or no message, it is fetched. */
export function Answer({ task, title }: { task: Task; title?: ComponentChildren }): VNode {
  const { id: taskId = "", status: { message } = {} } = task;
  const isInline = message?.parts?.some((part) => part.text !== undefined);
  const fetched = useLoad(async (signal) => {
    if (isInline) return undefined;
    const { blob, isWhole } = await readContent(taskId, ANSWER, { signal, maxBytes: MAX_SHOWN_BYTES });
    return { text: await blob.text(), isWhole };
  }, taskId);
  const answer = isInline ? { text: textOf(message), isWhole: true } : fetched.value;
  if (!answer) return <Awaiting loaded={fetched} what="the answer" />;
  if (!answer.text.trim()) return <p class="muted">The task ended without an answer.</p>;
  const isJson = message?.parts?.some(({ mediaType }) => mediaType === "application/json");
  const stored = { taskId, content: ANSWER, isWhole: answer.isWhole };
  return (
    <Reader key={taskId} text={answer.text} name={`answer.${isJson ? "json" : "md"}`} title={title} stored={stored} />
  );
}
