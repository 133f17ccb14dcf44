// An OTLP receiver on loopback. The field numbers are those of opentelemetry.proto.trace.v1.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import protobuf from "protobufjs";

const ExportRequest = protobuf
  .parse(`
    syntax = "proto3";
    message ExportRequest { repeated ResourceSpans resources = 1; }
    message ResourceSpans { Resource resource = 1; repeated ScopeSpans scopes = 2; }
    message Resource { repeated KeyValue attributes = 1; }
    message ScopeSpans { repeated Span spans = 2; }
    message Span {
      bytes trace = 1; bytes id = 2; bytes parent = 4; string name = 5;
      fixed64 start = 7; fixed64 end = 8; repeated KeyValue attributes = 9; Status status = 15;
    }
    message Status { string message = 2; int32 code = 3; }
    message KeyValue { string key = 1; Value value = 2; }
    message Value { oneof kind { string text = 1; bool flag = 2; int64 whole = 3; double real = 4; Values list = 5; } }
    message Values { repeated Value values = 1; }`)
  .root.lookupType("ExportRequest");

export interface Span {
  trace: string;
  id: string;
  parent: string;
  name: string;
  /** Milliseconds since 1970. */
  start: number;
  end: number;
  attributes: Record<string, unknown>;
  resource: Record<string, unknown>;
  /** The status's message, if it is an error. */
  error: string | undefined;
}

type Value = { text?: string; flag?: boolean; whole?: number; real?: number; list?: { values: Value[] } };

const plain = (value: Value): unknown =>
  value.text ?? value.flag ?? value.whole ?? value.real ?? value.list?.values.map(plain);
const attributesOf = (pairs: { key: string; value: Value }[] = []) =>
  Object.fromEntries(pairs.map(({ key, value }) => [key, plain(value)]));
const hex = (bytes?: Uint8Array): string => Buffer.from(bytes ?? []).toString("hex");

export async function startCollector() {
  const spans: Span[] = [];
  const requests: { path: string | undefined; headers: IncomingHttpHeaders }[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, headers: request.headers });
    if (request.url !== "/v1/traces") return void response.writeHead(404).end();
    const { resources } = ExportRequest.toObject(ExportRequest.decode(await buffer(request)), { longs: Number });
    for (const { resource, scopes } of resources) {
      for (const span of scopes.flatMap((scope: { spans: unknown[] }) => scope.spans)) {
        spans.push({
          trace: hex(span.trace),
          id: hex(span.id),
          parent: hex(span.parent),
          name: span.name,
          start: Math.round(span.start / 1e6),
          end: Math.round(span.end / 1e6),
          attributes: attributesOf(span.attributes),
          resource: attributesOf(resource.attributes),
          error: span.status?.code === 2 ? span.status.message : undefined,
        });
      }
    }
    response.writeHead(200, { "content-type": "application/x-protobuf" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    spansOf: (task: string) => spans.filter((span) => span.attributes["cuebus.task.id"] === task),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** Each span's name after those of its ancestors, sorted. A parent that is missing shows as "?". */
export function pathsOf(spans: Span[]): string[] {
  const pathOf = (span: Span | undefined): string => {
    if (!span) return "?";
    return span.name === "task" ? "task" : `${pathOf(spans.find(({ id }) => id === span.parent))} > ${span.name}`;
  };
  return spans.map(pathOf).sort();
}
