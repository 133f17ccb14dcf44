// Keeps tasks flowing through a deployment while faults are inflicted on it, then has each task judged.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Bus } from "@cuebus/actors";
import type { CuebusClient } from "@cuebus/client/source";
import type { Event } from "@cuebus/protocol/api";
import { startProvider } from "../support/provider.ts";
import { check, completedCommands, type Evidence, type Violation } from "./checker.ts";
import { type Deployment, deploy } from "./deployment.ts";
import { promptLog, readBack } from "./evidence.ts";
import { inflict, type PlannedFault, planFaults, providerFault } from "./faults.ts";
import { seeded } from "./random.ts";
import { startWitness } from "./witness.ts";
import { type Plan, planTask } from "./workload.ts";

const SETTLE_MS = 60_000;

export interface ChaosOptions {
  seed: number;
  tasks: number;
  faults: number;
  /** Tasks under way at once. */
  atOnce: number;
  /** The roles of each kind of process. */
  groups: string[];
  leaseMs: number;
  /** A task that has not ended this long after it was submitted counts as stuck. */
  patienceMs: number;
  preload?: string[];
  onProgress?: (text: string) => void;
}

export interface Report {
  violations: (Violation & { task: string })[];
  counts: Record<string, number>;
  /** Of each process, and the journals of each task with a violation. */
  logs: Map<string, string[]>;
}

interface Driven {
  plan: Plan;
  id: string | undefined;
  watched: Event[];
  /** The errors that the caller met, other than a gateway's absence. */
  refusals: string[];
}

export async function runChaos(options: ChaosOptions): Promise<Report> {
  const { seed, leaseMs, onProgress } = options;
  const counts: Record<string, number> = {};
  const count = (name: string, amount = 1): void =>
    void Object.assign(counts, { [name]: (counts[name] ?? 0) + amount });
  const [errors, { prompts, inspect }] = [seeded(seed, "provider"), promptLog()];
  const witness = await startWitness();
  const provider = await startProvider({
    keepRequests: false,
    latencyMs: 150,
    inspect,
    fault() {
      const fault = providerFault(errors);
      count(fault ? `provider: ${"cut" in fault ? "cut streams" : "errors"}` : "provider: replies");
      return fault;
    },
  });
  const settings = {
    ...provider.env,
    CUEBUS_LEASE: `${leaseMs / 1_000}s`,
    CUEBUS_ALLOWED_HOSTS: witness.host,
    CUEBUS_SECRET_KEY: "chaos".repeat(8),
  };
  let deployment: Deployment | undefined;
  try {
    deployment = await deploy(options.groups, settings, options.preload ?? []);
    const { bus, clients, victims, replicas } = deployment;
    const faults = planFaults(options.faults, victims, leaseMs, seeded(seed, "faults"));
    const plans = Array.from({ length: options.tasks }, (_, n) => planTask(n, seeded(seed, n), provider, witness));
    const driven = await driveAll(plans, faults, clients, options);
    for (const { victim, signal } of faults) count(`${victim.group === "nats" ? "broker" : "worker"}: ${signal}`);

    onProgress?.("checking");
    const report: Report = { violations: [], counts, logs: deployment.logs() };
    for (const { plan, id, watched, refusals } of driven) {
      if (!id) throw new Error(`No gateway acknowledged "${plan.answer}" in time.`);
      const stored = await readBack(bus, clients[0].task(id));
      const evidence: Evidence = { plan, watched, prompts, runs: witness.runs, ...stored };
      const refused = [...new Set(refusals)].map((text) => ({ rule: "taskCompletes", text: `its caller got ${text}` }));
      const violations = [...check(evidence), ...refused].map((violation) => ({ ...violation, task: id }));
      report.violations.push(...violations);
      if (violations.length > 0)
        report.logs.set(
          id,
          stored.records.map((record) => JSON.stringify(record)),
        );
      count("tasks");
      count("agents", 1 + plan.children.length);
      count("events", watched.length);
      count("commands", plan.commands.length);
      count("commands completed", completedCommands(evidence).length);
      count("takeovers", stored.records.filter(({ claim }) => claim && claim.delivery > 1).length);
    }
    const refused = provider.rejections.map(
      ({ code, message }) => `the provider refused a request: ${message ?? code}`,
    );
    const died = replicas.flatMap(({ options, deaths }) => deaths.map((how) => `${options.roles} died with ${how}`));
    const faultsOfAll = [...refused, ...died, ...(await leftInQueues(bus))];
    report.violations.push(...faultsOfAll.map((text) => ({ rule: "taskCompletes", task: "any", text })));
    return report;
  } finally {
    await deployment?.stop();
    await provider.close();
    witness.close();
  }
}

