// What goes with a call of an MCP tool, and its result as a command's output.
import type { CallToolResult } from "@modelcontextprotocol/client";
import type { Caller } from "../headers.ts";
import { type Answer, PLAIN_TEXT } from "../visit.ts";

const TOOL_ERROR = 422;

export function metaOf({ task, tenant, user, metadata }: Caller, key: string | undefined): Record<string, unknown> {
  return {
    "cuebus/task-id": task,
    "cuebus/tenant": tenant,
    "cuebus/user": user,
    "cuebus/metadata": metadata,
    "cuebus/idempotency-key": key,
  };
}

/** Structured content is JSON. Text is text, and anything else is the list of blocks as JSON, beside any structured content. */
export function answerOf({ content, structuredContent, isError }: CallToolResult): Answer {
  const status = isError ? TOOL_ERROR : 200;
  const texts = content.flatMap((block) => (block.type === "text" ? block.text : []));
  const isText = texts.length === content.length;
  if (isText && (structuredContent === undefined || (isError && texts.length > 0))) {
    return { status, headers: PLAIN_TEXT, body: texts.join("\n") };
  }
  return {
    status,
    headers: { "content-type": "application/json" },
    body: JSON.stringify(
      isText ? structuredContent : structuredContent === undefined ? content : { structuredContent, content },
    ),
  };
}
