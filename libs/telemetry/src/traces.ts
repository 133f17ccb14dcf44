// Exports each span from the replica that journaled its end. No span stays open in memory, so none is lost in a crash
// or held by a task that waits.
import { hash } from "node:crypto";
import { hostname } from "node:os";
import type { Bus, TaskKey } from "@cuebus/actors";
import { headOf } from "@cuebus/system";
import { readSubmission } from "@cuebus/task";
import { ROOT_CONTEXT, type SpanContext, SpanStatusCode, TraceFlags, trace } from "@opentelemetry/api";
import { parseTraceParent, setGlobalErrorHandler } from "@opentelemetry/core";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { LRUCache } from "lru-cache";
import { CONTENT_CHARS } from "./agent-fold.ts";
import { createExporter } from "./exporter.ts";
import type { Fact } from "./facts.ts";
import type { TelemetrySettings } from "./settings.ts";
import { type SpanDraft, spanOf, TASK_SPAN, taskAttributes } from "./spans.ts";

/** Spans that wait for a collector that is slow or away. Past this, new ones are dropped. */
const MAX_QUEUED_SPANS = 16_384;

interface TaskTrace {
  traceId: string;
  sampled: boolean;
  caller?: SpanContext;
}

export interface Traces {
  record(key: TaskKey, facts: Fact[]): Promise<void>;
  tookOver(key: TaskKey, takeover: { role: string; actor: string; cause: string }): Promise<void>;
  stop(): Promise<void>;
}

export async function createTraces(
  bus: Bus,
  settings: TelemetrySettings & { otlpEndpoint: string },
  onError: (error: unknown) => void,
): Promise<Traces> {
  const { otlpEndpoint, traceRatio, traceContent } = settings;
  setGlobalErrorHandler(onError);
  const exporter = await createExporter(otlpEndpoint, settings);
  const ours = { "service.name": "cuebus", "service.instance.id": `${hostname()}/${process.pid}` };
  // The SDK asks for the ids while it starts a span, which is synchronous.
  const next = { traceId: "", spanId: "" };
  const provider = new TracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes(ours))
      .merge(detectResources({ detectors: [envDetector] })),
    idGenerator: { generateTraceId: () => next.traceId, generateSpanId: () => next.spanId },
    spanProcessors: [new BatchSpanProcessor({ exporter, scheduledDelayMillis: 1000, maxQueueSize: MAX_QUEUED_SPANS })],
  });
  const tracer = provider.getTracer("cuebus");

  const traces = new LRUCache<string, TaskTrace, TaskKey>({
    max: 10_000,
    ignoreFetchAbort: true,
    async fetchMethod(name, _stale, { context: key }) {
      const caller = parseTraceParent((await readSubmission(bus, key)).traceParent ?? "");
      if (caller) {
        const sampled = (caller.traceFlags & TraceFlags.SAMPLED) !== 0;
        return { traceId: caller.traceId, sampled, caller: { ...caller, isRemote: true } };
      }
      const traceId = digest(name, 32);
      return { traceId, sampled: Number.parseInt(traceId.slice(0, 8), 16) < traceRatio * 2 ** 32 };
    },
  });

  async function emit(key: TaskKey, drafts: SpanDraft[]): Promise<void> {
    if (drafts.length === 0) return;
    const task = `${key.tenant}/${key.task}`;
    const { traceId, sampled, caller } = await traces.forceFetch(task, { context: key });
    if (!sampled) return;
    const idOf = (span: string): string => digest(`${task} ${span}`, 16);
    for (const { name, key: span, parent, kind, attributes, failure, start, end } of drafts) {
      const above = parent ? { traceId, spanId: idOf(parent), traceFlags: TraceFlags.SAMPLED } : caller;
      Object.assign(next, { traceId, spanId: idOf(span) });
      const all = { ...taskAttributes(key), ...attributes, "error.type": failure?.reason };
      const known = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
      const started = tracer.startSpan(
        name,
        { kind, attributes: known, startTime: new Date(start) },
        above ? trace.setSpanContext(ROOT_CONTEXT, above) : ROOT_CONTEXT,
      );
      if (failure) {
        const message = traceContent && failure.text ? headOf(failure.text, CONTENT_CHARS) : failure.reason;
        started.setStatus({ code: SpanStatusCode.ERROR, message });
      }
      started.end(new Date(end));
    }
  }

  return {
    record: (key, facts) =>
      emit(
        key,
        facts.flatMap((fact) => spanOf(fact) ?? []),
      ),
    tookOver(key, { role, actor, cause }) {
      const now = Date.now();
      const attributes = { "cuebus.role": role, "cuebus.actor": actor, "cuebus.takeover.cause": cause };
      const draft = { name: "takeover", key: `takeover ${actor} ${now}`, parent: TASK_SPAN, attributes };
      return emit(key, [{ ...draft, start: now, end: now }]);
    },
    stop: () => provider.shutdown(),
  };
}

const digest = (text: string, digits: number): string => hash("sha256", text).slice(0, digits);
