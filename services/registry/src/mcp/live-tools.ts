// Gives a visit the tools that its MCP servers have now. The prompt names only the APIs, so no change here reaches it.
import { setTimeout as sleep } from "node:timers/promises";
import type { ApiCommand, ApiRecord } from "@cuebus/registry";
import type { OpenCatalog, SeenApi } from "../catalog/catalogs.ts";
import { openAccess, readTask, type Visit } from "../visit.ts";
import { isMcp } from "./servers.ts";
import type { McpServer } from "./transports.ts";

/** After this, help comes from the stored catalogue. */
const LOOK_UP_WAIT_MS = 5_000;

export function serverOf(visit: Visit, api: SeenApi): McpServer & ApiRecord {
  const access = openAccess(visit, api);
  if (access.target.kind === "mcp_http") visit.serverUrl = access.target.url;
  return { ...api, tenant: visit.task.tenant, access };
}

/** `wanted` is the operation that was asked for, which may be new. */
export async function refreshTools(visit: Visit, api: SeenApi, wanted?: string): Promise<void> {
  if (isMcp(api)) await adopt(visit, api, await toolsOf(visit, api, wanted));
}

/** A server is started or reached only if the command names it. */
export async function refreshForLookUp(visit: Visit, command: Exclude<ApiCommand, { type: "call" }>): Promise<void> {
  const { mcp } = visit.runtime;
  const concerned = visit.apis.filter((api) => isMcp(api) && (command.api ?? api.name) === api.name);
  const atHand = concerned.filter(
    (api) => mcp.isOpen(api, visit.task) || (command.api !== undefined && !mcp.isFullFor(api)),
  );
  await refreshEach(visit, atHand, command.type === "help" ? command.operation : undefined);
}

export async function refreshUnopened(visit: Visit): Promise<void> {
  const { mcp } = visit.runtime;
  const unopened = visit.apis.filter((api) => isMcp(api) && !mcp.isOpen(api, visit.task) && !mcp.isFullFor(api));
  await refreshEach(visit, unopened, undefined);
}

/** A server that fails still has its stored help. */
async function refreshEach(visit: Visit, apis: SeenApi[], wanted: string | undefined): Promise<void> {
  await Promise.allSettled(
    apis.map(async (api) => {
      const asked = toolsOf(visit, api, wanted);
      const catalog = await Promise.race([asked, sleep(LOOK_UP_WAIT_MS, undefined, { ref: false })]);
      if (catalog) await adopt(visit, api, catalog);
    }),
  );
}

async function toolsOf(visit: Visit, api: SeenApi, wanted: string | undefined): Promise<OpenCatalog> {
  // A task that has ended gets no session.
  await readTask(visit);
  const { runtime, task } = visit;
  return runtime.mcp.use(serverOf(visit, api), { task, canRepeat: true }, ({ tools }) => tools.get(api, wanted));
}

async function adopt({ runtime, task }: Visit, api: SeenApi, catalog: OpenCatalog): Promise<void> {
  const stored = await runtime.catalogs.load(task.tenant, api);
  if (stored.listing?.digest === catalog.listing?.digest) return;
  Object.assign(api, { live: catalog, operationCount: catalog.operations.length });
}
