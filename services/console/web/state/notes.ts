// The events that are one line of the activity, in words.
import type { InputRequest, Limits, TaskEvent } from "../api/json.ts";
import { viewCall } from "./calls.ts";
import { compact, counted, dollars, duration, headOf, whole, wordsOf } from "./format.ts";

export interface Note {
  tone: "plain" | "good" | "warn" | "bad" | "context";
  text: string;
}

export function describeLimits({ maxSteps, maxTokens, maxCostUsd, maxTime }: Limits = {}): string {
  const parts = [
    maxSteps !== undefined && counted(maxSteps, "step"),
    maxTokens !== undefined && `${whole(maxTokens)} tokens`,
    maxCostUsd !== undefined && dollars(maxCostUsd),
    maxTime !== undefined && duration(Number.parseFloat(maxTime) * 1_000),
  ];
  return parts.filter(Boolean).join(", ") || "none";
}

export function describeReduction(reduced: NonNullable<TaskEvent["contextReduced"]>): string {
  const { kind, fromStep = 0, toStep = 0, tokensBefore, tokensAfter, trigger } = reduced;
  const verb = kind === "REDUCTION_KIND_SUMMARY" ? "Summarised" : "Compacted";
  const steps = fromStep === toStep ? `step ${toStep}` : `steps ${fromStep}–${toStep}`;
  const sizes = `${compact(tokensBefore ?? 0)} → ${compact(tokensAfter ?? 0)} tokens`;
  return `${verb} ${steps}: ${sizes}${trigger ? ` (${wordsOf(trigger)})` : ""}`;
}

const after = (text: string | undefined): string => (text ? `: ${text}` : "");

const SUBJECT_CHARS = 300;

/** A request in one line. */
export function subjectOf({ kind, text = "", permission, toolCall }: InputRequest): string {
  const [question, sent] = text.split("\n");
  const call = kind === "INPUT_KIND_APPROVAL" && toolCall && `${toolCall.name} ${viewCall(toolCall).headline}`;
  const granted = permission && (permission.once ? `${permission.target} (${sent ?? question})` : permission.target);
  const subject = granted || call || text;
  const head = headOf(subject, SUBJECT_CHARS, 1);
  return head.length < subject.trimEnd().length ? `${head} …` : head;
}

/** What a grant for the task lets through. */
export const grantOf = ({ kind, target }: NonNullable<InputRequest["permission"]>): string =>
  `${{ operation: "every call of", host: "every connection to" }[kind ?? ""] ?? "every write to"} ${target}`;

function noteOfAnswer({ answer = {} }: NonNullable<TaskEvent["inputResolved"]>, request: InputRequest = {}): Note {
  const { decision, text, forTask } = answer;
  const { kind, permission } = request;
  const subject = after(subjectOf(request));
  const said = (label: string): string => (text ? `\n${label}: ${text}` : "");
  if (decision === "DECISION_UNATTENDED")
    return { tone: "warn", text: `Refused, because the task is unattended${subject}` };
  if (decision === "DECISION_DENIED")
    return {
      tone: "bad",
      text: `${kind === "INPUT_KIND_QUESTION" ? "Declined" : "Denied"}${subject}${said("Reason")}`,
    };
  if (decision !== "DECISION_APPROVED") return { tone: "good", text: `Answered${subject}${said("Answer")}` };
  if (permission && (forTask || !permission.once))
    return { tone: "good", text: `Approved for the task: ${grantOf(permission)}` };
  // A pause also ends with no approval: by a new limit, a message, or the end of a cap's period.
  return { tone: "good", text: `${kind === "INPUT_KIND_APPROVAL" ? "Approved" : "Goes on after"}${subject}` };
}

/** `requests` are those that were open before the event, by id. */
export function noteOf(event: TaskEvent, requests: ReadonlyMap<string, InputRequest>): Note | undefined {
  if (event.contextReduced) return { tone: "context", text: describeReduction(event.contextReduced) };
  if (event.agentStarted?.warnings?.length) return { tone: "warn", text: event.agentStarted.warnings.join(" ") };
  if (event.agentProgressed) return { tone: "plain", text: event.agentProgressed.text ?? "" };
  if (event.workUpdated) {
    const { attempt = 0 } = event.workUpdated;
    if (attempt > 1) return { tone: "warn", text: `Attempt ${attempt}: a copy has the work again` };
    return { tone: "plain", text: attempt === 0 ? "Waiting for a copy of the agent's program" : "A copy has the work" };
  }
  if (event.recovered) return { tone: "warn", text: event.recovered.text ?? "" };
  if (event.limitsChanged) return { tone: "plain", text: `Limits now: ${describeLimits(event.limitsChanged.limits)}` };
  if (event.hostsAllowed) return { tone: "good", text: `Now allowed: ${event.hostsAllowed.hosts?.join(", ")}` };
  if (event.modelCallFinished?.finishReason === "error") {
    const { error, retryTime } = event.modelCallFinished;
    const text = `The model call failed${retryTime ? " and will be made again" : ""}${after(error)}`;
    return { tone: retryTime ? "warn" : "bad", text };
  }
  if (event.inputRequested) {
    const { kind, text } = event.inputRequested.request ?? {};
    // A tool's call and its result have a row already.
    if (kind === "INPUT_KIND_TOOL") return undefined;
    return { tone: "warn", text: `${kind === "INPUT_KIND_APPROVAL" ? "Asked for approval" : "Asked"}${after(text)}` };
  }
  if (event.inputResolved && !event.inputResolved.answer?.fromTool)
    return noteOfAnswer(event.inputResolved, requests.get(event.inputResolved.inputRequestId ?? ""));
  if (event.outsideCall) {
    const { method, target, path, outcome, httpStatus, text } = event.outsideCall;
    const call = [method, target, path].filter(Boolean).join(" ");
    const tone = outcome === "done" ? "plain" : "warn";
    return { tone, text: `Outside the sandbox: ${call} → ${httpStatus ?? outcome}${after(text)}` };
  }
  return undefined;
}
