import { allPages } from "@cuebus/client/source";
import { type Agent, ExplainTaskResponse, ReductionKind, type Saving, type Usage } from "@cuebus/protocol/api";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { cacheShare, count, dollars, enumWord, totals } from "../display/figures.ts";
import { oneLine, table } from "../display/text.ts";
import { stepsOf } from "../follow/lines.ts";

const SIDE_CALLS: Record<string, string> = {
  discarded: "Not used: the server cut the prompt",
  probe: "Call to find out whether the server cut the prompt",
};

export function register(program: Command, cli: Cli): void {
  program
    .command("explain")
    .description("Show tokens, cost and cache use by step, and the cause of each miss")
    .argument("<id>")
    .option("--agent <ID>", "A sub-agent, in place of the root agent")
    .action(async (taskId: string, { agent: agentId }: { agent?: string }) => {
      const { tasks } = await cli.connect();
      const fetchPage = (pageToken: string) => tasks.explainTask({ taskId, agentId, pageToken, pageSize: 1000 });
      const whole = joined(await Array.fromAsync(allPages(fetchPage, (page) => [page])));
      cli.out.message(ExplainTaskResponse, whole, textOf(whole));
    });
}

function joined(pages: ExplainTaskResponse[]): ExplainTaskResponse {
  return ExplainTaskResponse.fromPartial({
    ...pages[0],
    steps: pages.flatMap((page) => page.steps),
    sideCalls: pages.flatMap((page) => page.sideCalls),
    reductions: pages.flatMap((page) => page.reductions),
    recoveries: pages.flatMap((page) => page.recoveries),
    takeovers: pages.flatMap((page) => page.takeovers),
    nextPageToken: "",
  });
}

const nameOf = ({ role = "", version }: Partial<Agent> = {}): string =>
  version ? `${role}, version ${version}` : role;

function textOf(explanation: ExplainTaskResponse): string {
  const { agent, agents, taskUsage, reviewUsage } = explanation;
  if (!agent) return "The task has not started yet.";
  const saving = ({ tokens, costUsd }: Saving = {}): string => `tokens ${count(tokens)}, cost ${dollars(costUsd)}`;
  const others = agents.filter(({ id }) => id !== agent.agent?.id);
  const models = [...new Set(explanation.steps.map(({ model }) => model))].join(", ");
  return [
    (agent.agent?.version !== undefined || others.length > 0) &&
      `Agent: ${nameOf(agent.agent)}${models && `, on ${models}`}`,
    agent.fork &&
      `It goes on from step ${agent.fork.afterStep} of agent ${agent.fork.agentId}, task ${agent.fork.taskId}.`,
    table([["STEP", "PROMPT", "CACHED", "SHARE", "OUTPUT", "COST", "NOTE"], ...rowsOf(explanation)]),
    "",
    totals(agent.steps, agent.usage),
    agent.assumedCostUsd !== undefined &&
      `The provider reports no cache count. With nothing cached, the cost is ${dollars(agent.assumedCostUsd)}.`,
    `Saved by caching: ${saving(agent.savedByCaching)}`,
    `Saved by compaction: ${saving(agent.savedByCompaction)}`,
    reviewUsage &&
      `Memory review: cost ${dollars(reviewUsage.costUsd)}. With it, the task cost ${dollars(taskUsage?.costUsd)}`,
    others.length > 0 &&
      `\nAll ${agents.length} agents${reviewUsage ? " and the review" : ""}: tokens in ${count(taskUsage?.inputTokens)}, cache share ${cacheShare(taskUsage)}, ` +
        `cost ${dollars(taskUsage?.costUsd)}. The others, for --agent:\n` +
        others.map((other) => `  ${other.id} (${nameOf(other)})`).join("\n"),
  ]
    .filter((line) => typeof line === "string")
    .join("\n");
}

/** The steps, with what happened between them in its place. */
function rowsOf({ steps, sideCalls, reductions, recoveries, takeovers }: ExplainTaskResponse): string[][] {
  const row = (after: number, step: string, usage: Usage | undefined, note: string) => ({
    after,
    cells: [step, ...(usage ? figuresOf(usage) : ["", "", "", "", ""]), oneLine(note)],
  });
  const rows = [
    ...steps.map(({ step, usage = {}, miss }) => {
      const change =
        miss?.firstChange &&
        ` Message ${miss.firstChange.index} (${miss.firstChange.role}): ${miss.firstChange.excerpt}`;
      return row(step, String(step), usage, miss ? `${miss.cause}: ${miss.text}${change ?? ""}` : "");
    }),
    ...takeovers.map(({ afterStep, handedOver }) =>
      row(afterStep, "", undefined, handedOver ? "Handed over to another worker" : "Taken over from a lost worker"),
    ),
    ...recoveries.map(({ afterStep, recovered }) =>
      row(afterStep, "", undefined, `A ${recovered?.kind}: ${recovered?.text}`),
    ),
    ...sideCalls.map(({ afterStep, usage = {}, purpose }) =>
      row(afterStep, "", usage, SIDE_CALLS[purpose] ?? `Call for a ${purpose}`),
    ),
    ...reductions.flatMap(({ afterStep, reduced }) => {
      if (!reduced) return [];
      const what = `${enumWord(ReductionKind, reduced.kind)} of ${stepsOf(reduced)}`;
      const gain = `${count(reduced.tokensBefore)} → ${count(reduced.tokensAfter)} tokens`;
      return row(afterStep, "", undefined, `A ${what}: ${gain}`);
    }),
  ];
  return rows.sort((a, b) => a.after - b.after).map(({ cells }) => cells);
}

function figuresOf(usage: Usage): string[] {
  const { inputTokens, cacheReadTokens, outputTokens, costUsd } = usage;
  return [count(inputTokens), count(cacheReadTokens), cacheShare(usage), count(outputTokens), dollars(costUsd)];
}