/** With every task at its end, no letter may stay: it would hold a slot, or be delivered for ever. */
async function leftInQueues(bus: Bus): Promise<string[]> {
  for (const deadline = performance.now() + SETTLE_MS; ; await sleep(250)) {
    const left = (await bus.queueDepths()).filter(({ waiting, running }) => waiting + running > 0);
    if (left.length > 0 && performance.now() < deadline) continue;
    return left.map(({ role, waiting, running }) => `${role} has ${waiting} letters waiting and ${running} in hand`);
  }
}

/** Faults are spread evenly over the submissions, so that each one meets tasks under way. */
async function driveAll(
  plans: Plan[],
  faults: PlannedFault[],
  clients: CuebusClient[],
  { atOnce, patienceMs, onProgress }: ChaosOptions,
): Promise<Driven[]> {
  const driven: Promise<Driven>[] = [];
  const underWay = new Set<Promise<Driven>>();
  const recoveries = new Map<string, Promise<void>>();
  let inflicted = 0;
  for (const [number, plan] of plans.entries()) {
    while (underWay.size >= atOnce) await Promise.race(underWay);
    const driving = drive(plan, number, clients, AbortSignal.timeout(patienceMs)).finally(() =>
      underWay.delete(driving),
    );
    driven.push(driving);
    underWay.add(driving);
    while (inflicted < Math.floor((faults.length * (number + 1)) / plans.length)) {
      const fault = faults[inflicted++];
      await Promise.all([recoveries.get(fault.victim.group), sleep(300)]);
      onProgress?.(`task ${number + 1}, fault ${inflicted}: ${fault.signal} ${fault.victim.name} for ${fault.ms} ms`);
      const recovery = inflict(fault);
      recovery.catch(() => {});
      recoveries.set(fault.victim.group, recovery);
    }
  }
  await Promise.all(recoveries.values());
  return Promise.all(driven);
}

/** Acts as a careful caller: repeats with the same request id, resumes by cursor, and changes gateway after a failure. */
async function drive(plan: Plan, number: number, clients: CuebusClient[], signal: AbortSignal): Promise<Driven> {
  let turn = number;
  const refusals: string[] = [];
  async function insist<T>(attempt: (client: CuebusClient) => Promise<T>): Promise<T | undefined> {
    for (; !signal.aborted; turn++) {
      try {
        const late = once(signal, "abort").then(() => undefined);
        return await Promise.race([attempt(clients[turn % clients.length]), late]);
      } catch (error) {
        if (error.code !== "UNAVAILABLE" && !signal.aborted) refusals.push(`${error.code}: ${error.message}`);
        await sleep(200);
      }
    }
    return undefined;
  }
  const submission = { agent: plan.agent, requestId: `chaos-${number}`, review: false, signal };
  const id = (await insist((client) => client.submit(plan.root.prompt, submission)))?.id;
  const watched: Event[] = [];
  if (!id) return { plan, id, watched, refusals };
  await insist(async (client) => {
    for await (const event of client.task(id).events({ after: watched.at(-1)?.cursor, signal })) {
      watched.push(event);
      if (event.kind?.$case !== "inputRequested") continue;
      const request = event.kind.value.request?.id;
      const unlessAnswered = (error) => error.code === "FAILED_PRECONDITION" || Promise.reject(error);
      await insist((other) => other.task(id).answer("Yes.", request).catch(unlessAnswered));
    }
  });
  return { plan, id, watched, refusals };
}
