import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { buffer } from "node:stream/consumers";
import { createAuthority } from "../outside/authority.ts";

/**
 * A server on loopback that remembers what it was sent. `answer` returns a body, or writes the response itself.
 * With `tls`, `certificate` is what a client must trust, for the name localhost.
 */
export async function startSite(answer = () => "hello\n", { tls = false } = {}) {
  const authority = tls && (await createAuthority());
  const SNICallback = (name, done) => authority.tlsFor(name).then((tls) => done(null, tls));
  const requests = [];
  const server = (tls ? createSecureServer({ SNICallback }) : createServer()).listen(0, "127.0.0.1");
  server.on("request", async (request, response) => {
    const seen = { method: request.method, url: request.url, headers: request.headers, body: await buffer(request) };
    requests.push(seen);
    const body = await answer(seen, response);
    if (body !== undefined) response.end(body);
  });
  await once(server, "listening");
  const { port } = server.address();
  const host = `${tls ? "localhost" : "127.0.0.1"}:${port}`;
  const site = {
    ...{ port, host, url: `${tls ? "https" : "http"}://${host}`, certificate: authority?.certificate, requests },
    connections: 0,
    stop: () => void server.close().closeAllConnections(),
  };
  server.on("connection", () => site.connections++);
  return site;
}

/** The reference of the element with this name, in a page as the browser shows it. */
export const refOf = (page, name) => new RegExp(`"${name}".*\\[ref=(\\w+)]`).exec(page)[1];
