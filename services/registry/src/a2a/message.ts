// What is said to a remote agent. Most read only the text, so all but the files is in the text.
import { Message, Part, Role } from "@a2a-js/sdk";
import type { Answer, Work } from "@cuebus/protocol";
import { nameSome } from "@cuebus/system";
import { lookup } from "mime-types";

export interface SentFile {
  path: string;
  bytes: Buffer;
}

export function workMessage(messageId: string, work: Work, standing: string[], files: SentFile[]): Message {
  const { instruction, history = [], outputSchema } = work;
  const earlier = history.map(({ role, text }) => `${role === "user" ? "User" : "Agent"}: ${text}`);
  const paths = files.map(({ path }) => path);
  const text = [
    ...standing.filter((words) => words.trim() !== ""),
    ...(earlier.length > 0 ? ["The conversation so far:", ...earlier, "The new message:"] : []),
    instruction,
    ...(files.length > 0 ? [`Attached files: ${nameSome(paths, 2_000)}`] : []),
    ...(outputSchema ? [`Answer with only JSON that fits this JSON Schema: ${JSON.stringify(outputSchema)}`] : []),
  ];
  const attached = files.map(({ path, bytes }) => ({
    ...Part.fromJSON({ filename: path.toWellFormed(), mediaType: lookup(path) || "application/octet-stream" }),
    content: { $case: "raw" as const, value: bytes },
  }));
  const message = textMessage({ messageId, metadata: outputSchema && { outputSchema } }, text.join("\n\n"));
  return { ...message, parts: [...message.parts, ...attached] };
}

export function answerMessage(messageId: string, task: { id: string; contextId: string }, answer: Answer): Message {
  const { decision, text = "" } = answer;
  const words = {
    answered: text,
    approved: text,
    denied: `The user declined to answer. ${text}`.trim(),
    unattended: "Nobody can be asked. Use your own judgement, and say what you assumed.",
  };
  return textMessage({ messageId, taskId: task.id, contextId: task.contextId }, words[decision]);
}

const textMessage = (fields: object, text: string): Message =>
  Message.fromJSON({ ...fields, role: Role.ROLE_USER, parts: [{ text }] });
