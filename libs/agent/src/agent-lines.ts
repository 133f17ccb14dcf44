// What a model is told of the agents that it may call, within a bound however many there are. Pure.
import { estimateText } from "@cuebus/context";
import { oneLine } from "@cuebus/memory";
import type { AgentDefinition } from "@cuebus/protocol";
import { rankFor } from "@cuebus/skills";
import { shortened } from "@cuebus/system";
import { nearestNames } from "@cuebus/task";

type Listed = Pick<AgentDefinition, "name" | "description">;

const LIST_TOKENS = 1_280;
const MATCHES = 3;
const MATCH_TOKENS = 80;
/** What the other descriptions are cut to, until all fit. */
const SHORTER_TOKENS = [100, 60, 40, 30, 24, 20, 18, 16, 14, 12, 10, 8, 6, 4];
const SUGGESTIONS = 8;

const TO_FIND_MORE = "To find them, give `agent` a few words for the job: the reply lists those that match.";

function lineOf({ name, description }: Listed, tokens = Infinity): string {
  const text = oneLine(description);
  const share = tokens / estimateText(text);
  return tokens > 0 ? `- ${name}: ${shortened(text, Math.floor(text.length * share))}` : `- ${name}`;
}

/** Names, numbers and signs take more tokens than their length tells. */
function fits(lines: string[]): boolean {
  const text = lines.join("\n");
  return estimateText(text) <= LIST_TOKENS && (text.match(/\p{L}+|\d{1,3}|[^ ]/gu)?.length ?? 0) <= LIST_TOKENS;
}

/** `always` have their whole lines. Of the rest, those that best match the words of the `task` come first. */
export function listAgents(always: Listed[], others: Listed[], task: string): string[] {
  const whole = [...always, ...others].map((agent) => lineOf(agent));
  if (fits(whole)) return whole;
  const ranked = rankFor(task, others);
  const best = ranked.matching.slice(0, MATCHES);
  const rest = [...ranked.matching.slice(MATCHES), ...ranked.others];
  const first = [...always, ...best].map((agent) => lineOf(agent, MATCH_TOKENS));
  const names = rest.map((agent) => lineOf(agent, 0));
  const count = names.findIndex((_, index) => !fits([...first, ...names.slice(0, index + 1)]));
  if (count >= 0)
    return [...first, ...names.slice(0, count), `There are ${names.length - count} more. ${TO_FIND_MORE}`];
  const shorter = SHORTER_TOKENS.values().map((tokens) => [...first, ...rest.map((agent) => lineOf(agent, tokens))]);
  return shorter.find(fits) ?? [...first, ...names];
}

/** Those that `words` may stand for: as a slip in a name, or as a job. */
export function suggestAgents(agents: Listed[], words: string): string[] {
  const byName = new Map(agents.map((agent) => [agent.name, agent]));
  const near = nearestNames(words, [...byName.keys()]).flatMap((name) => byName.get(name) ?? []);
  const likely = new Set([...near.slice(0, MATCHES), ...rankFor(words, agents).matching]);
  return [...likely].slice(0, SUGGESTIONS).map((agent) => lineOf(agent, MATCH_TOKENS));
}
