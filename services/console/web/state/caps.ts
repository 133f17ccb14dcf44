// Spending caps as the fields of a form.
import { FieldError } from "../api/errors.ts";
import type { SpendCap } from "../api/json.ts";
import { isLifted } from "./task-form.ts";

const KINDS = [
  { name: "tenantDay", label: "Tenant, a day", scope: "CAP_SCOPE_TENANT", period: "CAP_PERIOD_DAY" },
  { name: "tenantMonth", label: "Tenant, a month", scope: "CAP_SCOPE_TENANT", period: "CAP_PERIOD_MONTH" },
  { name: "userDay", label: "Each user, a day", scope: "CAP_SCOPE_USER", period: "CAP_PERIOD_DAY" },
  { name: "userMonth", label: "Each user, a month", scope: "CAP_SCOPE_USER", period: "CAP_PERIOD_MONTH" },
] as const;

export type CapField = (typeof KINDS)[number] & {
  /** What it holds at first: the cap that this key would replace, as far as that can be seen. */
  text: string;
  /** The cap in force, if it is not this key's to lift. */
  other?: number | undefined;
};

/** The service's operator and a tenant's own each have a cap of each kind, and only the lower can be seen. */
export function capFields(caps: SpendCap[], runsService: boolean): CapField[] {
  return KINDS.map((kind) => {
    const cap = caps.find(({ scope, period }) => scope === kind.scope && period === kind.period);
    const isOwn = cap !== undefined && Boolean(cap.setByTenant) !== runsService;
    if (!isOwn) return { ...kind, text: "", other: cap?.usd };
    return { ...kind, text: (cap.usd ?? 0).toLocaleString("en-US", { useGrouping: false, maximumFractionDigits: 20 }) };
  });
}

/** Only those whose field was changed. */
export function capChanges(fields: CapField[], values: (name: string) => string): SpendCap[] {
  return fields
    .filter(({ name, text }) => values(name) !== text)
    .map(({ name, label, scope, period }) => {
      if (values(name) === "" || isLifted(values(name))) return { scope, period };
      const figure = /^\$?\s*(\d{1,12}(\.\d*)?|\.\d+)$/.exec(values(name))?.[1];
      if (!figure)
        throw new FieldError(name, `${label} must be a number of dollars, such as 2.5, or empty for no cap.`);
      return { scope, period, usd: Number(figure) };
    });
}
