import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { getSystemErrorMessage } from "node:util";
import { failure } from "./errors.ts";
import type { Stack } from "./stack/stack.ts";

const BUS_PROBE_MS = 2_000;

export interface HttpServer {
  origin: string;
  close(): void;
}

/** The probes and metrics of this process and, if it has the gateway, the console and the HTTP API. */
export async function listenForHttp(address: string, stack: Stack, isReady: () => boolean): Promise<HttpServer> {
  const [{ bus, telemetry }, gateway] = await Promise.all([stack.base, stack.gateway()]);

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const reply = (status: number, body: string, type = "text/plain"): void => {
      response.writeHead(status, { "content-type": type, "cache-control": "no-store" }).end(body);
    };
    switch (request.url?.split("?")[0]) {
      case "/healthz":
        return reply(200, "ok\n");
      case "/readyz": {
        if (!isReady()) return reply(503, "starting or stopping\n");
        const trouble = await Promise.race([
          bus.trouble(),
          sleep(BUS_PROBE_MS, "NATS does not answer.", { ref: false }),
        ]);
        return reply(trouble ? 503 : 200, `${trouble ?? "ok"}\n`);
      }
      case "/metrics": {
        const { contentType, body } = await telemetry.metrics();
        return reply(200, body, contentType);
      }
      default:
        return gateway ? gateway.handleHttp(request, response) : reply(404, "This process has no gateway.\n");
    }
  }

  const listener = (request: IncomingMessage, response: ServerResponse): void => {
    handle(request, response).catch(() => response.destroy());
  };
  // Node would otherwise cut an upload off after five minutes.
  const options = { requestTimeout: 0, headersTimeout: 60_000 };
  const server = gateway?.tls
    ? (await import("node:https")).createServer({ ...options, ...gateway.tls }, listener)
    : createServer(options, listener);
  const [, host = "", port] = /^(.*):(\d+)$/.exec(address) ?? [];
  await once(server.listen(Number(port), host.replace(/^\[|\]$/g, "")), "listening").catch((error) => {
    throw failure(
      `Cannot listen for HTTP on ${address}: ${getSystemErrorMessage(error.errno)}. Name another with --http.`,
    );
  });
  const taken = (server.address() as AddressInfo).port;
  gateway?.setHttpPort(taken);
  return {
    origin: `${gateway?.tls ? "https" : "http"}://${host}:${taken}`,
    close: () => server.close().closeAllConnections(),
  };
}
