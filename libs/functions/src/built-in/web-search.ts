import { Query } from "../arguments.ts";
import { defineFunction } from "../descriptor.ts";

export default defineFunction({
  name: "web_search",
  description: "Search the web.",
  arguments: { query: Query },
  needs: "search provider",
  changes: false,
  show: { headline: "query" },
  runsIn: "agent",
  run: ({ query }, { registry, bus, task, signal }) => registry.searchWeb(bus, { task, query }, signal),
});
