import { readFile } from "node:fs/promises";
import { createSecureContext } from "node:tls";
import { CuebusError, messageOf } from "@cuebus/system";
import type { GatewaySettings } from "./settings.ts";

/** In PEM, as node:https takes them. */
export interface Tls {
  cert: Buffer;
  key: Buffer;
}

export async function loadTls({ tlsCert, tlsKey }: GatewaySettings): Promise<Tls | undefined> {
  if (!tlsCert && !tlsKey) return undefined;
  if (!tlsCert || !tlsKey) throw new CuebusError("misconfigured", "BAD_TLS", "TLS needs both a certificate and a key.");
  try {
    const tls = { cert: await readFile(tlsCert), key: await readFile(tlsKey) };
    createSecureContext(tls);
    return tls;
  } catch (cause) {
    const text = `Cannot use the TLS certificate ${tlsCert} with the key ${tlsKey}: ${messageOf(cause)}`;
    throw new CuebusError("misconfigured", "BAD_TLS", text, { cause });
  }
}
