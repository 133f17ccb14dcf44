// Steps in full as plain lines: what a summary is written from, and what `grep` searches afterwards.
import { parseArguments } from "./arguments.ts";
import type { Part, StepCall } from "./history.ts";

const SPEAKERS = { brief: "brief", task: "user", steer: "user", notice: "notice", reply: "assistant" };

export const transcriptOf = (parts: readonly Part[]): string => parts.map(transcribe).join("");

function transcribe(part: Part): string {
  const lines =
    part.kind === "message"
      ? [`## ${SPEAKERS[part.source]}`, part.text]
      : [`## step ${part.step}`, part.text, ...part.calls.flatMap(transcribeCall)];
  return `${lines.filter(Boolean).join("\n")}\n`.toWellFormed();
}

function transcribeCall({ name, arguments: raw, result, fromPerson }: StepCall): string[] {
  const parsed = parseArguments(raw);
  const fields = Object.entries(parsed ?? {}).map(
    ([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  const outcome = fromPerson ? "user's answer" : result?.isError === false ? "result" : "failed";
  return [`# ${name}`, ...(parsed ? fields : [raw]), `# ${outcome}`, result?.text ?? ""];
}
