import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Bus, connectBus } from "@cuebus/actors";
import { freePorts, startTestCluster } from "@cuebus/actors/testing/cluster";
import { CuebusClient } from "@cuebus/client/source";
import type { Victim } from "./faults.ts";
import { Replica } from "./replica.ts";

export interface Deployment {
  bus: Bus;
  /** One for each gateway. */
  clients: CuebusClient[];
  replicas: Replica[];
  victims: Victim[];
  logs(): Map<string, string[]>;
  stop(): Promise<void>;
}

/** A three-node cluster, and two processes for each of `groups`, which are lists of roles. */
export async function deploy(
  groups: string[],
  settings: Record<string, string>,
  preload: string[],
): Promise<Deployment> {
  const [cluster, home] = await Promise.all([startTestCluster(), mkdtemp(join(tmpdir(), "cuebus-chaos-"))]);
  const ports = await freePorts(2);
  const apiKey = randomBytes(24).toString("hex");
  const env = { ...settings, CUEBUS_HOME: home, CUEBUS_NATS_URL: cluster.url, CUEBUS_API_KEY: apiKey };
  const replicas = groups.flatMap((roles) =>
    ports.map((port) => new Replica({ roles, preload, env: { ...env, CUEBUS_GRPC: `127.0.0.1:${port}` } })),
  );
  const victims: Victim[] = [
    ...cluster.nodes.map((node, index) => ({ name: `nats-${index}`, group: "nats", process: node })),
    ...replicas.map((replica, index) => {
      const group = replica.options.roles;
      return { name: `${group}-${index % 2}`, group, process: replica };
    }),
  ];
  const clients = ports.map((port) => new CuebusClient({ url: `127.0.0.1:${port}`, apiKey }));
  let bus: Bus | undefined;
  async function stop(): Promise<void> {
    for (const client of clients) client.close();
    await Promise.all([...replicas.map((replica) => replica.stop()), bus?.close()]);
    await Promise.all([cluster.stop(), rm(home, { recursive: true })]);
  }
  try {
    bus = await connectBus({ url: cluster.url });
    await Promise.all(replicas.map((replica) => replica.start()));
  } catch (error) {
    await stop();
    throw error;
  }
  const logs = (): Map<string, string[]> => new Map(victims.map(({ name, process }) => [name, process.log]));
  return { bus, clients, replicas, victims, logs, stop };
}
