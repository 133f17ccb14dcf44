import { promisify } from "node:util";
import { Server, ServerCredentials } from "@grpc/grpc-js";
import { SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { expect, onTestFinished, test } from "vitest";
import { createExporter } from "./exporter.ts";

test("spans and headers reach a collector that speaks gRPC", async () => {
  const server = new Server();
  onTestFinished(() => server.forceShutdown());
  const received = [];
  const asItIs = (bytes) => bytes;
  const take = ({ request, metadata }, done) => {
    received.push({ key: metadata.get("x-key"), body: request.toString("latin1") });
    done(null, Buffer.alloc(0));
  };
  server.register("/opentelemetry.proto.collector.trace.v1.TraceService/Export", take, asItIs, asItIs, "unary");
  const port = await promisify(server.bindAsync.bind(server))("127.0.0.1:0", ServerCredentials.createInsecure());

  const exporter = await createExporter(`http://127.0.0.1:${port}/`, { otlpProtocol: "grpc", otlpHeaders: "X-Key=k" });
  const provider = new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] });
  provider.getTracer("test").startSpan("a span of ours").end();
  await provider.shutdown();
  expect(received).toEqual([{ key: ["k"], body: expect.stringContaining("a span of ours") }]);
});
