// Connections by way of the proxy. TLS goes through a tunnel. Plain HTTP is sent to the proxy with its whole URL, since
// proxies as they come open tunnels to port 443 alone.
import { once } from "node:events";
import { request as httpRequest, type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import { Agent, request as httpsRequest, type RequestOptions } from "node:https";
import { isIPv6, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { type ConnectionOptions, connect } from "node:tls";
import { messageOf } from "../errors.ts";
import { type OutboundProxy, proxyFor } from "./choose.ts";

const TIMEOUT_MS = 30_000;

const authorityOf = (host: string, port: number | string): string => `${isIPv6(host) ? `[${host}]` : host}:${port}`;

/** Whether the proxy itself refused a plain request. Other proxies' 403 cannot be told from the host's. */
export const isProxyRefusal = (status: number, headers: IncomingHttpHeaders): boolean =>
  status === 407 || (status === 403 && "x-squid-error" in headers);

/** What to say of a status that is the proxy's own. */
export function proxyRefusal({ url }: OutboundProxy, status: number | undefined): string {
  const advice = status === 407 ? ". Give its login in its address, as http://USER:PASSWORD@HOST:PORT" : "";
  return `the proxy ${url.host} answered ${status}${advice}`;
}

export function proxyIsAway({ url }: OutboundProxy, error: Error): Error {
  const cause = error instanceof AggregateError ? error.errors[0] : error;
  return new Error(
    `the proxy ${url.host} does not answer (${error.name === "AbortError" ? "timed out" : messageOf(cause)})`,
  );
}

/** Its errors name the proxy, and never its login. */
export async function openTunnel(proxy: OutboundProxy, host: string, port: number | string): Promise<Socket> {
  const path = authorityOf(host, port);
  const { url, headers, servername } = proxy;
  const options = { method: "CONNECT", path, headers: { ...headers, host: path }, agent: false, servername };
  const request = (url.protocol === "https:" ? httpsRequest : httpRequest)(url, options).end();
  const [{ statusCode }, socket, early] = (await once(request, "connect", {
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error) => {
    request.on("error", () => {}).destroy();
    throw proxyIsAway(proxy, error);
  })) as [IncomingMessage, Socket, Buffer];
  // Whoever takes the socket may not listen at once.
  socket.on("error", () => {});
  if (statusCode !== 200) {
    socket.destroy();
    throw new Error(proxyRefusal(proxy, statusCode));
  }
  // Some servers speak first.
  if (early.length > 0) socket.unshift(early);
  return socket.setNoDelay().setKeepAlive(true, 60_000);
}

/** For `node:https`, to any host. By way of the proxy, a request gets its socket once the host's certificate has been checked. */
export class TunnelAgent extends Agent {
  constructor() {
    super({ keepAlive: true, timeout: 5_000 });
  }

  override createConnection(options: RequestOptions, done?: (error: Error | null, socket: Duplex) => void) {
    const proxy = proxyFor(new URL(`https://${authorityOf(options.host ?? "", options.port ?? 443)}`));
    if (!proxy) return super.createConnection(options, done);
    this.#connect(proxy, options).then(
      (socket) => done?.(null, socket),
      (error) => done?.(error, undefined as never),
    );
    return undefined;
  }

  async #connect(proxy: OutboundProxy, { host, port, servername }: RequestOptions): Promise<Duplex> {
    const tunnel = await openTunnel(proxy, host ?? "", port ?? 443);
    const socket = connect({ host, servername, socket: tunnel } as ConnectionOptions);
    await once(socket, "secureConnect", { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch((error) => {
      socket.destroy();
      throw error;
    });
    return socket;
  }
}
