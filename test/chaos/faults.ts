import type { ChildProcess } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Fault } from "../support/provider.ts";
import type { Random } from "./random.ts";

export interface Victim {
  name: string;
  /** Only one of a group is down at a time: a role's replicas take turns, and the brokers keep their quorum. */
  group: string;
  process: { child: ChildProcess; start(): Promise<unknown>; stop(signal: NodeJS.Signals): Promise<unknown> };
}

export interface PlannedFault {
  victim: Victim;
  signal: "SIGKILL" | "SIGSTOP" | "SIGTERM";
  /** How long it stays away. */
  ms: number;
}

/** The first faults are one of each main kind, so that even a short run has them all. */
export function planFaults(count: number, victims: Victim[], leaseMs: number, random: Random): PlannedFault[] {
  const among = (...groups: string[]): Victim[] =>
    victims.filter(({ group }) => groups.some((name) => group.includes(name)));
  const opening: [Victim[], PlannedFault["signal"]][] = [
    [among("executor"), "SIGSTOP"],
    [among("sandbox"), "SIGKILL"],
    [among("executor"), "SIGKILL"],
    [among("nats"), "SIGKILL"],
  ];
  // Those that hold work in their hands are hit more often.
  const weighted = [...victims, ...among("executor", "sandbox", "gateway")];
  return Array.from({ length: count }, (_, index) => {
    const [choices, signal] = opening[index] ?? [
      weighted,
      random.pick(["SIGKILL", "SIGKILL", "SIGSTOP", "SIGSTOP", "SIGTERM"] as const),
    ];
    const isLong = index === 0 || random.next() < 0.75;
    const frozenMs = isLong ? random.between(1.1 * leaseMs, 1.8 * leaseMs) : random.between(0.2 * leaseMs, leaseMs);
    return { victim: random.pick(choices), signal, ms: signal === "SIGSTOP" ? frozenMs : random.between(0, 2_000) };
  });
}

/** Resolves when the victim is back. */
export async function inflict({ victim: { process }, signal, ms }: PlannedFault): Promise<void> {
  if (signal === "SIGSTOP") {
    process.child.kill("SIGSTOP");
    await sleep(ms);
    process.child.kill("SIGCONT");
    return;
  }
  await process.stop(signal);
  await sleep(ms);
  await process.start();
}

export function providerFault(random: Random): Fault | undefined {
  if (random.next() > 0.06) return undefined;
  return random.pick<Fault>([
    { cut: true },
    { cut: true },
    { status: 500, code: "server_error" },
    { status: 503, code: "overloaded" },
    { status: 429, code: "rate_limit_exceeded", headers: { "retry-after": "1" } },
  ]);
}
