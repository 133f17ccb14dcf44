// What a task's events say about how its context was managed.
import type { TaskHandle } from "@cuebus/client/source";
import { functionNamed } from "@cuebus/functions";
import { ReductionKind } from "@cuebus/protocol/api";
import type { Result } from "./results.ts";

const ENDED_BY_US = new Set(["MODEL_OUT_OF_TIME", "MODEL_REPLY_TOO_LARGE"]);
const CONTEXT_FOLDER = /(\.\.|\/task)\/context(?![\w.-])/;

export type Measures = Pick<Result, "compactions" | "summaries" | "offloads" | "readBacks" | "modelSeconds">;

/** Follows the task to its end. `outage` is the error of its last model call, if that failed. */
export async function measure(
  task: TaskHandle<unknown>,
  signal: AbortSignal,
): Promise<{ measures: Measures; outage: string }> {
  const measures = { compactions: 0, summaries: 0, offloads: 0, readBacks: 0 };
  const readsOfContext = new Set<string>();
  let modelMs = 0;
  let outage = "";
  for await (const { kind } of task.events({ signal })) {
    if (kind?.$case === "contextReduced") {
      measures[kind.value.kind === ReductionKind.REDUCTION_KIND_SUMMARY ? "summaries" : "compactions"]++;
    }
    if (kind?.$case === "modelCallFinished") {
      const { seconds = 0, nanos = 0 } = kind.value.duration ?? {};
      modelMs += 1000 * seconds + nanos / 1e6;
      if (!ENDED_BY_US.has(kind.value.errorReason)) outage = kind.value.error;
    }
    if (
      kind?.$case === "toolCallStarted" &&
      kind.value.toolCall &&
      functionNamed(kind.value.toolCall.name)?.readsFiles
    ) {
      const { id, truncated, arguments: start } = kind.value.toolCall;
      if (CONTEXT_FOLDER.test(truncated ? await task.readText(`call:${id}`) : start)) readsOfContext.add(id);
    }
    if (kind?.$case === "toolCallFinished") {
      if (kind.value.outputPath) measures.offloads++;
      if (readsOfContext.has(kind.value.toolCallId) && !kind.value.isError) measures.readBacks++;
    }
  }
  return { measures: { ...measures, modelSeconds: Math.round(modelMs) / 1000 }, outage };
}
