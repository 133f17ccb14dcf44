import type { Bus } from "@cuebus/actors";
import type { Logger } from "@cuebus/system";
import type { TaskViews } from "@cuebus/task";
import type { Catalogs } from "../catalog/catalogs.ts";
import type { RegistrySettings } from "../settings.ts";

/** What sessions need of their replica. */
export interface McpParts {
  bus: Bus;
  log: Logger;
  settings: RegistrySettings;
  views: TaskViews;
  catalogs: Catalogs;
  /** New at each start. */
  replica: string;
}
