import { CuebusError } from "@cuebus/system";
import type { Received } from "../network.ts";
import { httpUrl } from "../urls.ts";

const MAX_REDIRECTS = 5;
const ANY_REDIRECT = [301, 302, 303, 307, 308];

/** `send` decides anew for each address what may reach it. */
export async function followingRedirects(
  first: URL,
  send: (url: URL) => Promise<Received>,
  statuses = ANY_REDIRECT,
): Promise<Received> {
  for (let [url, count] = [first, 0]; count <= MAX_REDIRECTS; count++) {
    const reply = await send(url);
    const { location } = reply.headers;
    if (!statuses.includes(reply.status) || typeof location !== "string") return reply;
    reply.body.destroy();
    url = httpUrl(URL.parse(location, url.href)?.href ?? "", "address of a redirect");
  }
  throw new CuebusError("invalid", "REDIRECTED", `${first.host} redirects more than ${MAX_REDIRECTS} times.`);
}
