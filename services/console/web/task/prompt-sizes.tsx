import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { readPages, rpc } from "../api/http.ts";
import type { Activity } from "../state/activity.ts";
import {
  extendSeries,
  forkMarks,
  lastStepOf,
  MARK_KINDS,
  NO_SERIES,
  PARTS,
  type Series,
  whyNoCost,
} from "../state/chart.ts";
import { compact, dollars } from "../state/format.ts";
import { type Loaded, useLoad } from "../ui/hooks.ts";
import { Awaiting } from "../ui/parts.tsx";
import { Chart, MARK_SHAPES } from "./chart.tsx";

const FOLDED_ITEM = "cuebus.chartFolded";

/** Fetches only the steps that are new. */
export function useSeries(taskId: string, agentId: string, revision: number | undefined): Loaded<Series> {
  return useLoad<Series>(
    async (signal, series = NO_SERIES) => {
      const request = { taskId, agentId, afterStep: lastStepOf(series), pageSize: 2_000 };
      const pages = await readPages((pageToken) =>
        rpc("TaskService", "explainTask", { ...request, pageToken }, { signal }),
      );
      return extendSeries(series, pages);
    },
    agentId,
    revision,
  );
}

interface Props {
  series: Loaded<Series>;
  agentId: string;
  agents: Activity["agents"];
  open(step: number): void;
}

export function PromptSizes({ series: loaded, agentId, agents, open }: Props): VNode {
  const series = loaded.value ?? NO_SERIES;
  const marks = useMemo(() => [...series.marks, ...forkMarks(series, agentId, agents)], [series, agentId, agents]);
  const { usage, savedByCaching, savedByCompaction } = series.agent ?? {};
  const savings = { "Saved by the cache": savedByCaching, "Saved by compaction": savedByCompaction };
  const parts = useMemo(
    () => Object.entries(PARTS).filter(([part]) => series.steps.some((step) => step[part as keyof typeof PARTS] > 0)),
    [series],
  );
  const noCost = series.agent && whyNoCost(series.agent);
  const name = agents.get(agentId)?.name;
  const [isFolded, setFolded] = useState(localStorage.getItem(FOLDED_ITEM) === "true");
  function toggle(): void {
    localStorage.setItem(FOLDED_ITEM, String(!isFolded));
    setFolded(!isFolded);
  }
  return (
    <section class={`card sizes ${isFolded ? "folded" : ""}`} aria-label="Prompt size by step">
      <header>
        <h2>
          <button type="button" class="disclosure" aria-expanded={!isFolded} onClick={toggle}>
            Prompt size by step {name && <span class="muted">· {name}</span>}
          </button>
        </h2>
        <ul class="legend">
          {parts.map(([part, label]) => (
            <li key={part}>
              <span class={`swatch ${part}`} /> {label}
            </li>
          ))}
          {MARK_KINDS.filter((kind) => marks.some((mark) => mark.kind === kind)).map((kind) => (
            <li key={kind}>
              <svg viewBox="-6 -6 12 12" aria-hidden="true">
                <path class={`mark ${kind}`} d={MARK_SHAPES[kind]} />
              </svg>
              {kind}
            </li>
          ))}
        </ul>
      </header>
      {series.steps.length > 0 ? (
        <Chart steps={series.steps} marks={marks} open={open} />
      ) : loaded.error || !loaded.value ? (
        <Awaiting loaded={loaded} what="the chart" />
      ) : (
        <p class="empty">No steps to show. Each reply of the model is a column here.</p>
      )}
      <dl class="cost">
        <div class="total">
          <dt>Cost{name && ` of ${name}`}</dt>
          <dd>{noCost ? <small>{noCost}</small> : dollars(usage?.costUsd)}</dd>
        </div>
        {Object.entries(savings).map(([label, saving]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              {saving?.costUsd === undefined ? compact(saving?.tokens) : dollars(saving.costUsd)}
              {saving?.tokens !== undefined && (
                <small>{saving.costUsd !== undefined && compact(saving.tokens)} tokens</small>
              )}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
