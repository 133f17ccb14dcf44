// Describes the operations that an agent's definition lists. An MCP server's tools are those that are stored, so no
// server is started for it, and every task gets the same bytes.
import {
  type ApiRecord,
  countOfListed,
  type Described,
  type FunctionsRequest,
  listApis,
  MAX_OPERATION_FUNCTIONS,
  partsOfListed,
} from "@cuebus/registry";
import { asJob, CuebusError } from "@cuebus/system";
import { LRUCache } from "lru-cache";
import type { functionsFor } from "./catalog/functions.ts";
import { oneLine } from "./catalog/text.ts";
import type { Runtime } from "./runtime.ts";
import { jobOf } from "./visit.ts";

const runFunctions = asJob<typeof functionsFor>(new URL("catalog/functions.ts", import.meta.url), "functionsFor");

export class OperationFunctions {
  readonly #runtime: Runtime;
  /** Every task of an agent asks for the same. */
  readonly #cache = new LRUCache<string, Described>({ max: 200 });

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async describe({ task, listed }: FunctionsRequest, signal: AbortSignal): Promise<Described> {
    const apis = await listApis(this.#runtime.bus, task.tenant, { isLenient: true });
    const count = countOfListed(listed, apis);
    const all: Described[] = [];
    for (const [name, wanted] of Map.groupBy(listed, (one) => partsOfListed(one).api)) {
      const api = apis.find((one) => one.name === name);
      const key = JSON.stringify([task.tenant, api?.revision, api?.catalog?.chunks, wanted, count]);
      const described = this.#cache.get(key) ?? (await this.#describe({ task, signal }, api, wanted, count));
      this.#cache.set(key, described);
      all.push(described);
    }
    return { operations: all.flatMap((one) => one.operations), missing: all.flatMap((one) => one.missing) };
  }

  async #describe(
    asker: Parameters<typeof jobOf>[0],
    api: ApiRecord | undefined,
    wanted: string[],
    count: number,
  ): Promise<Described> {
    if (!api || api.target.kind === "host") {
      const cause = api ? `${api.name} is a host, which only commands reach.` : "Its API has been removed.";
      return { operations: [], missing: wanted.map((name) => ({ name, cause })) };
    }
    const { catalogs } = this.#runtime;
    const { json, operations } = await catalogs.load(asker.task.tenant, api);
    const ids = new Set(wanted.map((name) => partsOfListed(name).operation));
    const found = operations.filter(({ id }) => ids.has(undefined) || ids.has(id));
    if (found.length > MAX_OPERATION_FUNCTIONS)
      throw new CuebusError("invalid", "TOO_MANY_OPERATIONS", `${api.name} has just grown. List its operations.`);
    const missing: Described["missing"] = [];
    for (const id of ids) {
      if (id === undefined || found.some((one) => one.id === id)) continue;
      const skipped = api.skipped?.first.find((one) => one.id === id);
      const cause = skipped
        ? `It was skipped when the API was registered: ${skipped.cause}`
        : await this.#noSuch(asker.task.tenant, api, id);
      missing.push({ name: `${api.name}.${id}`, cause });
    }
    const job = jobOf(asker, `Describing ${api.name}`, json.length);
    return { operations: found.length > 0 ? await runFunctions(job, json, api.name, found, count) : [], missing };
  }

  async #noSuch(tenant: string, api: ApiRecord, id: string): Promise<string> {
    const { bus, catalogs } = this.#runtime;
    const index = await catalogs.index(tenant, await listApis(bus, tenant, { isLenient: true }));
    const near = index.search(id, { api: api.name, limit: 3 }).lines.map((line) => line.split(" ", 2).join("."));
    const advice = near.length > 0 ? ` The nearest: ${near.join(", ")}.` : "";
    return `${api.name} has no operation ${oneLine(id, 100)}.${advice}`;
  }
}
