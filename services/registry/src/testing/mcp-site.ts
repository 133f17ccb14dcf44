import { randomUUID } from "node:crypto";
import { startSite } from "./site.ts";

export const toolNamed = (name, more = {}) => ({ name, inputSchema: { type: "object" }, ...more });
export const textResult = (text) => ({ content: [{ type: "text", text }] });

const EVENTS = { "content-type": "text/event-stream" };
const eventOf = (message) => `event: message\ndata: ${JSON.stringify({ jsonrpc: "2.0", ...message })}\n\n`;

/**
 * An MCP server that can page oddly, answer loosely and forget its clients, as the reference servers cannot.
 * `kind`: Streamable HTTP with sessions (`json`, `events`) or without (`stateless`), or HTTP+SSE (`sse`).
 * `list` and `call` also get the session, an object of its own that can `notify`.
 */
export async function startMcpSite({ list, call = () => textResult("done"), kind = "json", endpoint = "/post" }) {
  const sessions = new Map();
  const messages = [];
  function openSession() {
    const session = { id: randomUUID(), notify: (method) => session.stream.write(eventOf({ method })) };
    sessions.set(session.id, session);
    return session;
  }
  function resultOf({ method, params }, headers, session, response) {
    if (method === "tools/list") return list(params?.cursor, session);
    if (method === "tools/call") return call(params, headers, session, response);
    if (method === "ping") return {};
    const capabilities = { tools: { listChanged: kind !== "stateless" } };
    return { protocolVersion: params.protocolVersion, capabilities, serverInfo: { name: "Test tools", version: "1" } };
  }
  const site = await startSite(async ({ method, url, headers, body }, response) => {
    const id = headers["mcp-session-id"] ?? url.split("session=")[1];
    let session = sessions.get(id);
    if (method === "DELETE") return void response.writeHead(sessions.delete(id) ? 200 : 404).end();
    if (method === "GET") {
      if (kind === "sse") session = openSession();
      if (!session) return void response.writeHead(404).end();
      session.stream = response.writeHead(200, EVENTS);
      return void response.write(
        kind === "sse" ? `event: endpoint\ndata: ${endpoint}?session=${session.id}\n\n` : ":\n",
      );
    }
    if (kind === "sse" && id === undefined) return void response.writeHead(405).end();
    const message = JSON.parse(body);
    if (message.method === "initialize" && kind !== "sse" && mcp.hasSessions) {
      session = openSession();
      response.setHeader("mcp-session-id", session.id);
    }
    if (!session && mcp.hasSessions) return void response.writeHead(mcp.unknownSessionStatus).end("No such session");
    messages.push({ name: message.method, params: message.params, headers, body: String(body) });
    if (message.id === undefined) return void response.writeHead(202).end();
    const result = await resultOf(message, headers, session, response);
    if (result === undefined) return;
    const reply = {
      id: message.id,
      ...(result instanceof Error ? { error: { code: -32602, message: result.message } } : { result }),
    };
    if (kind === "events") return void response.writeHead(200, EVENTS).end(eventOf(reply));
    if (kind !== "sse") return { jsonrpc: "2.0", ...reply };
    response.writeHead(202).end();
    session.stream.write(eventOf(reply));
  });
  const mcp = Object.assign(site, {
    sessions,
    hasSessions: kind !== "stateless",
    unknownSessionStatus: 404,
    forget: () => sessions.clear(),
    received: (wanted) => messages.filter(({ name }) => name === wanted),
  });
  return mcp;
}
