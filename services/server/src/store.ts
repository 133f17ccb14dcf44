import { backUp, type Manifest } from "@cuebus/actors/backup";
import { lockFile } from "@cuebus/system";
import { failure } from "./errors.ts";
import { homeFiles, makeHome } from "./home/files.ts";
import { type RestoredStore, restoreStore } from "./restore.ts";
import type { Settings } from "./settings/table.ts";
import { type BusOptions, type OpenBus, openBus } from "./stack/nats.ts";

export { type Manifest, verifyBackup } from "@cuebus/actors/backup";

export interface Store {
  backUp(folder: string): Promise<Manifest>;
  restore(folder: string, options: { replace: boolean }): Promise<RestoredStore>;
  close(): Promise<void>;
}

/** A stack whose last command was just killed needs a moment to end. */
const WAIT_FOR_LOCK_MS = 5_000;

/**
 * The stored data, with no service on it: at `CUEBUS_NATS_URL`, or at `homeUrl`. With neither it is the home's, which
 * must have no stack, and gets none until this is closed.
 */
export async function openStore(settings: Settings, options: BusOptions): Promise<Store> {
  const { bus, close } = await reachBus(settings, options);
  return {
    backUp: (folder) => backUp(bus, folder),
    restore: (folder, { replace }) => restoreStore(bus, folder, { settings, replace, log: options.log }),
    close,
  };
}

async function reachBus(settings: Settings, options: BusOptions): Promise<Pick<OpenBus, "bus" | "close">> {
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
