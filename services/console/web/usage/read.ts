import { stream } from "../api/http.ts";
import type { UsageQuery, UsageRow } from "../api/json.ts";
import type { Query, Route } from "../state/route.ts";

/** What the address says, and the address with some of that changed. */
export interface View {
  query: Route["query"];
  href(changes: Query): string;
}

export interface Report {
  rows: UsageRow[];
  total: UsageRow;
}

export async function readUsage(query: UsageQuery, signal: AbortSignal): Promise<Report> {
  const messages = [];
  for await (const some of stream("UsageService", "readUsage", query, signal)) messages.push(...some);
  return { rows: messages.flatMap(({ rows = [] }) => rows), total: messages[0]?.total ?? {} };
}
