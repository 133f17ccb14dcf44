import { randomUUID } from "node:crypto";
import { startSite } from "./site.ts";

export const toolNamed = (name, more = {}) => ({ name, inputSchema: { type: "object" }, ...more });

/** An MCP server on Streamable HTTP that can page oddly and forget its clients, as the reference servers cannot. */
export async function startMcpSite({ list, call = () => ({ content: [{ type: "text", text: "done" }] }) }) {
  const sessions = new Set();
  const messages = [];
  const site = await startSite(({ method, headers, body }, response) => {
    if (method !== "POST") return void response.writeHead(405).end();
    const { id, method: name, params } = JSON.parse(body);
    if (name !== "initialize" && !sessions.has(headers["mcp-session-id"])) {
      return void response.writeHead(mcp.unknownSessionStatus).end("No such session");
    }
    messages.push({ name, params, headers });
    if (id === undefined) return void response.writeHead(202).end();
    if (name === "tools/list") return { jsonrpc: "2.0", id, result: list(params?.cursor) };
    if (name === "tools/call") return { jsonrpc: "2.0", id, result: call(params, headers) };
    const session = randomUUID();
    sessions.add(session);
    response.setHeader("mcp-session-id", session);
    const { protocolVersion } = params;
    const result = { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "Test tools", version: "1" } };
    return { jsonrpc: "2.0", id, result };
  });
  const mcp = Object.assign(site, {
    unknownSessionStatus: 404,
    forget: () => sessions.clear(),
    received: (wanted) => messages.filter(({ name }) => name === wanted),
  });
  return mcp;
}
