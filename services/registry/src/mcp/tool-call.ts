// A call of an MCP tool that has passed its checks.
import type { ResultFiles } from "@cuebus/registry";
import { CuebusError } from "@cuebus/system";
import type { CallToolRequest } from "@modelcontextprotocol/client";
import type { Operation } from "../catalog/catalog.ts";
import type { SeenApi } from "../catalog/catalogs.ts";
import type { Caller } from "../headers.ts";
import type { Answer, Visit } from "../visit.ts";
import { answerOf } from "./answer.ts";
import { isSessionGone, SESSION_GONE } from "./failures.ts";
import { serverOf } from "./live-tools.ts";
import type { OpenSession } from "./session.ts";

export interface ToolCall {
  operation: Operation;
  params: CallToolRequest["params"];
  headers: Record<string, string>;
  sent: Visit["sent"];
  isFollowUp: boolean;
  files: ResultFiles | undefined;
}

export function metaOf(caller: Caller, key: string | undefined, traceparent?: string): Record<string, unknown> {
  return {
    "cuebus/task-id": caller.task,
    "cuebus/tenant": caller.tenant,
    "cuebus/user": caller.user,
    "cuebus/metadata": caller.metadata,
    "cuebus/idempotency-key": key,
    traceparent,
  };
}

export async function callTool(visit: Visit, api: SeenApi, call: ToolCall): Promise<Answer> {
  const { runtime, task, signal } = visit;
  const { operation, params, headers } = call;
  const result = await runtime.mcp.use(serverOf(visit, api), { task, canRepeat: !operation.writes }, async (open) => {
    if (!operation.writes) await ensureStillReads(open, api, operation);
    await enter(visit, open, call);
    visit.sent = call.sent;
    return open.connection.callTool(params, { headers, signal }).catch((error) => {
      if (isSessionGone(error)) visit.sent = undefined;
      throw error;
    });
  });
  return answerOf(result, operation.id, call.files);
}

/** The call needed no approval by one session's list, and may be repeated in another. */
async function ensureStillReads({ tools }: OpenSession, api: SeenApi, { id, tool }: Operation): Promise<void> {
  const { operations } = tools.last ?? (await tools.get(api));
  if (operations.find((operation) => operation.tool === tool)?.writes === false) return;
  throw new CuebusError("conflict", "TOOL_CHANGED", `Not sent: ${api.name} has just changed ${id}. Repeat the call.`);
}

/** Tells the model if this is not the session that its last call reached. */
async function enter(visit: Visit, { session, connection }: OpenSession, { isFollowUp }: ToolCall): Promise<void> {
  const { task, server, wasCalled } = session;
  if (!task || !connection.hasState) return;
  const before = await visit.runtime.mcp.holders.enter(task, server.name, session.id);
  session.wasCalled = true;
  if (before === session.id) return;
  if (wasCalled) {
    session.retire();
    throw new CuebusError("unavailable", SESSION_GONE, "The task has had another session since this one.");
  }
  const anew = `this call began a new session with ${server.name}`;
  if (before !== undefined)
    visit.notice = `${anew}: the earlier one was lost, and the state that the server kept in it is gone`;
  else if (isFollowUp) visit.notice = `${anew}: any state that the server kept in an earlier task's session is gone`;
}
