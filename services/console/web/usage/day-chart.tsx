import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { UsageRow } from "../api/json.ts";
import { tickInterval } from "../state/chart.ts";
import { billed, compact, counted, whole } from "../state/format.ts";
import { costOf, inexactIn, type Measure, shortDay, tokensOf } from "../state/usage.ts";

const HEIGHT = 180;
const NANOS_PER_USD = 1e9;
/** As many as fit a phone. */
const MAX_DAY_LABELS = 5;

const axisDollars = (usd: number): string =>
  Number.isInteger(usd) ? `$${compact(usd)}` : billed(usd).replace(/(\.\d\d+?)0+$/, "$1");

/** Each counts in whole units. A column is its `total`, with `upper` as the top part. */
const MEASURES = {
  cost: {
    parts: ["Cost", "Estimated part"],
    total: ({ costUsd = 0 }: UsageRow) => costUsd * NANOS_PER_USD,
    upper: ({ estimatedUsd = 0 }: UsageRow) => estimatedUsd * NANOS_PER_USD,
    label: (nanos: number) => axisDollars(nanos / NANOS_PER_USD),
    emptyAxis: NANOS_PER_USD,
  },
  tokens: {
    parts: ["Tokens in", "Tokens out"],
    total: tokensOf,
    upper: ({ outputTokens = "0" }: UsageRow) => Number(outputTokens),
    label: compact,
    emptyAxis: 1_000,
  },
};

interface Props {
  days: UsageRow[];
  measure: Measure;
}

function describe(row: UsageRow): string {
  if (!row.calls) return "No calls";
  const cost = row.costUsd === undefined ? "Cost unknown" : costOf(row);
  const calls = `${counted(row.calls, "call")}${inexactIn(row) && ` (${inexactIn(row)})`}`;
  return `${cost} · ${calls} · ${whole(row.inputTokens)} tokens in, ${whole(row.outputTokens)} out`;
}

export function DayChart({ days, measure }: Props): VNode {
  const [pointed, setPointed] = useState<number>();
  const last = days.length - 1;
  const latest = days.findLastIndex(({ calls }) => calls);
  const index = Math.min(Math.max(pointed ?? (latest < 0 ? last : latest), 0), last);
  const row = days[index] ?? {};
  const { parts, total, upper, label, emptyAxis } = MEASURES[measure];
  const largest = Math.max(...days.map(total)) || emptyAxis;
  const interval = tickInterval(largest, 4);
  const ticks = Array.from({ length: Math.ceil(largest / interval) + 1 }, (_, count) => count * interval);
  const top = ticks.at(-1) ?? largest;
  const y = (value: number): number => HEIGHT * (1 - value / top);
  const hasUnpriced = measure === "cost" && days.some(({ unpricedCalls }) => unpricedCalls);

  function point({ clientX, currentTarget }: PointerEvent & { currentTarget: HTMLElement }): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    setPointed(Math.floor(((clientX - left) / width) * days.length));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const moves = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -7, PageUp: 7 };
    const by = { ...moves, Home: -last, End: last }[event.key];
    if (by === undefined || event.altKey) return;
    setPointed(index + by);
    event.preventDefault();
  }

  // A day is one unit wide, so nothing depends on the width of the page.
  const columns = useMemo(() => {
    const bars = (extent: (row: UsageRow) => [from: number, to: number]): string =>
      days
        .map(extent)
        .map(([from, to], day) => (to > from ? `M${day + 0.14} ${y(from)}h.72V${y(to)}h-.72z` : ""))
        .join("");
    const marked = (row: UsageRow): [number, number] =>
      hasUnpriced && row.unpricedCalls ? [total(row) + top * 0.02, total(row) + top * 0.04] : [0, 0];
    return (
      <>
        <path class="cached" d={bars((row) => [0, total(row) - upper(row)])} />
        <path class="fresh" d={bars((row) => [total(row) - upper(row), total(row)])} />
        <path class="unpriced" d={bars(marked)} />
      </>
    );
  }, [days, measure]);

  const dayStep = Math.ceil(days.length / MAX_DAY_LABELS);
  const labelled = days.flatMap((_, day) => (day % dayStep === Math.floor((dayStep - 1) / 2) ? day : []));
  const axisChars = Math.max(...ticks.map((tick) => label(tick).length));
  return (
    <div class="chart day-chart">
      <div
        role="slider"
        tabIndex={0}
        style={{ marginLeft: `calc(${axisChars * 0.8}ch + 8px)` }}
        aria-label={`${measure === "cost" ? "Cost" : "Tokens"} by day`}
        aria-valuemin={1}
        aria-valuemax={days.length}
        aria-valuenow={index + 1}
        aria-valuetext={`${row.day}: ${describe(row)}`}
        onPointerMove={point}
        onPointerDown={point}
        onKeyDown={onKeyDown}
      >
        <svg width="100%" height={HEIGHT + 22} aria-hidden="true">
          {ticks.map((tick) => (
            <g key={tick}>
              <line class="grid" x2="100%" y1={y(tick)} y2={y(tick)} />
              <text x={-8} y={y(tick) + 4} text-anchor="end">
                {label(tick)}
              </text>
            </g>
          ))}
          {labelled.map((day) => (
            <text key={day} x={`${((day + 0.5) / days.length) * 100}%`} y={HEIGHT + 16} text-anchor="middle">
              {days.length > 366 ? days[day]?.day?.slice(0, 7) : shortDay(days[day]?.day)}
            </text>
          ))}
          <svg height={HEIGHT} viewBox={`0 0 ${days.length} ${HEIGHT}`} preserveAspectRatio="none" aria-hidden="true">
            <rect class="pointer" x={index} width={1} height={HEIGHT} />
            {columns}
          </svg>
        </svg>
      </div>
      <p class="readout">
        <b>{row.day}</b> · {describe(row)}
      </p>
      <ul class="legend">
        <li>
          <span class="swatch cached" /> {parts[0]}
        </li>
        {days.some(upper) && (
          <li>
            <span class="swatch fresh" /> {parts[1]}
          </li>
        )}
        {hasUnpriced && (
          <li>
            <span class="swatch unpriced" /> Has unpriced calls
          </li>
        )}
      </ul>
    </div>
  );
}
