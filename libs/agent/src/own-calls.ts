// The calls that an agent makes itself. They change nothing, so after a crash they are simply made again.
import { offloadResult } from "@cuebus/context";
import * as memory from "@cuebus/memory";
import type { CallResult } from "@cuebus/protocol";
import * as registry from "@cuebus/registry";
import { messageOf } from "@cuebus/system";
import { journal, type Move, returned, type Situation, storeFiles, together } from "./moves.ts";
import { parseCall } from "./parse-call.ts";
import { type AgentActor, type Runtime, untilStopped } from "./runtime.ts";
import type { AgentState, OpenCall } from "./state.ts";

export function ownCalls({ calls }: AgentState): OpenCall[] {
  return [...calls.values()].filter(({ descriptor, phase }) => phase === "running" && descriptor?.runsIn === "agent");
}

export async function runOwnCalls({ bus }: Runtime, actor: AgentActor, situation: Situation): Promise<Move> {
  const { task, submission, state } = situation;
  const run = async (call: OpenCall, signal: AbortSignal) => {
    const parsed = parseCall(call, [call.name]);
    if ("error" in parsed || parsed.descriptor.runsIn !== "agent") throw new Error(`Call ${call.id} cannot run here.`);
    let result: CallResult;
    try {
      result = await parsed.descriptor.run(parsed.args, { bus, task, submission, signal, memory, registry });
    } catch (error) {
      signal.throwIfAborted();
      result = { text: `${call.name} failed: ${messageOf(error).toWellFormed()}`, isError: true };
    }
    return { call, ...offloadResult(call.id, result) };
  };
  const done = await untilStopped(actor, (signal) => Promise.all(ownCalls(state).map((call) => run(call, signal))));
  if (!done) return journal();
  const files = done.flatMap((each) => each.files);
  return together(...done.map(({ call, result }) => returned(call, result)), storeFiles(situation, files));
}
