// The small values of A2A, and where a task's bytes can be fetched.
import { type Message, type Part, Role } from "@a2a-js/sdk";
import type * as api from "@cuebus/protocol/api";

/** In a task's metadata. */
export const MESSAGE_ID = "a2a.messageId";
export const MESSAGE_DIGEST = "a2a.messageDigest";
export const CONTEXT_ID = "a2a.contextId";

/** What every message and event of a task names. */
export interface Place {
  taskId: string;
  contextId: string;
  /** The gateway's HTTP address. */
  http: string | undefined;
}

export function placeOf(task: api.Task, http: string | undefined): Place {
  return { taskId: task.id, contextId: task.metadata[CONTEXT_ID] ?? task.contextId, http };
}

export function part(content: Part["content"], mediaType: string, filename = ""): Part {
  return { content, mediaType, filename, metadata: undefined };
}

export const textPart = (value: string): Part => part({ $case: "text", value }, "text/plain");

/** Whatever ReadArtifact has, for a GET with the caller's key. */
export function urlPart({ http, taskId }: Place, artifactId: string, mediaType: string, filename = ""): Part {
  const query = `id=${encodeURIComponent(artifactId.toWellFormed())}`;
  const value = http ? `${http}/v1/tasks/${taskId}/artifact?${query}` : `cuebus:${artifactId}`;
  return part({ $case: "url", value }, mediaType, filename);
}

export function message({ taskId, contextId }: Place, messageId: string, role: Role, parts: Part[]): Message {
  return { messageId, taskId, contextId, role, parts, metadata: undefined, extensions: [], referenceTaskIds: [] };
}

export const agentSays = (place: Place, messageId: string, parts: Part[]): Message =>
  message(place, messageId, Role.ROLE_AGENT, parts);

export function textOf(said: api.Message | undefined): string {
  return said?.parts.map(({ content }) => (content?.$case === "text" ? content.value : "")).join("") ?? "";
}
