import { AsyncLocalStorage } from "node:async_hooks";
import type { ApiRecord } from "@cuebus/registry";
import { CuebusError } from "@cuebus/system";
import {
  type FetchLike,
  isJSONRPCRequest,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import type { Network } from "../network.ts";
import { addCredential } from "../secrets/credentials.ts";
import type { Keys } from "../secrets/keyring.ts";
import { noReply, sealBody, sealEvents } from "./messages.ts";
import { type Launch, ProcessTransport } from "./stdio.ts";

/** All that it takes to reach a server. */
export interface McpServer extends Pick<ApiRecord, "name" | "revision" | "target" | "byOperator"> {
  tenant: string;
  keys: Keys;
}

export interface TransportOptions extends Pick<Launch, "onStderr" | "onFault"> {
  network: Network;
  /** HTTP+SSE, which came before Streamable HTTP. */
  isSse: boolean;
  /** Whether a stream for the server's notices is worth its connection. */
  wantsNotices(): boolean;
}

export function createTransport(server: McpServer, options: TransportOptions): Transport {
  const { target, keys } = server;
  if (target.kind === "mcp_http") {
    const [url, fetch] = [new URL(target.url), fetchFor(server, options.network)];
    return options.isSse ? overSse(url, fetch) : overStreamableHttp(url, fetch, options);
  }
  if (target.kind !== "mcp_stdio") throw new Error(`${server.name} is not an MCP server.`);
  const { credential } = keys;
  const env = { ...keys.env, ...(credential?.name && { [credential.name]: credential.secret }) };
  return new ProcessTransport({ ...options, command: target.command, directory: target.directory, env });
}

function overStreamableHttp(url: URL, fetch: FetchLike, { wantsNotices }: TransportOptions): Transport {
  const transport = new StreamableHTTPClientTransport(url, {
    async fetch(address, init) {
      // A stream that is resumed may be a call's.
      const isForNotices = init?.method === "GET" && !new Headers(init.headers).has("last-event-id");
      return isForNotices && !wantsNotices() ? new Response(null, { status: 405 }) : fetch(address, init);
    },
  });
  // Where a reply's stream ends for good, the SDK would wait out the timeout. It ignores a second answer to a request.
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    if (!isJSONRPCRequest(message) || options?.onRequestStreamEnd) return send(message, options);
    const onRequestStreamEnd = (): void => transport.onmessage?.(noReply(message.id, "The reply broke off."));
    return send(message, { ...options, onRequestStreamEnd });
  };
  return transport;
}

/** The SDK refuses an endpoint of another origin, and drops a request's own headers, which are put back here. */
function overSse(url: URL, fetch: FetchLike): Transport {
  const own = new AsyncLocalStorage<Record<string, string> | undefined>();
  const transport: Transport = new SSEClientTransport(url, {
    fetch: (address, init) =>
      fetch(address, { ...init, headers: { ...own.getStore(), ...Object.fromEntries(new Headers(init?.headers)) } }),
  });
  const send = transport.send.bind(transport);
  transport.send = (message, options) => own.run(options?.headers, () => send(message));
  return transport;
}

function fetchFor({ tenant, keys, byOperator }: McpServer, network: Network): FetchLike {
  return async (address, init = {}) => {
    const method = init.method ?? "GET";
    const given = Object.fromEntries(new Headers(init.headers));
    const signed = addCredential({ url: new URL(address), headers: given }, keys.credential);
    const message = typeof init.body === "string" ? init.body : undefined;
    const request = { method, ...signed, body: message === undefined ? undefined : Buffer.from(message) };
    const { status, headers, body } = await network.send(
      request,
      byOperator ? "any" : "public",
      tenant,
      init.signal ?? undefined,
    );
    const isRedirect = status >= 300 && status < 400;
    const isEmpty = isRedirect || status === 204 || status === 205;
    if (isEmpty) body.destroy();
    if (isRedirect) {
      const text = `It redirects to ${headers.location}, and a credential follows no redirect. Register that URL instead.`;
      throw new CuebusError("unavailable", "UNREACHABLE", text);
    }
    const pairs = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
    const isEvents = status === 200 && /^text\/event-stream/i.test(String(headers["content-type"]));
    const sealed = isEvents ? sealEvents(body, message) : sealBody(body);
    return new Response(isEmpty ? null : ReadableStream.from(sealed), { status, headers: pairs });
  };
}
