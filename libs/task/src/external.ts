// The task actor's part in work outside cuebus: it opens a request, minds its deadline, and takes one answer.
import type { Outgoing } from "@cuebus/actors";
import type { AgentRef, ExternalAnswer, ExternalRequest } from "@cuebus/protocol";
import { both, type Decision, type Refusal, refuseUnknownRequest } from "./decision.ts";
import { toAgent, toSandbox, toTask } from "./keys.ts";
import { type OpenExternal, openToolCalls, type Status, timedExternal } from "./status.ts";

export function openExternal(status: Status, from: AgentRef, request: ExternalRequest, now: number): Decision {
  if (status.external.has(request.id) || status.closedExternal.has(request.id)) return {};
  const deadline = now + request.timeoutMs;
  const opened: Decision = { entries: [{ type: "external_requested", from, request, deadline }] };
  // Most requests are answered in a moment, so they share one timer, which is set for the earliest deadline.
  return deadline < (status.alarmAt ?? Infinity) ? both(opened, setAlarm(status, deadline)) : opened;
}

export function answerExternal(
  status: Status,
  requestId: string | undefined,
  answer: ExternalAnswer,
): Decision | Refusal {
  const calls = openToolCalls(status);
  const only = calls.length === 1 ? calls[0] : undefined;
  const open = requestId === undefined ? only : status.external.get(requestId);
  if (open) return close(open, answer);
  const ids = calls.map(({ request }) => request.id);
  return refuseLateAnswer(status, requestId) ?? refuseUnknownRequest(requestId, ids);
}

/** Undefined unless the request has had its answer. */
export function refuseLateAnswer({ closedExternal }: Status, requestId = ""): Refusal | undefined {
  const how = closedExternal.get(requestId)?.how;
  if (how === "answered")
    return { kind: "conflict", reason: "REQUEST_ANSWERED", text: `Request ${requestId} has been answered already.` };
  if (how !== "expired") return undefined;
  const text = `Request ${requestId} has passed its deadline, and the agent has gone on without an answer.`;
  return { kind: "conflict", reason: "REQUEST_EXPIRED", text };
}

/** The broker's clock may be ahead of ours, so the time that the alarm was set for counts as reached. */
export function hearAlarm(status: Status, at: number, now: number): Decision {
  if (at !== status.alarmAt) return {};
  const { due = [], later = [] } = Object.groupBy(timedExternal(status), ({ deadline }) =>
    deadline <= Math.max(at, now) ? "due" : "later",
  );
  const next = later.reduce((earliest, { deadline }) => Math.min(earliest, deadline), Infinity);
  const reset: Decision = later.length > 0 ? setAlarm(status, next) : { entries: [{ type: "alarm_set" }] };
  return due.map((open) => close(open, { outcome: "expired", text: "" })).reduce(both, reset);
}

/** For a request whose time runs again, after an alarm has passed it over. */
export function resumeAlarm(status: Status): Decision {
  const next = timedExternal(status).reduce((earliest, { deadline }) => Math.min(earliest, deadline), Infinity);
  return next < (status.alarmAt ?? Infinity) ? setAlarm(status, next) : {};
}

function setAlarm({ sequence }: Status, at: number): Decision {
  return {
    entries: [{ type: "alarm_set", at }],
    send: [{ ...toTask(`alarm:${sequence}`, { type: "alarm", at }), at }],
  };
}

const NOT_SAVED = { saved: [], refused: [{ path: "its files", why: "the agent that asked may not write files" }] };

/** An answer with files goes by way of the sandbox's actor, which alone changes the workspace. */
function close({ request, from }: OpenExternal, given: ExternalAnswer): Decision {
  const requestId = request.id;
  const isBarred = given.files && request.kind === "work" && request.work.savesNoFiles;
  const answer = isBarred ? { ...given, files: undefined, landing: NOT_SAVED } : given;
  const letter = answer.files
    ? toSandbox(`land:${requestId}`, { type: "land", to: from, requestId, answer })
    : answerLetter(from, requestId, answer);
  return { entries: [{ type: "external_answered", requestId, answer }], send: [letter] };
}

export function answerLetter(to: AgentRef, requestId: string, answer: ExternalAnswer): Outgoing {
  return toAgent(to, `external:${requestId}`, { type: "external_answer", requestId, answer });
}
