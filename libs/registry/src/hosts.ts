// Hosts that are registered with a credential: private git and package servers.
import type { Bus } from "@cuebus/actors";
import { listApis } from "./apis.ts";

export interface RegisteredHost {
  origin: string;
}

/** `HOST:PORT`, as permissions and events name it. */
export function authorityOf(url: URL): string {
  return `${url.hostname}:${portOf(url)}`;
}

export function portOf(url: URL): number {
  return Number(url.port || (url.protocol === "https:" ? 443 : 80));
}

/** An origin with no port answers for both 80 and 443, since a client in the sandbox may use either scheme. */
export function isOrigin(origin: string, hostname: string, port: number): boolean {
  const url = new URL(origin);
  const bare = (name: string): string => name.toLowerCase().replace(/^\[|]$|\.$/g, "");
  return bare(url.hostname) === bare(hostname) && (url.port ? Number(url.port) === port : port === 80 || port === 443);
}

export async function listHosts(bus: Bus, tenant: string): Promise<RegisteredHost[]> {
  const apis = await listApis(bus, tenant);
  return apis.flatMap(({ target }) => (target.kind === "host" ? [{ origin: target.origin }] : []));
}

export async function findHost(
  bus: Bus,
  tenant: string,
  hostname: string,
  port: number,
): Promise<RegisteredHost | undefined> {
  return (await listHosts(bus, tenant)).find(({ origin }) => isOrigin(origin, hostname, port));
}
