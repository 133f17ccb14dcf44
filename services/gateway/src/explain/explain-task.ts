import type { Bus } from "@cuebus/actors";
import type { ReductionExplanation, Saving, StepExplanation } from "@cuebus/context";
import { readReview } from "@cuebus/memory";
import * as api from "@cuebus/protocol/api";
import { totalUsage } from "@cuebus/task";
import { z } from "zod";
import { recovered } from "../events/agent-events.ts";
import { REDUCTION_KINDS } from "../present/enums.ts";
import { agentOf } from "../present/values.ts";
import { pageSizeOf, readPageToken, writePageToken } from "../rpc/paging.ts";
import type { Call } from "../rpc/service.ts";
import type { OpenTask } from "../tasks/tasks.ts";
import type { Explainer } from "./explainer.ts";
import { agentNamed } from "./history.ts";

/** With a miss, a reduction and a side call at every step, this many take under 2 MB. */
const LARGEST_PAGE = 2_000;
const MAX_AGENTS = 10_000;

export async function explainTask(
  bus: Bus,
  explainer: Explainer,
  task: OpenTask,
  request: api.ExplainTaskRequest,
  call: Call,
): Promise<api.ExplainTaskResponse> {
  const size = pageSizeOf(request.pageSize, LARGEST_PAGE, LARGEST_PAGE);
  const token = readPageToken(request.pageToken, z.int());
  const agent = agentNamed(task, request.agentId);
  const review = await readReview(bus, task.key);
  const ofTask = {
    agents: token === undefined ? task.view.agents.values().take(MAX_AGENTS).map(agentOf).toArray() : [],
    taskUsage: review.taskUsage ?? totalUsage(task.view.spending),
    reviewUsage: review.taskUsage && totalUsage(review.spending),
  };
  if (!agent) return api.ExplainTaskResponse.fromPartial(ofTask);

  const report = await explainer.report(task, agent.id);
  const after = token ?? request.afterStep;
  const rest = report.steps.filter(({ step }) => step > after);
  const through = rest.length > size ? rest[size - 1]?.step : undefined;
  const isOnPage = ({ afterStep }: { afterStep: number }): boolean =>
    afterStep >= after && (through === undefined || afterStep < through);
  return {
    ...ofTask,
    agent: {
      agent: agentOf(agent),
      steps: report.steps.length,
      usage: report.total,
      assumedCostUsd: report.assumedUsd,
      savedByCaching: savingOf(report.savedByCaching),
      savedByCompaction: savingOf(report.savedByCompaction),
      fork: report.fork,
    },
    steps: rest.slice(0, size).map((step) => stepOf(step, call)),
    sideCalls: report.sideCalls.filter(isOnPage).map((side) => ({ ...side, createTime: new Date(side.at) })),
    reductions: report.reductions.filter(isOnPage).map(reductionOf),
    recoveries: report.recoveries
      .filter(isOnPage)
      .map(({ entry, at, afterStep }) => ({ recovered: recovered(entry), createTime: new Date(at), afterStep })),
    takeovers: report.takeovers.filter(isOnPage),
    nextPageToken: through === undefined ? "" : writePageToken(through),
  };
}

const savingOf = ({ tokens, usd }: Saving): api.Saving => ({ tokens: tokens && Math.round(tokens), costUsd: usd });

function stepOf({ step, at, model, usage, miss }: StepExplanation, { rights }: Call): api.StepExplanation {
  const shown = miss && api.CacheMiss.fromPartial(miss);
  // It is a piece of the prompt.
  if (shown?.firstChange && !rights.includes("read")) shown.firstChange.excerpt = "";
  return { step, createTime: new Date(at), model, usage, miss: shown };
}

function reductionOf(reduction: ReductionExplanation): api.Reduction {
  const { at, afterStep, kind, trigger = "", ...facts } = reduction;
  return { reduced: { ...facts, kind: REDUCTION_KINDS[kind], trigger }, createTime: new Date(at), afterStep };
}
