import { once } from "node:events";
import { createServer } from "node:http";

/**
 * A server on loopback that remembers what it was sent, a body that broke off too.
 * `answer` returns a text, or a value to send as JSON, or writes the response itself.
 */
export async function startSite(answer = () => ({ ok: true })) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const seen = { method: request.method, url: request.url, headers: request.headers, body: Buffer.alloc(0) };
    requests.push(seen);
    const chunks = [];
    request.on("data", (chunk) => chunks.push(chunk));
    await once(request, "end").catch(() => {});
    seen.body = Buffer.concat(chunks);
    seen.isOver = true;
    const body = await site.answer(seen, response);
    if (typeof body === "string" || Buffer.isBuffer(body)) response.end(body);
    else if (body !== undefined) response.setHeader("content-type", "application/json").end(JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  const site = {
    port,
    host: `127.0.0.1:${port}`,
    url: `http://127.0.0.1:${port}`,
    requests,
    answer,
    stop: () => void server.close().closeAllConnections(),
  };
  return site;
}

/** A description with these paths. */
export const described = (paths, more = {}) => ({
  openapi: "3.1.0",
  info: { title: "A test API", version: "1" },
  paths,
  ...more,
});

export const NOTES_API = described({
  "/notes": {
    get: { operationId: "listNotes", summary: "List notes", parameters: [{ name: "q", in: "query" }] },
    post: {
      operationId: "createNote",
      summary: "Create a note",
      requestBody: { required: true, content: { "application/json": { schema: { type: "object" } } } },
    },
  },
});
