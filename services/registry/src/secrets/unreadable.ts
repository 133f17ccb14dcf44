import type { Bus } from "@cuebus/actors";
import { everyApi } from "@cuebus/registry";
import { CuebusError } from "@cuebus/system";
import { Keyring } from "./keyring.ts";

/** The APIs and A2A agents of all tenants whose stored credentials this key does not open. */
export async function findUnreadable(
  bus: Bus,
  secretKey: string | undefined,
): Promise<{ tenant: string; api: string }[]> {
  const keyring = new Keyring(secretKey, []);
  const unreadable = [];
  for (const register of ["apis", "a2a-agents"] as const) {
    for await (const { tenant, value } of everyApi(bus, register).rows()) {
      try {
        keyring.open(tenant, value);
      } catch (error) {
        if (!(error instanceof CuebusError)) throw error;
        unreadable.push({ tenant, api: register === "apis" ? value.name : `${value.name} (an A2A agent)` });
      }
    }
  }
  return unreadable;
}
