// `api list`, `api search` and `api help`.
import type { ApiCommand, ApiRecord, SkippedOperation } from "@cuebus/registry";
import { asJob, CuebusError } from "@cuebus/system";
import { allowsOperation, allowsPartOf } from "@cuebus/task";
import type { Operation } from "./catalog/catalog.ts";
import type { OpenCatalog } from "./catalog/catalogs.ts";
import type { exampleFor, helpFor, skippedIn } from "./catalog/describe.ts";
import { apiHelp, apiLine, operationLine, skippedLine } from "./catalog/help.ts";
import type { Found, Scope } from "./catalog/search.ts";
import { oneLine } from "./catalog/text.ts";
import { beyondPolicy, describeApis, operationsWithin } from "./limited.ts";
import { refreshUnopened } from "./mcp/live-tools.ts";
import { type Answer, jobOf, PLAIN_TEXT, type Visit } from "./visit.ts";

const USUAL_RESULTS = 10;
/** The utility prints it to standard error, where `head` and `grep` cannot drop it. */
const WARNING_HEADER = "cuebus-warning";
const NO_APIS = "No API is registered. The user can add one with `cuebus api add`.";

const DESCRIBE = new URL("catalog/describe.ts", import.meta.url);
const runHelp = asJob<typeof helpFor>(DESCRIBE, "helpFor");
const runExample = asJob<typeof exampleFor>(DESCRIBE, "exampleFor");
const runSkipped = asJob<typeof skippedIn>(DESCRIBE, "skippedIn");

type LookUp = Exclude<ApiCommand, { type: "call" }>;
type Search = Extract<ApiCommand, { type: "search" }>;

export async function lookUp(visit: Visit, command: LookUp): Promise<Answer> {
  const api = command.api === undefined ? undefined : findApi(visit, command.api);
  if (visit.apis.length === 0) return answerOf([visit.policy?.apis ? noneWithin(visit) : NO_APIS]);
  return command.type === "search" ? search(visit, command, api) : answerOf(await linesFor(visit, command, api));
}

function noneWithin({ policy }: Visit): string {
  return `${describeApis(policy)}${policy?.apis?.length ? " None of these is registered." : ""}`;
}

/** The index is of all the tenant's APIs, so that agents with different policies share it. */
async function searchWithin({ runtime, task, policy, registered }: Visit, query: string, scope: Scope): Promise<Found> {
  const allows: Scope["allows"] = ({ api, id }) => allowsOperation(policy, `${api}.${id}`);
  return (await runtime.catalogs.index(task.tenant, registered)).search(query, { ...scope, allows });
}

/** An API as the policy leaves it. */
async function partOf({ runtime, task, policy }: Visit, api: ApiRecord): Promise<ApiRecord> {
  if (allowsOperation(policy, api.name)) return api;
  const { operations } = await runtime.catalogs.load(task.tenant, api);
  return { ...api, operationCount: operationsWithin(policy, api.name, operations).length, skipped: undefined };
}

function answerOf(lines: string[], warning?: string): Answer {
  const headers = { ...PLAIN_TEXT, ...(warning && { [WARNING_HEADER]: encodeURIComponent(warning) }) };
  return { status: 200, headers, body: `${lines.join("\n")}\n` };
}

async function search(visit: Visit, { query, limit = USUAL_RESULTS }: Search, api?: ApiRecord): Promise<Answer> {
  const find = () => searchWithin(visit, query, { api: api?.name, limit });
  let found = await find();
  // What is sought may be a tool that is new on a server which no task has used since.
  if (found.lines.length === 0 && !api) found = await refreshUnopened(visit).then(find);
  const { lines, lacking } = found;
  if (lines.length === 0) return answerOf(["No operation matches. Try other words, or `api list`."]);
  if (!lacking) return answerOf(lines);
  return answerOf(
    lines,
    `These match only in part, and may be unrelated. The first lacks: ${oneLine(lacking.join(", "), 120)}.`,
  );
}

