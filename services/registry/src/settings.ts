import { z } from "zod";

export const RegistrySettings = z.object({
  timeoutSeconds: z
    .number()
    .positive()
    .max(86_400)
    .default(120)
    .describe("How long an API or a host may stay silent before a call fails"),
  mcpProcesses: z
    .int()
    .positive()
    .default(32)
    .describe("How many processes of stdio MCP servers a replica runs at once. Each task has its own"),
  mcpIdleSeconds: z
    .number()
    .positive()
    .max(7 * 86_400)
    .default(900)
    .describe("How long a task's unused session with an MCP server stays open"),
  searxngUrl: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe("A SearXNG server with the JSON format turned on, for web_search"),
  braveApiKey: z
    .string()
    .min(1)
    .optional()
    .meta({ secret: true })
    .describe("A key of the Brave Search API, for web_search. With SearXNG too, it is used when that fails"),
  braveUrl: z
    .url({ protocol: /^https?$/ })
    .default("https://api.search.brave.com/res/v1/web/search")
    .describe("The Brave Search API's web search endpoint"),
});
export type RegistrySettings = z.infer<typeof RegistrySettings>;
