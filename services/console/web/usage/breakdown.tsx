import { asCsv, cellOf, LABEL } from "@cuebus/protocol/usage-csv";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { UsageQuery, UsageRow } from "../api/json.ts";
import { compact, headOf, visible, whole } from "../state/format.ts";
import type { Query } from "../state/route.ts";
import { ALL_TENANTS, cachedOf, costOf, dearestFirst, inexactIn, tokensOf } from "../state/usage.ts";
import { AddressInput } from "../ui/address-input.tsx";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { useLive } from "../ui/hooks.ts";
import { save } from "../ui/long-text.tsx";
import { Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { type Report, readUsage, type View } from "./read.ts";

const PAGE = 50;
const NAME_CHARS = 300;
/** A report of more rows is read again only this often. */
const LARGE = { rows: 1_000, everyMs: 60_000 };

const TITLES: Record<string, string> = { tenant: "Tenant", user: "User", agent: "Agent", model: "Model", day: "Day" };

export function Breakdown({ query, href, reading }: View & { reading: UsageQuery }): VNode {
  const { isBoundToUser } = useCaller();
  const offered = Object.keys(TITLES).filter(
    (by) => (by !== "tenant" || query.tenant === ALL_TENANTS) && (by !== "user" || !isBoundToUser),
  );
  const isLabel = query.by?.startsWith(LABEL) ?? false;
  const by = query.by && (isLabel || offered.includes(query.by)) ? query.by : (offered[0] ?? "agent");
  const asked = { ...reading, by: [by] };
  return (
    <section class="card breakdown" aria-label="Breakdown">
      <header class="toolbar">
        <nav class="segments" aria-label="A row for each">
          {offered.map((one) => (
            <a key={one} href={href({ by: one, q: undefined })} aria-current={one === by}>
              {TITLES[one]}
            </a>
          ))}
          <a href={href({ by: isLabel ? by : LABEL, q: undefined })} aria-current={isLabel}>
            Label
          </a>
        </nav>
        {isLabel && (
          <AddressInput
            type="search"
            aria-label="Label's key"
            placeholder="Label's key"
            value={by.slice(LABEL.length)}
            hrefFor={(name) => href({ by: LABEL + name })}
          />
        )}
        <AddressInput
          type="search"
          aria-label="Find a row"
          placeholder="Find a row"
          value={query.q}
          hrefFor={(q) => href({ q })}
        />
      </header>
      {by === LABEL ? (
        <Empty title="Which label?">
          <p>Give its key, such as “customer”, for a row for each of its values.</p>
        </Empty>
      ) : (
        <Rows key={JSON.stringify(asked)} {...{ query, href, asked, by }} />
      )}
    </section>
  );
}

function Rows({ query, href, asked, by }: View & { asked: UsageQuery; by: string }): VNode {
  const [wanted, setWanted] = useState(PAGE);
  const loaded = useLive<Report & { sorted: UsageRow[]; time: number }>(async (signal, last) => {
    if (last && last.rows.length > LARGE.rows && Date.now() - last.time < LARGE.everyMs) return last;
    const report = await readUsage(asked, signal);
    return { ...report, sorted: by === "day" ? report.rows.toReversed() : dearestFirst(report.rows), time: Date.now() };
  }, "");
  const sought = query.q?.trim().toLowerCase() ?? "";
  const found = useMemo(
    () => loaded.value?.sorted.filter((row) => (cellOf(row, by) ?? blankOf(row, by)).toLowerCase().includes(sought)),
    [loaded.value, sought],
  );
  const report = loaded.value;
  if (!report || !found) return <Awaiting loaded={loaded} what="the table" />;
  if (report.rows.length === 0) {
    return (
      <Empty title="No calls in these days">
        <p>Every call to a model is counted here, also once its task is deleted.</p>
      </Empty>
    );
  }
  // Without the mark at its start, Excel does not take it for UTF-8.
  const download = (): void =>
    save(new Blob(["\ufeff", asCsv(report, [by])]), `usage-${asked.firstDay}-to-${asked.lastDay}.csv`);
  return (
    <>
      <Problem error={loaded.error} />
      <table class="table">
        <thead>
          <tr>
            <th>{TITLES[by] ?? visible(by.slice(LABEL.length))}</th>
            <th class="figure">Calls</th>
            <th class="figure wide-only">Tokens in</th>
            <th class="figure wide-only">Cached</th>
            <th class="figure wide-only">Tokens out</th>
            <th class="figure">Cost</th>
          </tr>
        </thead>
        <tbody>
          {found.slice(0, wanted).map((row) => (
            <Row key={JSON.stringify([cellOf(row, by), row.erased])} row={row}>
              <Name {...{ row, by, href }} />
            </Row>
          ))}
        </tbody>
        <tfoot>
          <Row row={report.total}>{sought ? "Total of all rows" : "Total"}</Row>
        </tfoot>
      </table>
      <footer>
        <span class="muted" role="status">
          {found.length === 0 ? "No row matches" : `${whole(Math.min(wanted, found.length))} of ${whole(found.length)}`}
        </span>
        {found.length > wanted && <Button onClick={() => setWanted(wanted + PAGE)}>Show more</Button>}
        <Button onClick={download}>Download CSV</Button>
      </footer>
    </>
  );
}

const blankOf = ({ erased }: UsageRow, by: string): string =>
  erased ? "Erased" : `No ${by.startsWith(LABEL) ? "such label" : by}`;

/** It leads to the days of this row alone. */
function Name({ row, by, href }: { row: UsageRow; by: string } & Pick<View, "href">): VNode {
  const name = cellOf(row, by);
  if (name === undefined) return <i class="muted">{blankOf(row, by)}</i>;
  const only: Query = by.startsWith(LABEL)
    ? { label: by.slice(LABEL.length), value: name }
    : by === "day"
      ? { range: undefined, from: name, to: name }
      : { [by]: name };
  const toTop = (): void => document.querySelector("main")?.scrollTo(0, 0);
  return (
    <a href={href({ ...only, by: by === "user" ? "agent" : undefined, q: undefined })} onClick={toTop}>
      {name === "" ? <i class="muted">Empty</i> : visible(headOf(name, NAME_CHARS))}
      {name.length > NAME_CHARS && "…"}
    </a>
  );
}

function Row({ row, children }: { row: UsageRow; children: VNode | string }): VNode {
  return (
    <tr>
      <td class="name">
        {children}
        <small class="narrow-only">{compact(tokensOf(row))} tokens</small>
        {inexactIn(row) && <small>{inexactIn(row)}</small>}
      </td>
      <td class="figure">{whole(row.calls)}</td>
      <td class="figure wide-only">{whole(row.inputTokens)}</td>
      <td class="figure wide-only">{cachedOf(row)}</td>
      <td class="figure wide-only">{whole(row.outputTokens)}</td>
      <td class="figure">{costOf(row)}</td>
    </tr>
  );
}
