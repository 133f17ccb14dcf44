// An agent's part in work outside cuebus: it asks the task's actor, and gets exactly one answer.
import { hash } from "node:crypto";
import type { Blobs } from "@cuebus/actors";
import { offloadResult } from "@cuebus/context";
import { type ToolIntent, withNotes } from "@cuebus/functions";
import { type AgentMessage, type ExternalAnswer, type ExternalRequest, toolRequestId } from "@cuebus/protocol";
import { nameSome } from "@cuebus/system";
import { toTask } from "@cuebus/task";
import { journal, type Move, returned, type Situation, storeFiles, together } from "./moves.ts";
import type { OpenCall } from "./state.ts";

const NAMED_FILES_CHARS = 2_000;
const MAX_REASONS = 6;

/** It journals nothing: whoever asks also journals that it waits. */
export function askExternal({ self }: Situation, request: ExternalRequest): Move {
  return { entries: [], send: [toTask(`external:${request.id}`, { type: "external_request", from: self, request })] };
}

export function callTool(situation: Situation, { id, name }: OpenCall, { args, timeoutMs }: ToolIntent): Move {
  const call = { id, name, arguments: JSON.stringify(args) };
  // A task that is restored from a backup can make another call under an id that it had used since.
  const idempotencyKey = hash("sha256", JSON.stringify([situation.task.tenant, situation.task.task, call])).slice(
    0,
    32,
  );
  return together(
    journal({ type: "dispatched", callId: id }),
    askExternal(situation, { kind: "tool", id: toolRequestId(id), timeoutMs, call, idempotencyKey }),
  );
}

/** With all of an answer's text, so that what follows from it needs no I/O. */
export async function withWholeText(message: AgentMessage, blobs: Blobs): Promise<AgentMessage> {
  if (message.type !== "external_answer" || !message.answer.whole) return message;
  const { whole, ...answer } = message.answer;
  return { ...message, answer: { ...answer, text: (await blobs.get(whole)).toString() } };
}

export function toolAnswered(situation: Situation, call: OpenCall, answer: ExternalAnswer): Move {
  const text = textOf(call, answer);
  const { result, files } = offloadResult(call.id, { text, isError: answer.outcome !== "value" });
  return together(returned(call, withNotes(result, describeLanding(answer))), storeFiles(situation, files));
}

function textOf({ name, descriptor }: OpenCall, { outcome, text }: ExternalAnswer): string {
  if (outcome === "value") return text;
  if (outcome === "error") return `${name} failed${text.trim() === "" ? ", and did not say why." : `: ${text}`}`;
  const doubt = descriptor?.changes ? " It may have run all the same: find out before you repeat it." : "";
  return `${name} timed out: no answer came before its deadline.${doubt}`;
}

/** For the model: which of an answer's files are in the workspace, and why any other is not. */
export function describeLanding({ landing }: ExternalAnswer): string[] {
  const { saved = [], refused = [] } = landing ?? {};
  const reasons = [...Map.groupBy(refused, ({ why }) => why)].map(
    ([why, files]) =>
      `Not saved (${why}): ${nameSome(
        files.map(({ path }) => path),
        NAMED_FILES_CHARS / 4,
      )}`,
  );
  return [
    ...(saved.length > 0 ? [`Saved in the workspace: ${nameSome(saved, NAMED_FILES_CHARS)}`] : []),
    ...reasons.slice(0, MAX_REASONS),
  ];
}
