import { hasProxy, proxyFor } from "./choose.ts";

/** Makes the global `fetch` follow the proxy, for our own small requests and for those of libraries. */
export async function sendFetchByProxy(): Promise<void> {
  if (!hasProxy()) return;
  const { Agent, Pool, ProxyAgent, setGlobalDispatcher } = await import("undici");
  setGlobalDispatcher(
    new Agent({
      factory(origin, options) {
        const proxy = proxyFor(new URL(origin));
        return proxy ? new ProxyAgent({ uri: proxy.url.href, headers: proxy.headers }) : new Pool(origin, options);
      },
    }),
  );
}
