// The API over HTTP. A key comes only in a header, which no other site can make a browser send: there is no cookie,
// and nothing here allows another origin.
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { TaskServiceService } from "@cuebus/protocol/api";
import { CuebusError, type Logger } from "@cuebus/system";
import type { Gate } from "../rpc/gate.ts";
import type { Method } from "../rpc/service.ts";
import { invalid } from "../rpc/validate.ts";
import { type ConsoleAssets, noSuchPath, serveAsset } from "./assets.ts";
import { createConnectHandler } from "./connect.ts";
import { downloadAt, serveDownload } from "./downloads.ts";
import { arrivalOf, type Exchange, sendError } from "./exchange.ts";
import { serveEventStream, serveStreamOfOne } from "./streams.ts";
import { serveUpload } from "./upload.ts";

const HEADERS = new Map([
  ["cache-control", "no-store"],
  ["content-security-policy", "default-src 'none'; frame-ancestors 'none'; sandbox"],
  ["cross-origin-opener-policy", "same-origin"],
  ["cross-origin-resource-policy", "same-origin"],
  ["referrer-policy", "no-referrer"],
  ["x-content-type-options", "nosniff"],
]);

export interface HttpOptions {
  methods: Method[];
  gate: Gate;
  log: Logger;
  consoleAssets: ConsoleAssets | undefined;
}

export function createHandler(
  options: HttpOptions,
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const { gate, log, consoleAssets } = options;
  const methods = new Map(options.methods.map((method) => [method.path, method]));
  const connect = createConnectHandler(methods.values());

  function methodAt(path: string): Method {
    const method = methods.get(path);
    if (!method) throw noSuchPath();
    return method;
  }

  function get(url: URL, exchange: Exchange): Promise<void> {
    const download = downloadAt(url);
    if (download) return serveDownload(methodAt(download.rpc), download, exchange);
    return serveAsset(consoleAssets, url.pathname, exchange.response).catch((err) => {
      if (!(err instanceof CuebusError)) log.error({ err }, "the console cannot be served");
      throw err;
    });
  }

  function post({ pathname }: URL, exchange: Exchange): Promise<void> {
    const { createTask, createTaskWithFiles } = TaskServiceService;
    if (pathname === "/v1/tasks") {
      return serveUpload(methodAt(createTaskWithFiles.path), createTask.descriptor.input, exchange);
    }
    const method = methodAt(pathname);
    const type = exchange.request.headers["content-type"] ?? "";
    const isConnectStream = /^application\/connect\+/i.test(type);
    if (isConnectStream) return viaConnect(method, exchange);
    if (!/^application\/(json|proto)/i.test(type)) {
      throw invalid("MALFORMED_REQUEST", "Send the request with `content-type: application/json`.");
    }
    // Connect frames its streams in a way that neither curl nor a plain `fetch` reads or writes.
    if (method.responseStream) return serveEventStream(method, exchange);
    return method.requestStream ? serveStreamOfOne(method, exchange) : viaConnect(method, exchange);
  }

  async function viaConnect(method: Method, { request, response, arrival }: Exchange): Promise<void> {
    let isAdmitted = false;
    const passing = gate.pass(method, arrival, async (call) => {
      isAdmitted = true;
      connect(request, response, { call, onFault: (error) => gate.report(method, call, error) });
      if (!arrival.gone.aborted) await once(arrival.gone, "abort");
    });
    // Once Connect has a call it answers for it, and a call that is ended from outside learns so by its signal.
    await passing.catch((error) => (isAdmitted ? undefined : Promise.reject(error)));
  }

  return async (request, response) => {
    const exchange = { request, response, gate, arrival: arrivalOf(request, response) };
    response.setHeaders(HEADERS);
    try {
      const url = URL.parse(request.url ?? "", "http://gateway");
      const route =
        request.method === "POST" ? post : request.method === "GET" || request.method === "HEAD" ? get : undefined;
      if (!url || !route) throw noSuchPath();
      await route(url, exchange);
    } catch (error) {
      // A client that is still sending reads no answer until it has finished.
      request.unpipe().resume();
      sendError(response, error);
    }
  };
}
