import { type Bus, startWorker, type Worker } from "@cuebus/actors";
import type { Logger } from "@cuebus/system";
import { publishOffers } from "@cuebus/task";
import { prepareHost } from "./probe.ts";
import { sweep } from "./runtime-folder.ts";
import { sandboxBehavior } from "./sandbox-actor.ts";
import type { SandboxSettings } from "./settings.ts";

const SWEEP_EVERY_MS = 10 * 60_000;

export interface SandboxServiceOptions {
  bus: Bus;
  log: Logger;
  settings: SandboxSettings;
  /** How many sandboxes are open at once. */
  slots?: number | undefined;
  leaseMs?: number | undefined;
}

/** Throws a CuebusError that says what to do if no sandbox can start here. */
export async function startSandboxService({
  bus,
  log,
  settings,
  slots,
  leaseMs,
}: SandboxServiceOptions): Promise<Worker> {
  const { host } = await prepareHost(settings, async () => {});
  if (settings.driver === "none") log.warn("commands run with no isolation");
  const worker = await publishOffers(bus, "sandbox", {
    functions: settings.browser ? ["browser"] : [],
    utilities: host.utilities,
  })
    .then(() => startWorker(bus, sandboxBehavior({ bus, host, log }), { log, slots, leaseMs }))
    .catch(async (error) => {
      await host.runtime.release();
      throw error;
    });

  const tidy = (): Promise<void> => sweep(host.runtime).catch((err) => log.warn({ err }, "old sandbox folders remain"));
  let tidying = tidy();
  const timer = setInterval(() => (tidying = tidying.then(tidy)), SWEEP_EVERY_MS).unref();
  let released: Promise<void> | undefined;
  return {
    async stop(options) {
      clearInterval(timer);
      await worker.stop(options);
      released ??= tidying.then(() => host.runtime.release());
      await released;
    },
  };
}
