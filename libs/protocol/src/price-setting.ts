import { fullNameOf, type ModelSpec } from "./model.ts";

/** A shell's line that gives a model a price. The figures are high, so that left as they are they spend too little. */
export function priceSetting(model: Pick<ModelSpec, "name" | "endpoint" | "cache">, instead?: object): string {
  const prices = { input: 10, output: 50, cacheRead: 1, ...(model.cache === "breakpoints" && { cacheWrite: 12.5 }) };
  return `export CUEBUS_MODELS='${JSON.stringify({ [fullNameOf(model)]: instead ?? { prices } }).replaceAll("'", "\\u0027")}'`;
}
