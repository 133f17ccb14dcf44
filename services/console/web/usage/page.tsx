import type { VNode } from "preact";
import type { UsageQuery } from "../api/json.ts";
import { visible, whole } from "../state/format.ts";
import { hrefOf, type PageProps, type Query } from "../state/route.ts";
import {
  ALL_TENANTS,
  cachedOf,
  caveatsOf,
  costOf,
  everyDay,
  faultOf,
  type Measure,
  PRESETS,
  type Range,
  rangeOf,
  readingOf,
} from "../state/usage.ts";
import { AddressInput } from "../ui/address-input.tsx";
import { useCaller } from "../ui/caller.ts";
import { Field } from "../ui/form.tsx";
import { useLive, useNow } from "../ui/hooks.ts";
import { Awaiting, Problem } from "../ui/parts.tsx";
import { TenantChoice } from "../ui/tenant-choice.tsx";
import { useTitle } from "../ui/title.ts";
import { Breakdown } from "./breakdown.tsx";
import { Caps } from "./caps.tsx";
import { DayChart } from "./day-chart.tsx";
import { readUsage, type View } from "./read.ts";

export function UsagePage({ query }: PageProps): VNode {
  const { key } = useCaller();
  const view: View = { query, href: (changes: Query) => hrefOf("/usage", { ...query, ...changes }) };
  const range = rangeOf(query, useNow(60_000));
  const reading = readingOf(query, range);
  const fault = faultOf(range);
  const own = [key.user && `of ${key.user}`, key.agent && `in the tasks of ${key.agent}`].filter(Boolean).join(" ");
  useTitle("Usage");
  return (
    <div class="page usage">
      <header class="page-head">
        <h1>Usage</h1>
        {own && <span class="muted">{visible(own)}</span>}
        <TenantChoice tenant={query.tenant} hrefFor={(tenant) => view.href({ tenant })} offersAll />
      </header>
      <RangeChoice {...view} range={range} />
      <Filters {...view} />
      <Problem error={fault} />
      <div class="usage-parts">
        {!fault && <Days {...view} reading={reading} range={range} />}
        {query.tenant !== ALL_TENANTS && (key.user || !key.agent) && <Caps key={query.tenant} {...view} />}
        {!fault && <Breakdown {...view} reading={reading} />}
      </div>
    </div>
  );
}

function RangeChoice({ query, href, range: { firstDay, lastDay } }: View & { range: Range }): VNode {
  const chosen = query.from || query.to ? undefined : (query.range ?? "");
  const between = (from: string, to: string): string => href({ range: undefined, from, to });
  const date = { type: "date", min: "2000-01-01", max: "9999-12-31" } as const;
  return (
    <div class="toolbar">
      <nav class="segments" aria-label="Range of days">
        {PRESETS.map(({ id, label }) => (
          <a key={id} href={href({ range: id, from: undefined, to: undefined })} aria-current={id === chosen}>
            {label}
          </a>
        ))}
      </nav>
      <div class="days">
        <Field label="From">
          <AddressInput {...date} value={firstDay} hrefFor={(from) => between(from, lastDay)} />
        </Field>
        <Field label="To">
          <AddressInput {...date} value={lastDay} hrefFor={(to) => between(firstDay, to)} />
        </Field>
        <small>Days are in UTC</small>
      </div>
    </div>
  );
}

function Filters({ query, href }: View): VNode | null {
  const { user, agent, model, label, value = "" } = query;
  const filters = Object.entries({ user, agent, model, label: label && `${label}=${value}` }).filter(([, is]) => is);
  if (filters.length === 0) return null;
  return (
    <p class="chips">
      <span class="muted">Only</span>
      {filters.map(([name, is = ""]) => (
        <span key={name} class="chip">
          <span>
            {name} <b>{visible(is)}</b>
          </span>
          <a
            class="button quiet"
            href={href({ [name]: undefined, ...(name === "label" && { value: undefined }) })}
            aria-label={`Show every ${name}`}
          >
            ✕
          </a>
        </span>
      ))}
    </p>
  );
}

function Days({ query, href, reading, range }: View & { reading: UsageQuery; range: Range }): VNode {
  const loaded = useLive(async (signal) => {
    const { rows, total } = await readUsage({ ...reading, by: ["day"] }, signal);
    return { days: everyDay(rows, range), total };
  }, JSON.stringify(reading));
  if (!loaded.value) {
    return (
      <div class="card by-day">
        <Awaiting loaded={loaded} what="the usage" />
      </div>
    );
  }
  const { days, total } = loaded.value;
  const usual: Measure = total.calls && !total.costUsd ? "tokens" : "cost";
  const measure = query.show === "tokens" || query.show === "cost" ? query.show : usual;
  const figures = {
    Cost: costOf(total),
    Calls: whole(total.calls),
    "Tokens in": whole(total.inputTokens),
    Cached: cachedOf(total),
    "Tokens out": whole(total.outputTokens),
  };
  return (
    <section class="card by-day" aria-label="By day">
      <Problem error={loaded.error} />
      <header>
        <dl class="figures">
          {Object.entries(figures).map(([name, figure]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{figure}</dd>
            </div>
          ))}
        </dl>
        <nav class="segments" aria-label="The chart shows">
          <a href={href({ show: "cost" })} aria-current={measure === "cost"}>
            Cost
          </a>
          <a href={href({ show: "tokens" })} aria-current={measure === "tokens"}>
            Tokens
          </a>
        </nav>
      </header>
      <DayChart days={days} measure={measure} />
      {caveatsOf(total).map((text) => (
        <p key={text} class="notice warn">
          {text}
        </p>
      ))}
    </section>
  );
}
