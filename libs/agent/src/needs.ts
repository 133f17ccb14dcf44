// A command that was refused a host or a write is not kept waiting. It ends, a person decides, and the model goes on.
import type { Answer, CallResult, InputRequest, Need, OutsideReport } from "@cuebus/protocol";
import { WEB_PORTS } from "@cuebus/protocol/hosts";
import { headOf } from "@cuebus/system";
import { allowsHost, allowsOperation, type Bound } from "@cuebus/task";
import { policyOf } from "./bounds.ts";
import { askPerson, journal, type Move, returned, type Situation, together } from "./moves.ts";
import { needRequestId, type OpenCall } from "./state.ts";

/** A command that tries more than this is asked about the rest when it runs again. */
const MAX_NEEDS = 10;
const MAX_LISTED_WRITES = 20;
const MAX_SHOWN_CHARS = 20_000;
const MAX_REMARK_CHARS = 2_000;

const WORDING: Record<Need["kind"], { action: string; warning: string }> = {
  host: {
    action: "connecting to",
    warning: " What is sent there over TLS cannot be inspected, and may change things or carry the task's files away.",
  },
  host_write: { action: "writing to", warning: " Its stored credential is used." },
  operation: { action: "calling", warning: " It covers later calls with other arguments too." },
};

export function holdResult(situation: Situation, call: OpenCall, result: CallResult, report: OutsideReport): Move {
  // A background process of a wider agent may have been refused what this one could never be granted.
  const needs = report.needs.filter((need) => isGrantable(policyOf(situation), need));
  if (needs.length === 0) return returned(call, result);
  const outside = { ...report, needs: needs.slice(0, MAX_NEEDS) };
  const requests = outside.needs.map((need, index) => askPerson(situation, requestFor(call, need, index), call.id));
  return together(journal({ type: "held", callId: call.id, result, outside }), ...requests);
}

function isGrantable(policy: Bound, { kind, target }: Need): boolean {
  if (kind === "operation") return allowsOperation(policy, target);
  return [target, ...WEB_PORTS.map((port) => `${target}:${port}`)].some((name) => allowsHost(policy, name));
}

function requestFor(
  { id, name, arguments: args }: OpenCall,
  { detail, ...permission }: Need,
  index: number,
): InputRequest {
  const { kind, target } = permission;
  const { action, warning } = WORDING[kind];
  return {
    id: needRequestId(id, index),
    kind: "approval",
    text: `Allow ${action} ${target} for the rest of this task?${warning}\nRefused so far: ${headOf(detail, MAX_SHOWN_CHARS)}`,
    permission,
    ...(args.length <= MAX_SHOWN_CHARS && { call: { id, name, arguments: args } }),
  };
}

/** With the last answer, the call gets its result, followed by what was decided. */
export function releaseResult(call: OpenCall, requestId: string, latest: Answer): Move {
  if (!call.held) return journal();
  const { result, outside } = call.held;
  const answers = new Map(call.held.answers).set(requestId, latest);
  const verdicts = outside.needs.flatMap((need, index) => {
    const answer = answers.get(needRequestId(call.id, index));
    return answer ? [describeVerdict(need, answer)] : [];
  });
  if (verdicts.length < outside.needs.length) return journal();
  const isGranted = answers.values().some(({ decision }) => decision === "approved");
  const lines = [...verdicts, describeWrites(outside), isGranted ? "Go on from what was refused." : ""];
  return returned(call, { ...result, text: `${result.text.trimEnd()}\n[${lines.filter(Boolean).join(" ")}]` });
}

function describeVerdict({ kind, target }: Need, { decision, text }: Answer): string {
  const what = `${WORDING[kind].action} ${target}`;
  if (decision === "approved") return `The user now allows ${what}.`;
  if (decision === "unattended") return `This task does not allow ${what}, and nobody can be asked: do without it.`;
  return `The user does not allow ${what}.${text ? ` They said: ${headOf(text, MAX_REMARK_CHARS)}` : ""}`;
}

function describeWrites({ needs, writes }: OutsideReport): string {
  if (writes.length === 0)
    return needs.every(({ kind }) => kind === "host") ? "" : "No checked write of this command went through.";
  const more = writes.length - MAX_LISTED_WRITES;
  const listed = writes.slice(0, MAX_LISTED_WRITES).join("; ") + (more > 0 ? `; and ${more} more` : "");
  return `These writes went through already, so do not repeat them: ${listed}.`;
}
