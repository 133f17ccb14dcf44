// The `fetch` that the SDKs are given. Node's own gives up on a slow model after five minutes, follows redirects
// with the key, and does not say whether a connection was ever made.
import { type ClientRequest, Agent as HttpAgent, request as httpRequest, type IncomingMessage } from "node:http";
import { Agent as HttpsAgent, request as httpsRequest, type RequestOptions } from "node:https";
import { text as readText } from "node:stream/consumers";
import { messageOf } from "@cuebus/system";
import { isProxyRefusal, type OutboundProxy, proxyFor, proxyRefusal, TunnelAgent } from "@cuebus/system/proxy";
import type { OnBytes } from "./adapter.ts";
import { classify } from "./classify.ts";
import { secretsInHeaders } from "./headers.ts";
import { parseJson } from "./json.ts";
import { ModelError } from "./model-error.ts";
import type { Target } from "./settings.ts";

const CONNECT_TIMEOUT_MS = 5_000;
const DRAIN_TIMEOUT_MS = 1_000;
/** Under NODE_USE_ENV_PROXY, Node's global agents would send even a loopback request to the proxy. */
const [PLAIN, SECURE] = [HttpAgent, HttpsAgent].map((Agent) => new Agent({ keepAlive: true, timeout: 5_000 }));

/** Carries a failure through an SDK, which would replace an error whose message or cause speaks of a timeout. */
export class TransportFailure extends Error {
  readonly failure: ModelError;

  constructor(failure: ModelError) {
    super("The request failed.");
    this.failure = failure;
  }
}

/** An SDK's options for one request. It hands `fetchOptions` on to our `fetch`, whatever they hold. */
export function streamOptions(body: Uint8Array, signal: AbortSignal, onBytes: OnBytes) {
  const fetchOptions: object = { onBytes };
  return { body, signal, stream: true, fetchOptions };
}

/** Of an SDK's request only the body and its name are sent, and so nothing that it takes from the environment. */
export function createFetch(target: Target): typeof fetch {
  const url = new URL(target.url);
  let route: Route | undefined;
  return async (_url, init: RequestInit & { onBytes?: OnBytes } = {}) => {
    route ??= routeTo(url);
    const userAgent = new Headers(init.headers).get("user-agent") ?? "cuebus";
    const signed = await target.credentials
      ?.headersFor(init.body as Uint8Array, init.signal ?? undefined)
      .catch((error) => {
        throw error instanceof ModelError ? new TransportFailure(error) : error;
      });
    // AWS repeats a request's headers when it refuses their signature.
    const endpoint = { ...target, secrets: [...(target.secrets ?? []), ...secretsInHeaders(signed)] };
    const sent = { "user-agent": userAgent, ...target.headers, ...signed, "content-type": "application/json" };
    const response = await post(endpoint.host, route, url, sent, init);
    const chunks = counted(response, init.onBytes);
    const status = response.statusCode ?? 0;
    if (status === 401 || status === 403) target.credentials?.forget();
    const type = response.headers["content-type"] ?? "";
    if (status === 200 && !/json|html/.test(type)) return new Response(streamOf(response, chunks));

    const text = await readText(chunks).catch((error) => (status === 200 ? Promise.reject(error) : ""));
    if (route.proxy && isProxyRefusal(status, response.headers)) {
      throw unreachable(endpoint.host, proxyRefusal(route.proxy, status));
    }
    const json = parseJson(text);
    // A server that ignores `stream` sends its whole answer, which is read as one event.
    if (status === 200 && type.includes("json")) return new Response(json ? `data: ${JSON.stringify(json)}\n\n` : text);
    const { location } = response.headers;
    const body = location
      ? `it redirects to ${location.split("?")[0]}, so check the base URL`
      : type.includes("html") && !json
        ? `it answered with a web page${status < 500 ? ", so check the base URL" : ""}`
        : (json ?? text);
    throw new TransportFailure(classify(endpoint, { status, headers: response.headers, body }));
  };
}

