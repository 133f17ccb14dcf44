import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type ChartStep, type Mark, pickColumns, readingOf, tickInterval } from "../state/chart.ts";
import { compact, whole } from "../state/format.ts";
import { Button } from "../ui/button.tsx";

const LEFT = 44;
const RIGHT = 10;
const TOP = 24;
const BASE = 148;
const HEIGHT = 168;
const MAX_COLUMN_PX = 48;
const DRAG_PX = 6;
/** Marks of one kind that lie closer than this are drawn as one. */
const MARK_PX = 7;

export const MARK_SHAPES: Record<Mark["kind"], string> = {
  compaction: "M-4.5-4h9L0 4.5z",
  summary: "M0-5.5 5.5 0 0 5.5-5.5 0z",
  fork: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  takeover: "M-4-4h8v8h-8z",
};

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

interface Props {
  steps: ChartStep[];
  marks: Mark[];
  open(step: number): void;
}

export function Chart({ steps, marks, open }: Props): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [zoom, setZoom] = useState<[from: number, to: number]>();
  const [pointed, setPointed] = useState<number>();
  const [drag, setDrag] = useState<[from: number, to: number]>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  const shown = useMemo(
    () => (zoom ? steps.filter(({ step }) => step >= zoom[0] && step <= zoom[1]) : steps),
    [steps, zoom],
  );
  const span = clamp(width - LEFT - RIGHT, 2, shown.length * MAX_COLUMN_PX);
  const columns = useMemo(() => pickColumns(shown, Math.floor(span)), [shown, span]);
  const [first, last] = [shown[0]?.step ?? 0, shown.at(-1)?.step ?? 0];
  const stepPx = span / shown.length;
  const at = <T,>(items: T[], x: number): T | undefined =>
    items[clamp(Math.floor(((x - LEFT) / span) * items.length), 0, items.length - 1)];
  const xOf = (event: PointerEvent): number => event.clientX - (frame.current?.getBoundingClientRect().left ?? 0);
  const current = shown.find(({ step }) => step === pointed) ?? shown.at(-1);
  const step = current?.step ?? 0;

  function onPointerMove(event: PointerEvent): void {
    setPointed(at(columns, xOf(event))?.step);
    if (drag) setDrag([drag[0], xOf(event)]);
  }

  function onPointerDown(event: PointerEvent): void {
    if (event.button !== 0) return;
    frame.current?.setPointerCapture(event.pointerId);
    setDrag([xOf(event), xOf(event)]);
  }

  function onPointerUp(event: PointerEvent): void {
    if (!drag) return;
    setDrag(undefined);
    const [from, to] = [Math.min(drag[0], xOf(event)), Math.max(drag[0], xOf(event))];
    if (to - from < DRAG_PX) open(at(columns, to)?.step ?? last);
    else setZoom([at(shown, from)?.step ?? first, at(shown, to)?.step ?? last]);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const leap = Math.ceil(shown.length / 10);
    const moves: Record<string, number> = {
      ArrowLeft: step - 1,
      ArrowRight: step + 1,
      PageDown: step - leap,
      PageUp: step + leap,
      Home: first,
      End: last,
    };
    const target = moves[event.key];
    if (target !== undefined) setPointed(clamp(target, first, last));
    else if (event.key === "Enter") open(step);
    else if (event.key === "+") setZoom([step - 2 * leap, step + 2 * leap]);
    else if (event.key === "-") setZoom(undefined);
    else return;
    event.preventDefault();
  }

  const plot = useMemo(
    () => <Plot {...{ columns, marks, first, last, span, width }} />,
    [columns, marks, first, last, span, width],
  );
  const remarks = marks.filter(({ afterStep }) => afterStep === step - 1).map(({ text }) => `${text}.`);
  const reading = current && readingOf(current);
  return (
    <div class="chart">
      <div
        ref={frame}
        role="slider"
        tabIndex={0}
        aria-label="Step. Enter shows its prompt, plus zooms in and minus out"
        aria-valuemin={first}
        aria-valuemax={last}
        aria-valuenow={step}
        aria-valuetext={`Step ${step}, ${reading}`}
        {...{ onPointerMove, onPointerDown, onPointerUp, onKeyDown }}
        onPointerLeave={() => frame.current !== document.activeElement && setPointed(undefined)}
        onPointerCancel={() => setDrag(undefined)}
      >
        <svg width="100%" height={HEIGHT} aria-hidden="true">
          {width > 0 && plot}
          {pointed !== undefined && (
            <rect
              class="pointer"
              x={LEFT + (step - first) * stepPx}
              y={TOP}
              width={Math.max(stepPx, 2)}
              height={BASE - TOP}
            />
          )}
          {drag && (
            <rect
              class="pointer"
              x={Math.min(...drag)}
              y={TOP}
              width={Math.abs(drag[1] - drag[0])}
              height={BASE - TOP}
            />
          )}
        </svg>
      </div>
      <p class="readout">
        <b>Step {whole(step)}</b>
        <span>{reading}</span>
        <span class="muted remarks">
          {[...remarks, current?.miss].filter(Boolean).join(" ") || "Click a step for its prompt. Drag to zoom."}
        </span>
        {zoom && (
          <Button kind="link" onClick={() => setZoom(undefined)}>
            Show all steps
          </Button>
        )}
      </p>
    </div>
  );
}

