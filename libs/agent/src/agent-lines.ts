// What a model is told of the agents that it may call, within a bound however many there are. Pure.
import { estimateText } from "@cuebus/context";
import { oneLine } from "@cuebus/memory";
import type { AgentDefinition } from "@cuebus/protocol";
import { rankFor } from "@cuebus/skills";
import { shortened } from "@cuebus/system";
import { nearestNames } from "@cuebus/task";

type Listed = Pick<AgentDefinition, "name" | "description">;

/** By our estimate, which is low for names and for short lines. */
const LIST_TOKENS = 1_100;
const MATCHES = 3;
const MATCH_TOKENS = 80;
/** What the other descriptions are cut to, until all fit. */
const SHORTER_TOKENS = [100, 60, 40, 30, 24, 20, 17, 14, 12, 10, 8, 6, 0];
const SUGGESTIONS = 8;

const TO_FIND_MORE = "To find them, give `agent` a few words for the job: the reply lists those that match.";

function lineOf({ name, description }: Listed, tokens = Infinity): string {
  const text = oneLine(description);
  const share = tokens / estimateText(text);
  return tokens > 0 ? `- ${name}: ${shortened(text, Math.floor(text.length * share))}` : `- ${name}`;
}

const tokensOf = (lines: string[]): number => estimateText(lines.join("\n"));

/** `always` have their whole lines. Of the rest, those that best match the words of the `task` come first. */
export function listAgents(always: Listed[], others: Listed[], task: string): string[] {
  const whole = [...always, ...others].map((agent) => lineOf(agent));
  if (tokensOf(whole) <= LIST_TOKENS) return whole;
  const ranked = rankFor(task, others);
  const best = ranked.matching.slice(0, MATCHES);
  const rest = [...ranked.matching.slice(MATCHES), ...ranked.others];
  const first = [...always, ...best].map((agent) => lineOf(agent, MATCH_TOKENS));
  for (const tokens of SHORTER_TOKENS) {
    const lines = [...first, ...rest.map((agent) => lineOf(agent, tokens))];
    if (tokensOf(lines) <= LIST_TOKENS) return lines;
  }
  const names = rest.map((agent) => lineOf(agent, 0));
  const count = names.findIndex((_, index) => tokensOf([...first, ...names.slice(0, index + 1)]) > LIST_TOKENS);
  return [...first, ...names.slice(0, count), `There are ${names.length - count} more. ${TO_FIND_MORE}`];
}

/** Those that `words` may stand for: as a slip in a name, or as a job. */
export function suggestAgents(agents: Listed[], words: string): string[] {
  const byName = new Map(agents.map((agent) => [agent.name, agent]));
  const near = nearestNames(words, [...byName.keys()]).flatMap((name) => byName.get(name) ?? []);
  const likely = new Set([...near.slice(0, MATCHES), ...rankFor(words, agents).matching]);
  return [...likely].slice(0, SUGGESTIONS).map((agent) => lineOf(agent, MATCH_TOKENS));
}