async function linesFor(visit: Visit, command: Exclude<LookUp, Search>, api?: ApiRecord): Promise<string[]> {
  const { runtime, task, policy, apis } = visit;
  if (!api) return Promise.all(apis.map(async (one) => apiLine(await partOf(visit, one))));
  const catalog = await runtime.catalogs.load(task.tenant, api);
  const operations = operationsWithin(policy, api.name, catalog.operations);
  if (command.type === "list" && api.target.kind !== "host") {
    const skipped = (await skippedOf(visit, api, catalog)).map((one) => skippedLine(api.name, one));
    return [...operations.map((operation) => operationLine(api.name, operation)), ...skipped];
  }
  if (command.type === "list" || command.operation === undefined) return apiHelp(await partOf(visit, api), operations);
  const operation = await findOperation(visit, api, catalog, command.operation);
  const { json } = catalog;
  return runHelp(jobOf(visit, `Describing ${operation.id}`, json.length), json, api.name, operation, command.depth);
}

export function exampleOfCall(visit: Visit, api: string, operation: Operation, { json }: OpenCatalog): Promise<string> {
  return runExample(jobOf(visit, `Describing ${operation.id}`, json.length), json, api, operation);
}

async function skippedOf(
  visit: Visit,
  { name, skipped }: ApiRecord,
  { json }: OpenCatalog,
): Promise<SkippedOperation[]> {
  if (!skipped) return [];
  const isWhole = skipped.first.length === skipped.count;
  const all = isWhole ? skipped.first : await runSkipped(jobOf(visit, `Describing ${name}`, json.length), json);
  return operationsWithin(visit.policy, name, all);
}

export function findApi({ apis, policy }: Visit, name: string): ApiRecord {
  const api = apis.find((candidate) => candidate.name === name);
  if (api) return api;
  if (!allowsPartOf(policy, name)) throw beyondPolicy(policy, `the API ${name}`);
  const names = oneLine(apis.map((candidate) => candidate.name).join(", "), 600);
  const text = apis.length > 0 ? `There is no API named ${oneLine(name, 100)}. There are: ${names}.` : NO_APIS;
  throw new CuebusError("not_found", "API_NOT_FOUND", text);
}

/** By its id, or by any spelling of it or of its route that fits no other. */
export async function findOperation(
  visit: Visit,
  api: ApiRecord,
  catalog: OpenCatalog,
  name: string,
): Promise<Operation> {
  const { policy } = visit;
  const refusal = (): Error => beyondPolicy(policy, `${api.name}.${name}`);
  const exact = catalog.operations.find(({ id }) => id === name);
  if (exact && !allowsOperation(policy, `${api.name}.${name}`)) throw refusal();
  if (exact) return exact;
  const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const wanted = bare(name);
  const alike = operationsWithin(policy, api.name, catalog.operations).filter(
    ({ id, http }) => bare(id) === wanted || (http && bare(http.method + http.path) === wanted),
  );
  const skipped = await skippedOf(visit, api, catalog);
  // One that is named exactly must not be taken for another that is spelled alike.
  const left =
    skipped.find(({ id }) => id === name) ??
    (alike.length === 0 ? skipped.find(({ id, route }) => bare(id) === wanted || bare(route) === wanted) : undefined);
  if (left) {
    const text = `${api.name} ${left.id} cannot be called. It was skipped when the API was registered: ${left.cause}`;
    throw new CuebusError("not_found", "OPERATION_SKIPPED", text);
  }
  if (alike.length === 1 && alike[0]) return alike[0];
  if (!allowsOperation(policy, `${api.name}.${name}`)) throw refusal();
  const near = (await searchWithin(visit, name, { api: api.name, limit: 5 })).lines;
  const advice = near.length > 0 ? ["The nearest are:", ...near].join("\n") : `See \`api help ${api.name}\`.`;
  throw new CuebusError(
    "not_found",
    "OPERATION_NOT_FOUND",
    `${api.name} has no operation ${oneLine(name, 100)}. ${advice}`,
  );
}