interface PlotProps {
  columns: ChartStep[];
  marks: Mark[];
  first: number;
  last: number;
  span: number;
  width: number;
}

/** Three paths hold all the columns, so a long task costs the page no more elements than a short one. */
function Plot({ columns, marks, first, last, span, width }: PlotProps): VNode {
  const largest = Math.max(1, ...columns.map(({ cached, fresh, uncounted }) => cached + fresh + uncounted));
  const tokenTick = tickInterval(largest, 4);
  const ceiling = Math.ceil(largest / tokenTick) * tokenTick;
  const y = (tokens: number): number => BASE - (tokens / ceiling) * (BASE - TOP);
  const x = (step: number): number => LEFT + ((step - first) / (last - first + 1)) * span;
  const pitch = span / columns.length;
  const gap = pitch >= 12 ? 2 : pitch >= 4 ? 1 : 0;
  const bars = (extent: (step: ChartStep) => [number, number]): string =>
    columns
      .map((column, index) => {
        const [from, to] = extent(column);
        const [left, right] = [Math.round(LEFT + index * pitch), Math.round(LEFT + (index + 1) * pitch) - gap];
        return to > from ? `M${left} ${y(from)}H${right}V${Math.min(y(to), y(from) - 1)}H${left}z` : "";
      })
      .join("");
  const multiples = (of: number, from: number, to: number): number[] =>
    Array.from({ length: Math.floor(to / of) - Math.ceil(from / of) + 1 }, (_, n) => (Math.ceil(from / of) + n) * of);
  const inView = marks.filter(({ afterStep }) => afterStep >= first - 1 && afterStep <= last);
  const drawn = new Map(inView.map((mark) => [`${mark.kind} ${Math.round(x(mark.afterStep + 1) / MARK_PX)}`, mark]));
  return (
    <g>
      {multiples(tokenTick, 0, ceiling).map((tokens) => (
        <g key={tokens}>
          <line class="grid" x1={LEFT} x2={width - RIGHT} y1={y(tokens)} y2={y(tokens)} />
          <text x={LEFT - 8} y={y(tokens) + 4} text-anchor="end">
            {compact(tokens)}
          </text>
        </g>
      ))}
      {multiples(tickInterval(last - first + 1, Math.max(1, span / 46)), first, last).map((step) => (
        <text key={step} x={x(step + 0.5)} y={BASE + 15} text-anchor="middle">
          {step}
        </text>
      ))}
      <path class="cached" d={bars(({ cached }) => [0, cached])} />
      <path class="fresh" d={bars(({ cached, fresh }) => [cached, cached + fresh])} />
      <path class="uncounted" d={bars(({ uncounted }) => [0, uncounted])} />
      {[...drawn].map(([key, { kind, afterStep }]) => (
        // Compactions are many, so the other kinds have a lane of their own above them.
        <g key={key} class={`mark ${kind}`} transform={`translate(${x(afterStep + 1) - gap / 2} 0)`}>
          {drawn.size <= 40 && <line y1={TOP - 6} y2={BASE} />}
          <path d={MARK_SHAPES[kind]} transform={`translate(0 ${kind === "compaction" ? 17 : 6})`} />
        </g>
      ))}
    </g>
  );
}
