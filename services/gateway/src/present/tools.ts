// The caller's tools, and their calls, as the API shows them.
import type { CallerTool, ExternalAnswer } from "@cuebus/protocol";
import * as api from "@cuebus/protocol/api";
import { holdsLongNumber, withLongIntegersQuoted } from "@cuebus/system";
import type { OpenToolCall } from "@cuebus/task";
import { INLINE_BYTES } from "../rpc/limits.ts";
import { clip, durationOf, toolCallOf } from "./values.ts";

export function toolOf({ name, description, parameters, timeoutMs, readOnly }: CallerTool): api.Tool {
  return {
    ...{ name, description, readOnly },
    timeout: durationOf(timeoutMs),
    inputSchema: withLongIntegersQuoted(parameters) as api.Tool["inputSchema"],
    inputSchemaJson: holdsLongNumber(parameters) ? JSON.stringify(parameters) : undefined,
  };
}

/** Arguments are of no use in part, so they come whole while they fit in `room`, and otherwise cut to `chars`. */
export function toolRequestOf(
  {
    request: { id, call, idempotencyKey },
    from,
    at,
    deadline,
  }: Pick<OpenToolCall, "request" | "from" | "at" | "deadline">,
  room = INLINE_BYTES,
  chars?: number,
): api.InputRequest {
  return api.InputRequest.fromPartial({
    id,
    kind: api.InputKind.INPUT_KIND_TOOL,
    agentId: from.id,
    text: `The agent has called the tool ${call.name}, and waits for its result.`,
    toolCall: toolCallOf(call, Buffer.byteLength(call.arguments) <= room ? Infinity : chars),
    createTime: new Date(at),
    deadline: new Date(deadline),
    idempotencyKey,
  });
}

/** The result's whole text is with the call's own event. */
export function toolAnswerOf({ outcome, text }: ExternalAnswer): api.Answer {
  const decision = outcome === "expired" ? api.Decision.DECISION_EXPIRED : api.Decision.DECISION_ANSWERED;
  return { decision, text: clip(text).text, isError: outcome !== "value" || undefined, files: [], fromTool: true };
}
