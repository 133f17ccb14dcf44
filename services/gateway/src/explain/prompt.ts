import { isDeepStrictEqual } from "node:util";
import type { PromptMessage } from "@cuebus/protocol";
import * as api from "@cuebus/protocol/api";
import { z } from "zod";
import { clip } from "../present/values.ts";
import { INLINE_BYTES } from "../rpc/limits.ts";
import { encodedBytes, pageSizeOf, readPageToken, takePage, writePageToken } from "../rpc/paging.ts";
import type { Call } from "../rpc/service.ts";
import type { OpenTask, Tasks } from "../tasks/tasks.ts";
import { type Asked, rebuild } from "./rebuild.ts";

const LARGEST_PAGE = 20_000;

const PageToken = z.tuple([z.int().positive(), z.int().nonnegative()]);

export async function getPrompt(
  tasks: Tasks,
  task: OpenTask,
  request: api.GetPromptRequest,
  call: Call,
): Promise<api.GetPromptResponse> {
  const size = pageSizeOf(request.pageSize, LARGEST_PAGE, LARGEST_PAGE);
  const [step, from] = readPageToken(request.pageToken, PageToken) ?? [request.step, 0];
  const { asked, before } = await rebuild(tasks, task, request.agentId, step, call);
  const { functions, messages } = asked.prompt;
  const idOf = (index: number): string => `prompt:${asked.agent}:${asked.step}:${index}`;
  const rest = messages
    .entries()
    .drop(from)
    .map(([index, message]) => fitted(messageOf(message, index), idOf(index)));
  const { items, last } = await takePage(rest, size, (message) => encodedBytes(api.PromptMessage, message));
  return {
    step: asked.step,
    model: asked.model,
    functions: from > 0 ? [] : functions.map((spec) => ({ ...spec, parameters: JSON.stringify(spec.parameters) })),
    messages: items,
    nextPageToken: last ? writePageToken([asked.step, last.index + 1]) : "",
    totalSize: messages.length,
    change: before && changeOf(before, asked, idOf),
    verified: asked.verified,
  };
}

/** `id` is one that a page gave. */
export async function readPromptMessage(
  tasks: Tasks,
  task: OpenTask,
  id: string,
  call: Call,
): Promise<string | undefined> {
  const [, agent, step, index, earlier] = /^prompt:([^:]+):([1-9]\d*):(\d+)(:before)?$/.exec(id) ?? [];
  if (agent === undefined) return undefined;
  const { asked, before } = await rebuild(tasks, task, agent, Number(step), call);
  const message = (earlier ? before : asked)?.prompt.messages[Number(index)];
  return message && JSON.stringify(api.PromptMessage.toJSON(messageOf(message, Number(index))));
}

function changeOf({ prompt: old }: Asked, { prompt: now }: Asked, idOf: (index: number) => string): api.PromptChange {
  const differing = old.messages.findIndex((message, index) => !isSame(message, now.messages[index]));
  const replaced = old.messages[differing];
  return {
    sharedMessages: replaced ? differing : old.messages.length,
    previousMessages: old.messages.length,
    functionsChanged: !isDeepStrictEqual(old.functions, now.functions),
    replaced: replaced && fitted(messageOf(replaced, differing), `${idOf(differing)}:before`),
  };
}

/** By what the provider reads. The marks move at every step, and staleness matters only to its own items. */
function isSame(a: PromptMessage, b: PromptMessage | undefined): boolean {
  const read = (message: PromptMessage): api.PromptMessage => {
    const shown = messageOf(message, 0);
    return { ...shown, cacheBreakpoint: false, stale: shown.stale && shown.providerItems !== "" };
  };
  return a === b || (b !== undefined && isDeepStrictEqual(read(a), read(b)));
}

function messageOf(message: PromptMessage, index: number): api.PromptMessage {
  const common = { index, role: message.role, text: message.text, cacheBreakpoint: message.breakpoint };
  if (message.role === "assistant") {
    const toolCalls = message.calls.map(({ providerId, ...call }) => ({ ...call, id: providerId }));
    const providerItems = message.reasoningRefused ? "" : JSON.stringify(message.native);
    return api.PromptMessage.fromPartial({ ...common, toolCalls, providerItems, stale: message.stale });
  }
  if (message.role !== "tool") return api.PromptMessage.fromPartial(common);
  const images = message.images?.map(({ mediaType, base64 }) => ({ mediaType, data: Buffer.from(base64, "base64") }));
  return api.PromptMessage.fromPartial({ ...common, images, toolCallId: message.providerId, isError: message.isError });
}

function fitted(message: api.PromptMessage, artifactId: string): api.PromptMessage {
  if (encodedBytes(api.PromptMessage, message) <= INLINE_BYTES) return message;
  return { ...message, text: clip(message.text).text, toolCalls: [], images: [], providerItems: "", artifactId };
}
