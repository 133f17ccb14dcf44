// A proxy as companies have them: it wants a login, opens tunnels to port 443 alone, ends their TLS under an authority
// of its own, and is the only one that knows the names. Every name leads to a server on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { startSite } from "@cuebus/sandbox/testing";

export const PROXY_PASSWORD = "pass word/of@the-proxy";

/** `origins`: where each name leads. */
export async function startCompanyProxy(origins: Record<string, string>) {
  /** `CONNECT HOST:PORT`, or a method and a whole URL. */
  const asked: string[] = [];
  const statusFor = ({ method, url, headers }, name: string): number => {
    asked.push(`${method} ${url}`);
    if (headers["proxy-authorization"] !== `Basic ${btoa(`ana:${PROXY_PASSWORD}`)}`) return 407;
    return origins[name] && (method !== "CONNECT" || url.endsWith(":443")) ? 200 : 403;
  };
  async function passOn(
    { method, url, headers: { host, connection, "content-length": _, ...headers }, body },
    response,
  ) {
    const { hostname, pathname, search } = new URL(url, `http://${host}`);
    const reply = await fetch(origins[hostname] + pathname + search, {
      method,
      headers,
      body: body.length ? body : null,
    });
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    // A stream of notices lasts until its server stops.
    return Buffer.from(await reply.arrayBuffer().catch(() => []));
  }
  const inspector = await startSite(passOn, { tls: true });
  const server = createServer(async (request, response) => {
    const status = statusFor(request, new URL(request.url).hostname);
    if (status !== 200) return response.writeHead(status).end();
    const {
      method,
      url,
      headers: { "proxy-authorization": _, ...headers },
    } = request;
    response.end(await passOn({ method, url, headers, body: await buffer(request) }, response));
  });
  server.on("connect", (request, client) => {
    const status = statusFor(request, request.url.replace(/:\d+$/, ""));
    client.on("error", () => {}).write(`HTTP/1.1 ${status} Said\r\n\r\n`);
    if (status === 200) pipeline(client, connect(inspector.port, "127.0.0.1"), client, () => {});
    else client.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  return {
    host,
    url: `http://ana:${encodeURIComponent(PROXY_PASSWORD)}@${host}`,
    certificate: inspector.certificate,
    asked,
    [Symbol.dispose]() {
      inspector.stop();
      server.close().closeAllConnections();
    },
  };
}
