// The programs that run tools and serve an agent. A fault meets one just as it reports a run, so it always has work in hand.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Deployment } from "./deployment.ts";
import type { Witness } from "./witness.ts";
import type { Plan } from "./workload.ts";

/** Longer than the silence after which a copy's work goes to another. */
const FROZEN_MS = 12_000;

class Outsider {
  readonly log: string[] = [];
  readonly deaths: string[] = [];
  readonly kind: string;
  readonly name: string;
  child: ChildProcess;
  readonly #args: string[];
  readonly #env: object;
  #isStopping = false;

  constructor(kind: string, index: number, witness: Witness, env: object) {
    this.kind = kind;
    this.name = `${kind}-${index}`;
    this.#args = [join(import.meta.dirname, "outsider.ts"), kind, this.name, `http://${witness.host}`];
    this.#env = env;
  }

  async start(): Promise<void> {
    const child = spawn(process.execPath, this.#args, { env: { ...this.#env }, stdio: ["ignore", "pipe", "pipe"] });
    const kill = (): boolean => child.kill("SIGKILL");
    process.once("exit", kill);
    this.child = child;
    this.#isStopping = false;
    child.once("exit", (status) => {
      process.off("exit", kill);
      if (!this.#isStopping) this.deaths.push(`${this.name} died with ${status}: ${this.log.slice(-8).join(" ")}`);
    });
    createInterface({ input: child.stderr }).on("line", (line) => this.log.push(line));
    await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  }

  async stop(signal: NodeJS.Signals): Promise<void> {
    this.#isStopping = true;
    if (this.child?.kill(signal)) await once(this.child, "exit");
  }

  async suffer(signal: NodeJS.Signals): Promise<void> {
    if (signal !== "SIGSTOP") return this.stop(signal).then(() => this.start());
    this.child.kill("SIGSTOP");
    await sleep(FROZEN_MS);
    this.child.kill("SIGCONT");
  }
}

export interface Outsiders {
  all: Outsider[];
  start(): Promise<unknown>;
  stop(): Promise<void>;
}

/** A caller and a copy at each gateway. `count` is told of each fault. */
export function outsidersOf(
  { addresses, apiKey }: Deployment,
  witness: Witness,
  plans: Plan[],
  count: (fault: string) => void,
): Outsiders {
  const all = ["caller", "copy"].flatMap((kind) =>
    addresses.map((url, index) => new Outsider(kind, index, witness, { CUEBUS_URL: url, CUEBUS_API_KEY: apiKey })),
  );
  const faults = new Map(plans.flatMap(({ calls }) => calls.map(({ name, fault }) => [name, fault])));
  // Work that loses three copies is given up on purpose, so faults of one kind of program keep their distance.
  const pauses = new Map<string, number>();
  const recoveries: Promise<void>[] = [];
  witness.onOutsideRun = (name, { program }) => {
    const [victim, fault] = [all.find((one) => one.name === program), faults.get(name)];
    faults.delete(name);
    if (!fault || performance.now() < (pauses.get(victim.kind) ?? 0)) return;
    pauses.set(victim.kind, performance.now() + 1.5 * FROZEN_MS);
    count(`${victim.kind}: ${fault}`);
    recoveries.push(victim.suffer(fault));
  };
  return {
    all,
    start: () => Promise.all(all.map((one) => one.start())),
    async stop() {
      await Promise.all(recoveries);
      await Promise.all(all.map((one) => one.stop("SIGKILL")));
    },
  };
}
