import { existsSync } from "node:fs";
import { Readable } from "node:stream";
import type { ApiRecord } from "@cuebus/registry";
import { atMost, CuebusError, valueCounter } from "@cuebus/system";
import { type FetchLike, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { type Network, overLimit } from "../network.ts";
import { addCredential } from "../secrets/credentials.ts";
import type { Keys } from "../secrets/keyring.ts";

/** A message is parsed whole, so it is held in memory. */
const MAX_MESSAGE_BYTES = 64 * 2 ** 20;

/** All that it takes to reach a server. */
export interface McpServer extends Pick<ApiRecord, "name" | "revision" | "target" | "byOperator"> {
  tenant: string;
  keys: Keys;
}

export function createTransport(server: McpServer, network: Network, onStderr: (text: string) => void): Transport {
  const { target, keys } = server;
  if (target.kind === "mcp_http") {
    return new StreamableHTTPClientTransport(new URL(target.url), { fetch: fetchFor(server, network) });
  }
  if (target.kind !== "mcp_stdio") throw new Error(`${server.name} is not an MCP server.`);
  const { credential, env } = keys;
  // The SDK adds only HOME, PATH and the like, so the server sees none of this service's keys.
  const transport = new StdioClientTransport({
    command: "/bin/sh",
    args: ["-c", target.command],
    env: { ...env, ...(credential?.name && { [credential.name]: credential.secret }) },
    cwd: target.directory !== undefined && existsSync(target.directory) ? target.directory : undefined,
    stderr: "pipe",
    maxBufferSize: MAX_MESSAGE_BYTES,
  });
  if (transport.stderr instanceof Readable) transport.stderr.setEncoding("utf8").on("data", onStderr);
  return transport;
}

function fetchFor({ tenant, keys, byOperator }: McpServer, network: Network): FetchLike {
  return async (address, init = {}) => {
    const method = init.method ?? "GET";
    const given = Object.fromEntries(new Headers(init.headers));
    // We have no use for a server's notices, so no stream is kept open for them. One that is resumed is a call's.
    if (method === "GET" && !given["last-event-id"]) return new Response(null, { status: 405 });
    const signed = addCredential({ url: new URL(address), headers: given }, keys.credential);
    const request = { method, ...signed, body: typeof init.body === "string" ? Buffer.from(init.body) : undefined };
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
    const bytes = atMost(body, MAX_MESSAGE_BYTES, () => overLimit("The reply", MAX_MESSAGE_BYTES));
    return new Response(isEmpty ? null : ReadableStream.from(counted(bytes)), { status, headers: pairs });
  };
}

async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const count = valueCounter("The reply");
  for await (const chunk of chunks) {
    count(chunk);
    yield chunk;
  }
}
