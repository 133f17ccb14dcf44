import { parseKeyPairsIntoRecord } from "@opentelemetry/core";
import type { SpanExporter } from "@opentelemetry/sdk-trace";
import type { TelemetrySettings } from "./settings.ts";

/** What operators and sidecars inject often names this port and no protocol. */
const GRPC_PORT = "4317";

export async function createExporter(endpoint: string, settings: TelemetrySettings): Promise<SpanExporter> {
  const url = new URL(endpoint);
  const headers = parseKeyPairsIntoRecord(settings.otlpHeaders);
  if (settings.otlpProtocol ? settings.otlpProtocol === "grpc" : url.port === GRPC_PORT) {
    const [{ OTLPTraceExporter }, { Metadata }] = await Promise.all([
      import("@opentelemetry/exporter-trace-otlp-grpc"),
      import("@grpc/grpc-js"),
    ]);
    return new OTLPTraceExporter({ url: url.origin, metadata: Metadata.fromHttp2Headers(headers) });
  }
  // A collector that takes JSON takes protobuf at the same path.
  const { OTLPTraceExporter } = await import("@opentelemetry/exporter-trace-otlp-proto");
  url.pathname = url.pathname.replace(/(\/v1\/traces)?\/*$/, "/v1/traces");
  return new OTLPTraceExporter({ url: url.href, headers });
}
