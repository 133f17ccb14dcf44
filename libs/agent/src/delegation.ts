// An agent as a function: the call starts a child, and the child's outcome is the call's result.
import { offloadResult } from "@cuebus/context";
import type { AgentRef, CallResult, Delegation, Outcome } from "@cuebus/protocol";
import { messageOf } from "@cuebus/system";
import { compileSchema, toAgent } from "@cuebus/task";
import type { ParsedCall } from "./functions.ts";
import { journal, keep, type Move, returned, type Situation, together } from "./moves.ts";
import { withStatus } from "./plan.ts";
import type { OpenCall } from "./state.ts";

/** Levels of agents below the root. */
export const MAX_DEPTH = 4;
/** Children of one agent at a time. */
const MAX_WIDTH = 128;

type Arguments = Extract<ParsedCall, { name: "delegate" }>["args"];

/** `siblings` counts the children that the agent has running already. */
export function delegate(
  situation: Situation,
  call: OpenCall,
  args: Arguments,
  siblings: number,
): Move | { error: string } {
  const { task, self, state } = situation;
  const depth = (state.started?.depth ?? 0) + 1;
  if (depth > MAX_DEPTH) {
    return {
      error: `Agents nest at most ${MAX_DEPTH} deep, and you are at that depth. Do this yourself, or report that you cannot.`,
    };
  }
  if (siblings >= MAX_WIDTH) {
    return { error: `Not started: at most ${MAX_WIDTH} agents run for you at once. Delegate this again now.` };
  }
  try {
    if (args.output_schema) compileSchema(args.output_schema);
  } catch (error) {
    return { error: messageOf(error) };
  }
  const child: AgentRef = { role: args.agent ?? "executor", id: call.id };
  const delegation: Delegation = {
    parent: self,
    depth,
    instruction: args.instruction,
    files: args.files ?? [],
    outputSchema: args.output_schema,
    // The provider has answered that request, so its prefix is in the cache before any child reads it.
    ...(args.context === "shared"
      ? { fork: { task: task.task, actor: self.id, sequence: state.askedSequence } }
      : { setup: state.history.setup }),
  };
  return {
    entries: [{ type: "dispatched", callId: call.id, child, planStep: args.step }],
    send: [toAgent(child, "start", { type: "start", delegation })],
  };
}

export function childFinished(situation: Situation, call: OpenCall, outcome: Outcome): Move {
  const { result, files } = offloadResult(call.id, resultOf(outcome));
  return together(returned(call, result), keep(situation, files), markStep(situation, call, outcome));
}

function resultOf(outcome: Outcome): CallResult {
  if (outcome.state === "completed") return { text: outcome.text, isError: false };
  const why = outcome.state === "failed" ? outcome.text : "It was canceled.";
  return { text: `The agent did not finish, though it may have changed files. ${why}`, isError: true };
}

/** A step that several children share has failed if any of them has, and is done when the last one is. */
function markStep({ state }: Situation, { id, planStep }: OpenCall, outcome: Outcome): Move {
  const { plan } = state.history;
  const step = plan.find((candidate) => candidate.id === planStep);
  if (step?.status !== "running") return journal();
  const othersRun = state.calls.values().some((other) => other.id !== id && other.planStep === planStep);
  if (outcome.state === "completed" && othersRun) return journal();
  return journal({
    type: "planned",
    steps: withStatus(plan, step.id, outcome.state === "completed" ? "done" : "failed"),
  });
}
