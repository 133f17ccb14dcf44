// How a request for input is put to a person, on a terminal or as commands to run.
import type { TaskHandle } from "@cuebus/client/source";
import { InputKind, type InputRequest } from "@cuebus/protocol/api";
import { indented, shellWord } from "../display/text.ts";
import { argumentsOf } from "./lines.ts";

/** The caller's program settles such a request, so nobody is prompted for it. */
export const isToolCall = ({ kind }: InputRequest): boolean => kind === InputKind.INPUT_KIND_TOOL;

/** All of a request, never cut, since a person approves what they see. */
export async function describeRequest(task: TaskHandle, request: InputRequest): Promise<string> {
  const { id, toolCall: call } = request;
  const lines = [request.truncated ? await task.readText(`request:${id}`) : request.text];
  if (call) {
    const whole = call.truncated ? await task.readText(`call:${call.id}`) : call.arguments;
    const values = Object.entries(argumentsOf({ ...call, arguments: whole }) ?? { arguments: whole });
    lines.push(call.name);
    for (const [name, value] of values) {
      const text = typeof value === "string" ? value : JSON.stringify(value);
      lines.push(text.includes("\n") ? `  ${name}:\n${indented(text, "    ")}` : `  ${name}: ${text}`);
    }
  }
  return indented(lines.join("\n"), "┃ ");
}

export function howToAnswer(taskId: string, { id, kind }: InputRequest): string {
  const answer = `cuebus answer ${taskId} --request ${shellWord(id)}`;
  if (kind === InputKind.INPUT_KIND_QUESTION) return `Answer with: ${answer} "TEXT"`;
  if (kind === InputKind.INPUT_KIND_TOOL)
    return `The program that has the tool answers this. To do it yourself: ${answer} "RESULT" (or --error "WHY")`;
  const limit = kind === InputKind.INPUT_KIND_BUDGET ? `, or set another limit with: cuebus limit ${taskId}` : "";
  return `Answer with: ${answer} --approve (or --deny)${limit}`;
}
