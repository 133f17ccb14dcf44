// What `api list`, `api search` and `api help` print. Each line stands alone, so that grep and head work on it.
import type { ApiRecord } from "@cuebus/registry";
import type { Catalog, Operation } from "./catalog.ts";
import { elementOf, exampleOf, outline, typeOf } from "./outline.ts";
import { counted, oneLine } from "./text.ts";

const USUAL_DEPTH = 2;
const LISTED_IN_HELP = 40;

export function apiLine({ name, description, target, operationCount }: ApiRecord): string {
  const what = target.kind === "host" ? `host ${target.origin}` : counted(operationCount, "operation");
  return [name, what, description].filter(Boolean).join("  ");
}

export function operationLine(api: string, { id, http, summary, writes, deprecated }: Operation): string {
  const route = http && `${http.method} ${oneLine(http.path, 200)}`;
  return [`${api} ${id}`, route, summary, writes && "[writes]", deprecated && "[deprecated]"]
    .filter(Boolean)
    .join("  ");
}

export function apiHelp(api: ApiRecord, operations: Operation[]): string[] {
  const { name, target } = api;
  if (target.kind === "host") {
    const use = `Use its ordinary URLs with git, curl, pip or npm, as in: git clone ${target.origin}/PATH`;
    return [apiLine(api), use, "The credential is added for you. It is read-only unless the user grants more."];
  }
  const next = `For one operation: api help ${name} OPERATION`;
  if (operations.length <= LISTED_IN_HELP) {
    return [apiLine(api), ...operations.map((operation) => operationLine(name, operation)), next];
  }
  const tags = operations.flatMap((operation) => operation.tags);
  const topics = [...Map.groupBy(tags, (tag) => tag)].map(([tag, all]) => `${tag} (${all.length})`);
  return [
    apiLine(api),
    ...(topics.length > 0 ? [`Topics: ${oneLine(topics.join(", "), 1_200)}`] : []),
    `To find an operation: api search WORDS --api ${name}, or api list ${name} | grep WORD`,
    next,
  ];
}

export function operationHelp(
  api: string,
  operation: Operation,
  { shapes }: Pick<Catalog, "shapes">,
  asked?: number,
): string[] {
  const { id, summary, description, input, output } = operation;
  const isDeep = asked !== undefined && asked > USUAL_DEPTH;
  const depth = asked ?? USUAL_DEPTH;
  const options = { depth, maxLines: isDeep ? 400 : 50, wordsLength: isDeep ? 400 : 160 };
  const takes = outline(input, shapes, { ...options, isInput: true });
  const lines = [operationLine(api, operation)];
  if (description && description !== summary) lines.push(oneLine(description, isDeep ? description.length : 600));
  lines.push(takes.lines.length > 0 ? "Arguments (* required):" : "No arguments.", ...takes.lines);
  if (takes.lines.some((line) => /^\s*\S+ (list of )?file\b/.test(line))) lines.push('A file is {"$file":"PATH"}.');
  if (output) {
    const names = elementOf(output, shapes).fields?.map(([field]) => field) ?? [];
    const fields = names.length > 0 && !isDeep ? ` with ${oneLine(names.join(", "), 400)}` : "";
    lines.push(`Returns ${typeOf(output, shapes)}${fields}`);
    if (isDeep)
      lines.push(...outline(output, shapes, { ...options, depth: depth - USUAL_DEPTH, isInput: false }).lines);
  }
  lines.push(`Example: ${exampleCall(api, operation, shapes)}`);
  if (takes.isCut && depth < 8)
    lines.push(`More fields: api help ${api} ${id} --depth ${Math.max(depth, USUAL_DEPTH) + 1}`);
  return lines;
}

export function exampleCall(api: string, { id, input }: Operation, shapes: Catalog["shapes"]): string {
  const json = JSON.stringify(exampleOf({ ...input, types: ["object"] }, shapes));
  return `api call ${api} ${id}${json === "{}" ? "" : ` '${json.replaceAll("'", "\\u0027")}'`}`;
}
