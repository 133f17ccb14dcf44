import type { Bus } from "@cuebus/actors";
import type { Logger } from "@cuebus/system";
import type { TaskViews } from "@cuebus/task";
import type { Catalogs } from "./catalog/catalogs.ts";
import type { McpServers } from "./mcp/servers.ts";
import type { Network } from "./network.ts";
import type { Tokens } from "./oauth/tokens.ts";
import type { Keyring } from "./secrets/keyring.ts";
import type { RegistrySettings } from "./settings.ts";
import type { Turns } from "./turns.ts";

/** What one replica works with. Nothing in it but caches and connections is lost with the replica. */
export interface Runtime {
  bus: Bus;
  log: Logger;
  settings: RegistrySettings;
  views: TaskViews;
  keyring: Keyring;
  tokens: Tokens;
  catalogs: Catalogs;
  network: Network;
  /** For requests that are held in memory whole, or decompressed with a large window. */
  largeRequests: Turns;
  mcp: McpServers;
}
