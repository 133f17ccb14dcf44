// Where a client can reach the gateway. An address that is listened on, such as 0.0.0.0, does not tell.
import type { GatewaySettings } from "../settings.ts";

/** Filled in as the servers start. */
export interface Listening {
  /** As HOST:PORT. */
  grpc?: string;
  httpPort?: number;
  hasTls: boolean;
}

/** How a call came. */
export type Approach =
  { by: "http"; host: string; isSecure: boolean; localAddress: string } | { by: "grpc"; host: string };

export interface Addresses {
  /** With no slash at its end. Absent if nothing serves HTTP. */
  http: string | undefined;
  /** As HOST:PORT. Absent if the caller cannot be expected to reach it. */
  grpc: string | undefined;
}

const isEvery = (host: string): boolean => host === "0.0.0.0" || host === "[::]";
const isLoopback = (host: string): boolean => /^(localhost|127\.[\d.]+|\[::1])$/.test(host);

export function addressesOf(
  { publicUrl, publicGrpc }: Pick<GatewaySettings, "publicUrl" | "publicGrpc">,
  listening: Listening,
  approach: Approach,
): Addresses {
  const isSecure = listening.hasTls || (approach.by === "http" && approach.isSecure);
  const asked = URL.parse(`${isSecure ? "https" : "http"}://${approach.host}`) ?? undefined;
  const given = publicUrl.replace(/\/+$/, "");
  if (approach.by === "grpc") {
    const beside =
      asked && listening.httpPort ? `${asked.protocol}//${asked.hostname}:${listening.httpPort}` : undefined;
    return { http: given || beside, grpc: publicGrpc || approach.host };
  }
  // A proxy in front says nothing of how it passes gRPC on, or whether.
  const beside = given || !asked ? undefined : grpcBeside(asked.hostname, approach.localAddress, listening.grpc);
  return { http: given || asked?.origin, grpc: publicGrpc || beside };
}

function grpcBeside(askedHost: string, localAddress: string, address = ""): string | undefined {
  const [, host = "", port] = /^(.*):(\d+)$/.exec(address) ?? [];
  const local = localAddress.replace(/^::ffff:/, "").replace(/^.*:.*$/, "[$&]");
  if (isEvery(host) || host === local) return `${askedHost}:${port}`;
  return port === undefined || (isLoopback(host) && !isLoopback(local)) ? undefined : address;
}
