import { z } from "zod";

export const TelemetrySettings = z.object({
  otlpEndpoint: z
    .url({ protocol: /^https?$/, error: "Give an http or https URL, such as http://localhost:4318" })
    .optional()
    .describe("An OpenTelemetry collector that takes OTLP. Without it, no traces are made"),
  otlpProtocol: z
    .enum(["grpc", "http/protobuf", "http/json"])
    .optional()
    .describe("By default `grpc` on port 4317, and protobuf over HTTP elsewhere"),
  otlpHeaders: z
    .string()
    .regex(/^[^=,]+=[^,]+(,[^=,]+=[^,]+)*$/, "Give NAME=VALUE pairs, separated by commas")
    .optional()
    .meta({ secret: true })
    .describe("Headers for the collector, as NAME=VALUE pairs separated by commas"),
  traceRatio: z.number().min(0).max(1).default(1).describe("The share of tasks to trace, unless the caller decides"),
  traceContent: z.boolean().default(false).describe("Put arguments, results and error texts into spans"),
  metricsByTenant: z.boolean().default(false).describe("Label metrics by tenant, though /metrics needs no key"),
});
export type TelemetrySettings = z.infer<typeof TelemetrySettings>;
