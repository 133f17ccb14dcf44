// What the benchmarks of replicas share: a NATS server, the scripted provider, and real `serve` processes.
import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startTestBus } from "@cuebus/actors/testing";
import { CuebusClient } from "@cuebus/client/source";
import { Replica, type ReplicaOptions } from "../../chaos/replica.ts";
import { type ProviderOptions, startProvider } from "../../support/provider.ts";

export async function startRig(options: ProviderOptions = {}, startBus = startTestBus) {
  const [nats, provider, home] = await Promise.all([
    startBus(),
    startProvider({ keepRequests: false, ...options }),
    mkdtemp(join(tmpdir(), "cuebus-bench-")),
  ]);
  const apiKey = randomBytes(24).toString("hex");
  const env = {
    ...provider.env,
    CUEBUS_HOME: home,
    CUEBUS_NATS_URL: nats.url,
    CUEBUS_API_KEY: apiKey,
    CUEBUS_REVIEW: "false",
    CUEBUS_DEFAULT_MAX_STEPS: "none",
  };
  const replicas: Replica[] = [];
  return {
    bus: nats.bus,
    provider,
    env,
    serve(roles: string, given: Partial<ReplicaOptions> = {}): Promise<Replica> {
      const replica = new Replica({ ...given, roles, env: { ...env, ...given.env } });
      replicas.push(replica);
      return replica.start();
    },
    clientOf: (gateway: Replica, key = apiKey) => new CuebusClient({ url: gateway.grpc, apiKey: key }),
    async stop() {
      await Promise.all(replicas.map((replica) => replica.stop()));
      await Promise.all([nats.stop(), provider.close(), rm(home, { recursive: true })]);
    },
  };
}

/** Calls `work` with each number below `count`, `atOnce` at a time. */
export async function inParallel(count: number, atOnce: number, work: (n: number) => Promise<unknown>): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: atOnce }, worker));
}

export async function until(condition: () => boolean | Promise<boolean>, withinMs = 600_000): Promise<void> {
  const deadline = performance.now() + withinMs;
  while (!(await condition())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${condition}`);
    await sleep(50);
  }
}

/** The options of a replica that `memoryOf` can ask. */
export const PROBED = { preload: [join(import.meta.dirname, "memory-probe.ts")], nodeFlags: ["--expose-gc"] };

export async function memoryOf(replica: Replica): Promise<NodeJS.MemoryUsage> {
  const from = replica.log.length;
  const find = (): string | undefined => replica.log.slice(from).find((line) => line.startsWith("memory "));
  replica.child.kill("SIGUSR2");
  await until(() => find() !== undefined);
  return JSON.parse(find().slice("memory ".length));
}

export function spread(ms: number[]): { min: number; median: number; max: number } {
  const sorted = ms.map(Math.round).sort((a, b) => a - b);
  return { min: sorted[0], median: sorted[Math.floor(sorted.length / 2)], max: sorted[sorted.length - 1] };
}
