import type { Prices } from "@cuebus/protocol";
import type { ModelPrice } from "@pydantic/genai-prices";

/** What is published about a model at this address. The same name on another server is another product. */
export async function lookUp(baseUrl: string, name: string): Promise<{ window?: number; prices?: Prices }> {
  // No listed provider speaks plain HTTP, so a server of one's own never waits for the data to load.
  if (!baseUrl.startsWith("https:")) return {};
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  const provider = findProvider({ providerApiUrl: baseUrl });
  const found = provider && calcPrice({}, name, { providerId: provider.id });
  return found ? { window: found.model.context_window, prices: pricesOf(found.model_price) } : {};
}

function pricesOf(listed: ModelPrice): Prices | undefined {
  const columns = [listed.input_mtok, listed.output_mtok, listed.cache_read_mtok, listed.cache_write_mtok];
  const ratesFrom = (tokens: number) => {
    const [input, output, cacheRead, cacheWrite] = columns.map((price) =>
      typeof price === "object" ? (price.tiers.findLast((tier) => tier.start <= tokens)?.price ?? price.base) : price,
    );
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
