// What a program needs to read and check the settings of models, without loading what calls them.
import { SHORTEST_SECRET, secretsInHeaders } from "./headers.ts";
import type { ModelSettings } from "./settings.ts";

export { ExtraHeaders } from "./headers.ts";
export { chooseProvider } from "./servers.ts";
export { DialectName, ModelOverrides, NamedProviders } from "./settings.ts";

/** The secrets within the settings that hold several values. */
export const secretsInProviders = ({ modelHeaders, providers = {} }: ModelSettings): string[] => [
  ...secretsInHeaders(modelHeaders),
  ...Object.values(providers).flatMap(({ apiKey, headers }) => [
    ...(apiKey && apiKey.length >= SHORTEST_SECRET ? [apiKey] : []),
    ...secretsInHeaders(headers),
  ]),
];
