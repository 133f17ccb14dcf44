import { hash } from "node:crypto";
import type { ServerResponse } from "node:http";
import { CuebusError } from "@cuebus/system";

/** The console's files, by the path of their URL. */
export type ConsoleAssets = () => Promise<ReadonlyMap<string, { contentType: string; body: Uint8Array }>>;

/** No inline script, nothing from another site, and no frame around it. */
const CONSOLE_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const tags = new WeakMap<Uint8Array, string>();

export const noSuchPath = (): CuebusError =>
  new CuebusError("not_found", "NO_SUCH_PATH", "Nothing is here. An RPC is called as POST /cuebus.v1.SERVICE/METHOD.");

/** They hold no data, so they need no key. */
export async function serveAsset(
  assets: ConsoleAssets | undefined,
  path: string,
  response: ServerResponse,
): Promise<void> {
  const asset = (await assets?.())?.get(path);
  if (!asset) throw noSuchPath();
  const etag = tags.get(asset.body) ?? `"${hash("sha256", asset.body, "base64url")}"`;
  tags.set(asset.body, etag);
  const headers = { "content-security-policy": CONSOLE_POLICY, "cache-control": "no-cache", etag };
  if (response.req.headers["if-none-match"]?.includes(etag)) return void response.writeHead(304, headers).end();
  response.writeHead(200, { ...headers, "content-type": asset.contentType, "content-length": asset.body.length });
  response.end(asset.body);
}
