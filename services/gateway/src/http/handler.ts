// The API over HTTP. A key comes only in a header, which no other site can make a browser send: there is no cookie,
// and nothing here allows another origin.
import type { IncomingMessage, ServerResponse } from "node:http";
import { TaskServiceService } from "@cuebus/protocol/api";
import { CuebusError, type Logger } from "@cuebus/system";
import type { Gate } from "../rpc/gate.ts";
import type { Method } from "../rpc/service.ts";
import { type ConsoleAssets, noSuchPath, serveAsset } from "./assets.ts";
import { downloadAt, serveDownload } from "./downloads.ts";
import { answering, arrivalOf, type Exchange, sendError } from "./exchange.ts";
import { serveRpc } from "./rpc.ts";
import { serveUpload } from "./upload.ts";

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
    if (pathname !== "/v1/tasks") return serveRpc(methodAt(pathname), exchange);
    return serveUpload(methodAt(TaskServiceService.createTaskWithFiles.path), exchange);
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = URL.parse(request.url ?? "", "http://gateway");
    const route =
      request.method === "POST" ? post : request.method === "GET" || request.method === "HEAD" ? get : undefined;
    if (!url || !route) throw noSuchPath();
    await route(url, { request, response, gate, arrival: arrivalOf(request, response) });
  }

  return (request, response) =>
    answering(request, response, () => serve(request, response).catch((error) => sendError(response, error)));
}
