// What `api list`, `api search` and `api help` print. Each line stands alone, so that grep and head work on it.
import type { ApiRecord, SkippedOperation } from "@cuebus/registry";
import { keyOfChoice } from "../openapi/choose-media.ts";
import type { Catalog, HttpBinding, Operation } from "./catalog.ts";
import { elementOf, exampleOf, outline, typeOf } from "./outline.ts";
import { counted, oneLine } from "./text.ts";

const USUAL_DEPTH = 2;
const LISTED_IN_HELP = 40;
const SHOWN_BODIES = 4;

export function apiLine({ name, description, target, operationCount, skipped }: ApiRecord): string {
  const what = target.kind === "host" ? `host ${target.origin}` : counted(operationCount, "operation");
  return [name, what, skipped && `${skipped.count} skipped`, description].filter(Boolean).join("  ");
}

export function operationLine(api: string, { id, http, summary, writes, deprecated }: Operation): string {
  const route = http && `${http.method} ${oneLine(http.path, 200)}`;
  return [`${api} ${id}`, route, summary, writes && "[writes]", deprecated && "[deprecated]"]
    .filter(Boolean)
    .join("  ");
}

export function skippedLine(api: string, { id, route, cause }: SkippedOperation): string {
  return `${api} ${id}  ${route}  [skipped] ${cause}`;
}

export function apiHelp(api: ApiRecord, operations: Operation[]): string[] {
  const { name, target } = api;
  if (target.kind === "host") {
    const use = `Use its ordinary URLs with git, curl, pip or npm, as in: git clone ${target.origin}/PATH`;
    return [apiLine(api), use, "The credential is added for you. It is read-only unless the user grants more."];
  }
  const next = `For one operation: api help ${name} OPERATION`;
  const skipped = api.skipped ? [`For those that were skipped, and why: api list ${name} | grep -F '[skipped]'`] : [];
  if (operations.length <= LISTED_IN_HELP) {
    return [apiLine(api), ...operations.map((operation) => operationLine(name, operation)), ...skipped, next];
  }
  const tags = operations.flatMap((operation) => operation.tags);
  const topics = [...Map.groupBy(tags, (tag) => tag)].map(([tag, all]) => `${tag} (${all.length})`);
  return [
    apiLine(api),
    ...(topics.length > 0 ? [`Topics: ${oneLine(topics.join(", "), 1_200)}`] : []),
    `To find an operation: api search WORDS --api ${name}, or api list ${name} | grep WORD`,
    ...skipped,
    next,
  ];
}

export function operationHelp(
  api: string,
  operation: Operation,
  { shapes }: Pick<Catalog, "shapes">,
  asked?: number,
): string[] {
  const { id, summary, description, input, otherInputs = [], output, http } = operation;
  const isDeep = asked !== undefined && asked > USUAL_DEPTH;
  const depth = asked ?? USUAL_DEPTH;
  const options = { depth, maxLines: isDeep ? 400 : 50, wordsLength: isDeep ? 400 : 160 };
  const takes = outline(input, shapes, { ...options, isInput: true });
  const lines = [operationLine(api, operation)];
  if (description && description !== summary) lines.push(oneLine(description, isDeep ? description.length : 600));
  const all = [...takes.lines, ...(http ? mediaLines(http) : [])];
  lines.push(all.length > 0 ? "Arguments (* required):" : "No arguments.", ...all);
  let { isCut } = takes;
  for (const { mediaTypes, body } of otherInputs.slice(0, SHOWN_BODIES)) {
    const other = outline({ fields: [["body", body]] }, shapes, {
      ...options,
      maxLines: isDeep ? 100 : 12,
      isInput: true,
    });
    lines.push(`As ${oneLine(mediaTypes.join(" or "), 200)}:`, ...other.lines);
    isCut ||= other.isCut;
  }
  if (lines.some((line) => /^\s+\S+ (list of )?file\b/.test(line))) lines.push('A file is {"$file":"PATH"}.');
  if (output) {
    const names = elementOf(output, shapes).fields?.map(([field]) => field) ?? [];
    const fields = names.length > 0 && !isDeep ? ` with ${oneLine(names.join(", "), 400)}` : "";
    lines.push(`Returns ${typeOf(output, shapes)}${fields}`);
    if (isDeep)
      lines.push(...outline(output, shapes, { ...options, depth: depth - USUAL_DEPTH, isInput: false }).lines);
  }
  lines.push(`Example: ${exampleCall(api, operation, shapes)}`);
  if (isCut && depth < 8) lines.push(`More fields: api help ${api} ${id} --depth ${Math.max(depth, USUAL_DEPTH) + 1}`);
  return lines;
}

function mediaLines(http: HttpBinding): string[] {
  const { body, otherBodies = [], accept, otherAccepts } = http;
  const listed = (types: unknown[]): string => oneLine(types.map((type) => JSON.stringify(type)).join("|"), 600);
  const sent = body ? [body, ...otherBodies].map(({ mediaType }) => mediaType) : [];
  const hasChoice = sent.length > 1 || sent[0]?.includes("*");
  return [
    hasChoice && `  ${keyOfChoice("content_type", http)} ${listed(sent)}: by default, the first that fits the body`,
    otherAccepts && `  ${keyOfChoice("accept", http)} ${listed([accept, ...otherAccepts])}: by default, the first`,
  ].filter((line) => typeof line === "string");
}

export function exampleCall(api: string, { id, input }: Operation, shapes: Catalog["shapes"]): string {
  const json = JSON.stringify(exampleOf({ ...input, types: ["object"] }, shapes));
  return `api call ${api} ${id}${json === "{}" ? "" : ` '${json.replaceAll("'", "\\u0027")}'`}`;
}