interface Route {
  proxy?: OutboundProxy;
  start(url: URL, headers: Record<string, string>): ClientRequest;
}

function routeTo(base: URL): Route {
  let proxy: OutboundProxy | undefined;
  try {
    proxy = proxyFor(base);
  } catch (error) {
    throw unreachable(base.host, messageOf(error).replace(/\.$/, ""));
  }
  if (!proxy || base.protocol === "https:") {
    const way = proxy && { agent: new TunnelAgent() };
    return { proxy, start: (url, headers) => requestTo(url, { method: "POST", headers, ...way }) };
  }
  const { url: address, headers: login, servername } = proxy;
  const start: Route["start"] = (url, given) => {
    const options = { method: "POST", path: url.href, headers: { ...given, ...login, host: url.host }, servername };
    return requestTo(address, options);
  };
  return { proxy, start };
}

function requestTo(url: URL, options: RequestOptions): ClientRequest {
  if (url.protocol === "https:") return httpsRequest(url, { agent: SECURE, ...options });
  return httpRequest(url, { agent: PLAIN, ...options });
}

function unreachable(host: string, cause: string, timedOut = false): TransportFailure {
  return new TransportFailure(new ModelError("unreachable", `${host} cannot be reached: ${cause}.`, { timedOut }));
}

function post(host: string, route: Route, url: URL, headers: Record<string, string>, { body, signal }: RequestInit) {
  return new Promise<IncomingMessage>((resolve, reject) => {
    const request = route.start(url, headers).once("response", resolve);
    let isConnected = false;
    let timedOut = false;
    const giveUp = () => {
      if (isConnected) return;
      timedOut = true;
      request.destroy(new Error(`no answer in ${CONNECT_TIMEOUT_MS / 1000} s`));
    };
    let timer: NodeJS.Timeout | undefined;
    request.once("socket", (socket) => {
      const onConnect = () => {
        isConnected = true;
        clearTimeout(timer);
        socket.setKeepAlive(true, 30_000);
      };
      // A socket from the pool, or from a tunnel, which has a time limit of its own.
      if (!socket.connecting) return onConnect();
      socket.once("encrypted" in socket ? "secureConnect" : "connect", onConnect);
      // After a busy spell timers run before I/O, so a connection that is already made gets its turn first.
      timer = setTimeout(() => setImmediate(giveUp), CONNECT_TIMEOUT_MS);
    });
    // With an error, this could raise it on a socket that is back in the pool and has no listener.
    const abort = () => {
      request.destroy();
      // A request that still waits for its tunnel would not hear of that until it had one.
      reject(signal?.reason);
    };
    signal?.addEventListener("abort", abort);
    request.once("close", () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    });
    request.on("error", (error: NodeJS.ErrnoException) => {
      const cause = (error instanceof AggregateError ? messageOf(error.errors[0]) : error.message).trim();
      // A parser's error means that what listens there does not speak HTTP.
      if (isConnected && !error.code?.startsWith("HPE_")) {
        reject(new TransportFailure(new ModelError("outage", `${host} dropped the connection: ${cause}.`)));
      } else {
        const by = route.proxy && !cause.includes("the proxy") ? `, by way of the proxy ${route.proxy.url.host}` : "";
        reject(unreachable(host, cause + by, timedOut));
      }
    });
    request.end(body);
  });
}

async function* counted(response: IncomingMessage, onBytes: OnBytes | undefined): AsyncGenerator<Buffer> {
  for await (const chunk of response) {
    onBytes?.(chunk.length);
    yield chunk;
  }
}

/** An SDK cancels the body at the last event. Reading on to its end keeps the connection for the next request. */
function streamOf(response: IncomingMessage, chunks: AsyncGenerator<Buffer>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel() {
      const timer = setTimeout(() => response.destroy(), DRAIN_TIMEOUT_MS).unref();
      const stop = () => clearTimeout(timer);
      Array.fromAsync(chunks, () => 0).then(stop, stop);
    },
  });
}
