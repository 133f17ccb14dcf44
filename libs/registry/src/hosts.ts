// Hosts that are registered with a credential: private git and package servers.
import { type Target, targetOf } from "@cuebus/protocol/hosts";
import type { ApiRecord } from "./apis.ts";

export interface RegisteredHost {
  api: ApiRecord;
  origin: URL;
}

export function hostsAmong(apis: ApiRecord[]): RegisteredHost[] {
  return apis.flatMap((api) => (api.target.kind === "host" ? [{ api, origin: new URL(api.target.origin) }] : []));
}

/** An origin with no port answers for both 80 and 443, since a client in the sandbox may use either scheme. */
export function findHost(apis: ApiRecord[], { host, port }: Target): RegisteredHost | undefined {
  return hostsAmong(apis).find(
    ({ origin }) =>
      targetOf(origin)?.host === host && (origin.port ? Number(origin.port) === port : port === 80 || port === 443),
  );
}
