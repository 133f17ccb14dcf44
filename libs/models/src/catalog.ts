import type { Prices } from "@cuebus/protocol";
import type { ModelPrice } from "@pydantic/genai-prices";
import { versionOf } from "./dialects/families.ts";
import { companyAt, dialectNamed } from "./dialects/table.ts";
import type { Server } from "./servers.ts";

const loadList = () => import("@pydantic/genai-prices");

/** The id of the listed provider at this address. */
export async function listedCompanyAt(url: URL): Promise<string | undefined> {
  // No listed provider speaks plain HTTP, so a server of one's own never waits for the data to load.
  if (url.protocol !== "https:") return undefined;
  return dialectNamed(companyAt(url)).priceList ?? (await loadList()).findProvider({ providerApiUrl: url.href })?.id;
}

/** What is published about a model at this server. The same name on another server is another product. */
export async function lookUp({ url, dialect }: Server, name: string): Promise<{ window?: number; prices?: Prices }> {
  // Nobody imitates a cloud: under another address, it is that cloud behind a gateway.
  const { cloud, priceList } = dialectNamed(dialect);
  const providerId = cloud ? priceList : await listedCompanyAt(url);
  if (!providerId) return {};
  const { calcPrice } = await loadList();
  // The list has Vertex's models without their publisher, and some of Bedrock's only with a revision.
  const names = [name, name.replace(/^(google|models)\//, ""), ...(cloud === "aws" ? [`${name}-1:0`] : [])];
  const found = names.map((candidate) => calcPrice({}, candidate, { providerId })).find(Boolean);
  return found ? { window: found.model.context_window, prices: pricesOf(found.model_price, markUp(url, name)) } : {};
}

/** OpenAI and Google add a tenth for a request that is bound to a region, which the list leaves out. */
function markUp({ hostname }: URL, name: string): number {
  const isRegionalVertex = /-aiplatform\.googleapis|\.rep\.googleapis/.test(hostname);
  const since = name.includes("claude") ? 405 : name.includes("gemini") ? 301 : undefined;
  return hostname.endsWith(".api.openai.com") || (isRegionalVertex && since && versionOf(name) >= since) ? 1.1 : 1;
}

function pricesOf(listed: ModelPrice, factor: number): Prices | undefined {
  const columns = [listed.input_mtok, listed.output_mtok, listed.cache_read_mtok, listed.cache_write_mtok];
  const ratesFrom = (tokens: number) => {
    const [input, output, cacheRead, cacheWrite] = columns
      .map((price) =>
        typeof price === "object" ? (price.tiers.findLast((tier) => tier.start <= tokens)?.price ?? price.base) : price,
      )
      .map((price) => price && Number((price * factor).toPrecision(12)));
    return input === undefined || output === undefined ? undefined : { input, output, cacheRead, cacheWrite };
  };
  const base = ratesFrom(0);
  const starts = new Set(
    columns.flatMap((price) => (typeof price === "object" ? price.tiers.map((t) => t.start) : [])),
  );
  if (!base || starts.size === 0) return base;
  return {
    ...base,
    tiers: [...starts].sort((a, b) => a - b).map((above) => ({ ...base, ...ratesFrom(above), above })),
  };
}
