import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

const PAGE = 3;

/** Serves the repository acme/tiny as the hub does. `intercept` returns true once it has answered a file itself. */
export async function startHub(files: Record<string, string | Buffer>, { intercept, claimedSize } = {}) {
  const requests = [];
  const tree = Object.entries(files).map(([path, content]) => {
    const size = Buffer.byteLength(content);
    const oid = createHash("sha1").update(`blob ${size}\0`).update(content).digest("hex");
    const lfs = path.endsWith(".json") ? undefined : { oid: createHash("sha256").update(content).digest("hex") };
    return { type: "file", path, size: claimedSize ?? size, oid, lfs };
  });
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://hub");
    const path = decodeURIComponent(pathname.split("/acme/tiny/resolve/c0ffee/")[1] ?? "");
    requests.push({ path, range: request.headers.range, authorization: request.headers.authorization });
    if (pathname === "/api/models/acme/tiny/revision/main") return response.end('{"sha":"c0ffee"}');
    if (pathname === "/api/models/acme/tiny/tree/c0ffee") {
      const next = Number(searchParams.get("cursor")) + PAGE;
      if (next < tree.length) response.setHeader("link", `<${endpoint}${pathname}?cursor=${next}>; rel="next"`);
      return response.end(JSON.stringify(tree.slice(next - PAGE, next)));
    }
    if (!(path in files)) return response.writeHead(404).end();
    const from = Number(/\d+/.exec(request.headers.range ?? "0")[0]);
    const rest = Buffer.from(files[path]).subarray(from);
    response.statusCode = from > 0 ? 206 : 200;
    if (!intercept?.(response, rest, from)) response.end(rest);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const endpoint = `http://127.0.0.1:${server.address().port}`;
  return { endpoint, requests, downloads: () => requests.filter(({ path }) => path), server };
}
