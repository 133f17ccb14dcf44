// Starts each open call whose turn has come.
import type { PlanStep, SandboxCall } from "@cuebus/protocol";
import { toSandbox } from "@cuebus/task";
import { delegate } from "./delegation.ts";
import type { ParsedCall } from "./functions.ts";
import { askPerson, finish, journal, type Move, refused, returned, type Situation, together } from "./moves.ts";
import { parseCall } from "./parse-call.ts";
import { obstacleTo, revisePlan, withStatus } from "./plan.ts";
import { judgeResult } from "./result.ts";
import { callableIn, type OpenCall } from "./state.ts";

const WRITES = new Set(["file_write", "file_edit", "browser"]);
const IN_SANDBOX = new Set(["shell", "file_read", "glob", "grep", ...WRITES]);
/** An approval shows the whole command, and a person must be able to receive and read it. */
const MAX_APPROVAL_CHARS = 100_000;

/** What the calls of one commit have changed so far. */
interface Batch {
  plan: PlanStep[];
  /** The steps of the plan that are delegated, in whatever order. */
  steps: string[];
}

export function dispatch(situation: Situation, calls: OpenCall[]): Move {
  const { plan } = situation.state.history;
  const ready = readyCalls(calls).map((call) => {
    // Any agent may finish with a result, though only one with a schema is told so.
    const allowed = call.name === "submit_result" ? [call.name] : callableIn(situation.state);
    return { call, parsed: parseCall(call, allowed) };
  });
  const starting = ready.map(({ parsed }) => ("name" in parsed && parsed.name === "delegate" ? parsed.args.step : []));
  const steps = [...calls.map((call) => call.planStep), ...starting].flatMap((step) => step ?? []);
  const batch: Batch = { plan, steps };
  const moves = ready.map(({ call, parsed }) => {
    if (call.name === "submit_result" && calls.length > 1) return refused(call, "A later result replaces this one.");
    const move = "error" in parsed ? parsed : start(situation, call, parsed, batch);
    return "error" in move ? refused(call, move.error) : move;
  });
  return together(...moves, batch.plan === plan ? journal() : journal({ type: "planned", steps: batch.plan }));
}

/** Calls run side by side, except that a write keeps its place among them, and a result is submitted last. */
function readyCalls(calls: OpenCall[]): OpenCall[] {
  const firstWrite = calls.findIndex(({ name }) => WRITES.has(name));
  const firstInSandbox = calls.findIndex(({ name }) => IN_SANDBOX.has(name));
  const lastResult = calls.findLastIndex(({ name }) => name === "submit_result");
  return calls.filter(({ name, phase }, index) => {
    if (phase !== "new" && phase !== "approved") return false;
    if (name === "submit_result") return calls.length === 1 || index !== lastResult;
    return firstWrite < 0 || index < firstWrite || (index === firstWrite && index === firstInSandbox);
  });
}

function start(situation: Situation, call: OpenCall, parsed: ParsedCall, batch: Batch): Move | { error: string } {
  switch (parsed.name) {
    case "delegate": {
      const { step } = parsed.args;
      const obstacle = step === undefined ? undefined : obstacleTo(batch.plan, step, batch.steps);
      const move = obstacle ? { error: obstacle } : delegate(situation, call, parsed.args);
      if ("error" in move) return move;
      if (step !== undefined) batch.plan = withStatus(batch.plan, step, "running");
      return move;
    }
    case "update_plan": {
      const plan = revisePlan(batch.plan, parsed.args.steps);
      if ("error" in plan) return plan;
      batch.plan = plan;
      return returned(call, { text: `The plan is set, with ${plan.length} steps.`, isError: false });
    }
    case "web_search":
    case "knowledge_search":
      return journal({ type: "dispatched", callId: call.id });
    case "ask_user":
      return askPerson(situation, { id: call.id, kind: "question", text: parsed.args.question }, call.id);
    case "submit_result": {
      const outcome = judgeResult(situation.state.started?.outputSchema, parsed.args.result);
      if ("error" in outcome) return outcome;
      return together(returned(call, { text: "Accepted.", isError: false }), finish(situation, outcome));
    }
    default:
      return needsApproval(situation, call) ? askApproval(situation, call) : sendToSandbox(situation, call, parsed);
  }
}

/** Nothing in the sandbox changes the world outside it, so only `always` asks about a command. */
function needsApproval({ submission }: Situation, { name, phase }: OpenCall): boolean {
  return submission.approve === "always" && (name === "shell" || name === "browser") && phase !== "approved";
}

function askApproval(situation: Situation, { id, name, arguments: args }: OpenCall): Move | { error: string } {
  if (args.length > MAX_APPROVAL_CHARS) {
    return {
      error: `Nothing ran: a person must approve each command, so keep it under ${MAX_APPROVAL_CHARS} characters.`,
    };
  }
  return askPerson(
    situation,
    {
      id,
      kind: "approval",
      text: name === "shell" ? "Run this command?" : "Do this in the browser?",
      call: { id, name, arguments: args },
    },
    id,
  );
}

function sendToSandbox({ self, state }: Situation, { id }: OpenCall, call: SandboxCall): Move {
  const takesImages = state.history.setup?.model.takesImages ?? false;
  return {
    entries: [{ type: "dispatched", callId: id }],
    send: [toSandbox(`call:${id}`, { type: "call", from: self, callId: id, call, takesImages })],
  };
}
