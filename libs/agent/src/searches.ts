// The calls that an agent makes itself. They change nothing, so after a crash they are simply made again.
import { offloadResult } from "@cuebus/context";
import { lookUpKnowledge } from "@cuebus/memory";
import { searchWeb } from "@cuebus/registry";
import { journal, keep, type Move, returned, type Situation, together } from "./moves.ts";
import { parseCall } from "./parse-call.ts";
import { type AgentActor, type Runtime, untilStopped } from "./runtime.ts";
import type { AgentState, OpenCall } from "./state.ts";

const SEARCHES = ["web_search", "knowledge_search"];

export function openSearches({ calls }: AgentState): OpenCall[] {
  return [...calls.values()].filter(({ name, phase }) => phase === "running" && SEARCHES.includes(name));
}

export async function runSearches({ bus }: Runtime, actor: AgentActor, situation: Situation): Promise<Move> {
  const { task, submission, state } = situation;
  const search = async (call: OpenCall, signal: AbortSignal) => {
    const parsed = parseCall(call, SEARCHES);
    if ("error" in parsed || !("query" in parsed.args)) throw new Error(`Call ${call.id} is no search.`);
    const { query } = parsed.args;
    const result = await (parsed.name === "web_search"
      ? searchWeb(bus, { task, query }, signal)
      : lookUpKnowledge(bus, { tenant: task.tenant, user: submission.user, query }, signal));
    return { call, ...offloadResult(call.id, result) };
  };
  const found = await untilStopped(actor, (signal) =>
    Promise.all(openSearches(state).map((call) => search(call, signal))),
  );
  if (!found) return journal();
  const files = found.flatMap((each) => each.files);
  return together(...found.map(({ call, result }) => returned(call, result)), keep(situation, files));
}
