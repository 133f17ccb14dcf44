import { existsSync } from "node:fs";
import type { Bus } from "@cuebus/actors";
import { findUnreadable } from "@cuebus/registry-service/unreadable";
import type { Logger } from "@cuebus/system";
import { type Restored, restoreTasks } from "@cuebus/task/restore";
import { homeFiles, keptKey } from "./home/files.ts";
import type { Settings } from "./settings/table.ts";

export interface RestoredStore extends Restored {
  /** The APIs whose credentials were stored with another secret key than the one that a registry would get here. */
  unreadable: { tenant: string; api: string }[];
}

export async function restoreStore(
  bus: Bus,
  folder: string,
  { settings, replace, log }: { settings: Settings; replace: boolean; log: Logger },
): Promise<RestoredStore> {
  const { secretKey, natsUrl, home } = settings;
  // No key is made here, where it would lie in the way of the right one.
  const hasKept = !natsUrl && existsSync(homeFiles(home).secretKey);
  const key = secretKey ?? (hasKept ? keptKey(home, "secretKey") : undefined);
  const restored = await restoreTasks(bus, folder, { replace, log });
  return { ...restored, unreadable: await findUnreadable(bus, key) };
}
