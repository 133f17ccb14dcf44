import { lockFile } from "@cuebus/system";
import { failure } from "./errors.ts";
import { homeFiles, makeHome } from "./home/files.ts";
import type { Settings } from "./settings/table.ts";
import { type BusOptions, type OpenBus, openBus } from "./stack/nats.ts";

/** A stack whose last command was just killed needs a moment to end. */
const WAIT_FOR_LOCK_MS = 5_000;

/**
 * The stored data, with no service on it: at `CUEBUS_NATS_URL`, or at `homeUrl`. With neither it is the home's, which
 * must have no stack, and gets none until this is closed.
 */
export async function openStore(settings: Settings, options: BusOptions): Promise<Pick<OpenBus, "bus" | "close">> {
  if (settings.natsUrl || options.homeUrl) return openBus(settings, options);
  makeHome(settings.home);
  const lock = await lockFile(homeFiles(settings.home).lock, { waitMs: WAIT_FOR_LOCK_MS });
  if (!lock) throw failure(`A stack is running in ${settings.home}. Stop it first.`);
  try {
    const { bus, close } = await openBus(settings, options);
    return { bus, close: () => close().finally(lock.close) };
  } catch (error) {
    lock.close();
    throw error;
  }
}
