// GitHub's description and both MCP reference servers: what they cost to import, to search and to carry in the prompt,
// and how often a search finds the operation that meets a need.
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { RegistryServiceService } from "@cuebus/protocol/api";
import { startSite } from "@cuebus/registry-service/testing";
import { EVERYTHING, FILESYSTEM, GITHUB, nodeServer } from "../apis/stack.ts";
import { newFolder, shell, spawnCuebus } from "../support/index.ts";
import { INDIRECT_NEEDS, NEEDS, NEW_NEEDS, type Need } from "./api-needs/needs.ts";
import { spread, startRig } from "./rig/index.ts";

const IMPORTS = 3;
const SHOWN = 10;

const [rig, site] = await Promise.all([startRig(), startSite()]);
const folder = newFolder();
const apiKey = randomUUID();
const service = await rig.serve("gateway,executor,sandbox", { env: { CUEBUS_API_KEY: apiKey } });
const client = rig.clientOf(service, apiKey);

async function run(steps = []) {
  const job = rig.provider.job({ steps });
  await (await client.submit(job.prompt)).result();
  return job;
}

/** The whole command, from its start to its exit, on a registry that has just started. */
async function importGithub(): Promise<number> {
  const env = { CUEBUS_URL: service.grpc, CUEBUS_API_KEY: apiKey, CUEBUS_HOME: folder };
  const start = performance.now();
  const command = spawnCuebus(["api", "add", "github", "--openapi", GITHUB, "--base-url", site.url], env);
  if ((await command.exited) !== 0) throw new Error(command.stderr);
  return performance.now() - start;
}

/** Timed by the sandbox's shell, so the utility's own start counts. */
async function search(queries: string[]): Promise<{ found: string[]; ms: number }[]> {
  const timed = (query: string) => shell(`TIMEFORMAT=%3R; time api search --limit ${SHOWN} ${JSON.stringify(query)}`);
  const { results } = await run(queries.map(timed));
  return results.map((text) => {
    const lines = text.trim().split("\n");
    const ms = Number(lines.pop()) * 1_000;
    if (Number.isNaN(ms)) throw new Error(`The search failed: ${text}`);
    return { ms, found: lines.map((line) => line.split(" ", 2).join(" ")) };
  });
}

function report(title: string, needs: Need[], searches: { found: string[] }[]): void {
  const rows = needs.map(([need, operations], n) => {
    const wanted = new Set(operations.map((id) => `github ${id}`));
    const rank = searches[n].found.findIndex((found) => wanted.has(found)) + 1;
    return { need, wanted: operations[0], rank: rank || Number.POSITIVE_INFINITY };
  });
  console.log(title);
  console.table(rows.map((row) => ({ ...row, rank: row.rank > SHOWN ? `over ${SHOWN}` : row.rank })));
  for (const most of [1, 5, SHOWN]) {
    console.log(`In the first ${most}: ${rows.filter(({ rank }) => rank <= most).length} of ${rows.length}`);
  }
}

try {
  let registry = await rig.serve("registry");
  async function restartRegistry(): Promise<void> {
    await registry.stop("SIGTERM");
    registry = await rig.serve("registry");
  }
  const tokensBefore = (await run()).exchanges[0].tokens;
  const imports = await Array.fromAsync({ length: IMPORTS }, () => restartRegistry().then(importGithub));
  const apis = client.service(RegistryServiceService);
  await apis.registerApi({ name: "everything", source: nodeServer(EVERYTHING) });
  await apis.registerApi({ name: "filesystem", source: nodeServer(FILESYSTEM, folder) });
  const tokensAfter = (await run()).exchanges[0].tokens;

  const searches = await search([...NEEDS, ...NEW_NEEDS, ...INDIRECT_NEEDS].map(([need]) => need));
  await restartRegistry();
  const [cold] = await search([NEEDS[0][0]]);

  report("Needs that the search was tuned on", NEEDS, searches);
  report("Needs that were written afterwards", NEW_NEEDS, searches.slice(NEEDS.length));
  report("Less direct ones", INDIRECT_NEEDS, searches.slice(-INDIRECT_NEEDS.length));
  const counts = (await apis.listApis({})).apis.map(({ name, operationCount }) => `${name} ${operationCount}`);
  console.log(`Operations: ${counts.join(", ")}`);
  console.log(`The first prompt grew by ${tokensAfter - tokensBefore} tokens, at four bytes a token. Milliseconds:`);
  console.table({
    "cuebus api add github": spread(imports),
    "api search": spread(searches.map(({ ms }) => ms)),
    "api search, a replica's first": spread([cold.ms]),
  });
} finally {
  client.close();
  site.stop();
  await rig.stop();
  rmSync(folder, { recursive: true });
}
