import { UsageRow } from "@cuebus/protocol/api";
import { asCsv } from "@cuebus/protocol/usage-csv";
import { type Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { UsageError } from "../errors.ts";
import { ofTenant, type TenantFlag } from "./tenant-flag.ts";
import { type Day, dayOf } from "./usage/days.ts";
import { asTable, caveatsOf } from "./usage/present.ts";
import { pairs } from "./values.ts";

interface Flags extends TenantFlag {
  by?: string[];
  since?: Day;
  until?: Day;
  user?: string;
  agent?: string;
  model?: string;
  metadata?: Record<string, string>;
  allTenants?: boolean;
  csv?: boolean;
}

/** A label's key may hold a comma, so only one before another of these names parts the list. */
const dimensions = (text: string, earlier: string[] = []): string[] => [
  ...new Set([...earlier, ...text.split(/, *(?=(?:tenant|user|agent|model|day|month)(?:,|$)|metadata\.)/)]),
];

export function register(program: Command, cli: Cli): void {
  ofTenant(program.command("usage"))
    .description("What model calls have cost, also those of deleted tasks")
    .addOption(new Option("--all-tenants", 'For an operator of "default"').conflicts("tenant"))
    .option("--by <A,B>", "Of user, agent, model, day, month, tenant and metadata.KEY. Repeatable", dimensions)
    .option("--since <DAY>", "From this day, in UTC: 2026-01-31, 2026-01, today or 7d", (text) => dayOf(text, "first"))
    .option("--until <DAY>", "Up to and including this day or month", (text) => dayOf(text, "last"))
    .option("--user <NAME>", "Of this user")
    .option("--agent <NAME>", "Made by this agent")
    .option("--model <NAME>", "Of this model")
    .option("--metadata <KEY=VALUE>", "With this label. Repeatable", pairs)
    .option("--csv", "Print CSV")
    .action((flags: Flags) => usage(cli, flags));
}

async function usage(cli: Cli, flags: Flags): Promise<void> {
  const { since, until, tenant, csv, by = flags.allTenants ? ["tenant"] : [], ...filters } = flags;
  if (csv && cli.out.json) throw new UsageError("Give either --csv or --json.");
  // As from a script's unset variable. It would bill one user for everybody's calls.
  const empty = (["user", "agent", "model", "tenant"] as const).find((name) => flags[name] === "");
  if (empty) throw new UsageError(`--${empty} is empty.`);
  const client = await cli.connect();
  const report = await client.usage({ ...filters, by, firstDay: since?.date, lastDay: until?.date, tenantId: tenant });
  if (cli.out.json) return cli.out.list(UsageRow, report.rows, {});
  if (csv) await cli.out.bytes(ReadableStream.from([Buffer.from(asCsv(report, by))]));
  else if (report.total.calls) cli.out.result(asTable(report, by));
  else cli.out.note("The ledger has no such calls.");
  if (since?.isRounded) cli.out.note(`Counted from the start of ${since.date}, UTC.`);
  if (until?.isRounded) cli.out.note(`Counted to the end of ${until.date}, UTC.`);
  for (const caveat of caveatsOf(report.total)) cli.out.note(caveat, "yellow");
}
