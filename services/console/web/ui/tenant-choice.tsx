import type { VNode } from "preact";
import { readPages, rpc } from "../api/http.ts";
import { ALL_TENANTS } from "../state/usage.ts";
import { type Caller, useCaller } from "./caller.ts";
import { useLive } from "./hooks.ts";

/** Such a key may act for any tenant. */
export const runsService = ({ isOperator, key }: Caller): boolean => isOperator && key.tenantId === "default";

interface Props {
  /** Undefined for the key's own. */
  tenant: string | undefined;
  hrefFor(tenant: string | undefined): string;
  offersAll?: boolean;
}

/** It shows only where there is a choice. */
export function TenantChoice({ tenant, hrefFor, offersAll }: Props): VNode | null {
  const caller = useCaller();
  const own = caller.key.tenantId;
  const { value: ids = [] } = useLive(async (signal) => {
    if (!runsService(caller)) return [];
    const pages = await readPages((pageToken) =>
      rpc("TenantService", "listTenants", { pageToken, pageSize: 1_000 }, { signal }),
    );
    return pages.flatMap((page) => page.tenants ?? []).map(({ id }) => id);
  }, "");
  const choices = [...new Set([own, ...ids, tenant ?? own])].filter((id) => !(offersAll && id === ALL_TENANTS));
  if (choices.length < 2 && !tenant) return null;
  function choose({ currentTarget: { value } }: { currentTarget: HTMLSelectElement }): void {
    location.hash = hrefFor(value === own ? undefined : value);
  }
  return (
    <select class="tenant-choice" aria-label="Shown tenant" value={tenant ?? own} onChange={choose}>
      {choices.map((id) => (
        <option key={id} value={id}>
          {id}
        </option>
      ))}
      {offersAll && runsService(caller) && <option value={ALL_TENANTS}>All tenants</option>}
    </select>
  );
}
