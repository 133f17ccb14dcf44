// What `api list`, `api search` and `api help` print. Each line stands alone, so that grep and head work on it.
import type { ApiRecord, SkippedOperation } from "@cuebus/registry";
import { ONE_ACCOUNT } from "../arguments.ts";
import { keyOfChoice } from "../openapi/choose-media.ts";
import { essenceOf, isJson, isStructured } from "../openapi/media.ts";
import type { BodyBinding, Catalog, HttpBinding, Operation, Shape } from "./catalog.ts";
import { elementOf, exampleOf, type OutlineOptions, outline, typeOf } from "./outline.ts";
import { counted, oneLine } from "./text.ts";

const USUAL_DEPTH = 2;
const MAX_DEPTH = 8;
/** Half of what the shell shows of a command. */
const ROOM_FOR_ARGUMENTS = { characters: 4_000, lines: 120 };
const ROOM_FOR_RESULT = 400;
const NAMED_OF_LARGE_RESULT = 16;
const LISTED_IN_HELP = 40;
const SHOWN_BODIES = 4;

type Shapes = Catalog["shapes"];

const FULL = { maxLines: 400, wordsLength: 400, maxChoices: 200, isInput: true };
const BRIEF = { maxLines: 50, wordsLength: 160, maxChoices: 12, isInput: true };
/** From the most that help can say of the arguments. */
const DETAILS: OutlineOptions[] = [
  { ...FULL, depth: MAX_DEPTH },
  ...[MAX_DEPTH, 4, 3].map((depth) => ({ ...BRIEF, depth })),
].map((detail) => ({ ...detail, maxLines: ROOM_FOR_ARGUMENTS.lines }));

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
  const last = [...skipped, ...(operations[0]?.http ? [ONE_ACCOUNT] : []), next];
  if (operations.length <= LISTED_IN_HELP) {
    return [apiLine(api), ...operations.map((operation) => operationLine(name, operation)), ...last];
  }
  const tags = operations.flatMap((operation) => operation.tags);
  const topics = [...Map.groupBy(tags, (tag) => tag)].map(([tag, all]) => `${tag} (${all.length})`);
  return [
    apiLine(api),
    ...(topics.length > 0 ? [`Topics: ${oneLine(topics.join(", "), 1_200)}`] : []),
    `To find an operation: api search WORDS --api ${name}, or api list ${name} | grep WORD`,
    ...last,
  ];
}

export function operationHelp(
  api: string,
  operation: Operation,
  { shapes }: Pick<Catalog, "shapes">,
  asked?: number,
): string[] {
  const { id, summary, description, otherInputs = [], output, http } = operation;
  const isDeep = asked !== undefined && asked > USUAL_DEPTH;
  const input = inputOf(operation, (body) => hasRequired(body, shapes));
  const options = detailOf(input, shapes, asked);
  const { depth } = options;
  const takes = outline(input, shapes, options);
  const lines = [operationLine(api, operation)];
  if (description && description !== summary) lines.push(oneLine(description, isDeep ? description.length : 600));
  const all = [...takes.lines, ...(http ? mediaLines(http) : [])];
  lines.push(all.length > 0 ? "Arguments (* required):" : "No arguments.", ...all);
  let { isCut } = takes;
  const respelled = new Set(http?.otherBodies?.filter((body) => isRespelling(body, http)).map((one) => one.mediaType));
  const others = otherInputs.filter(
    ({ mediaTypes, body }) => body.format || !mediaTypes.every((type) => respelled.has(type)),
  );
  for (const { mediaTypes, body } of others.slice(0, SHOWN_BODIES)) {
    const other = outline({ fields: [["body", body]] }, shapes, { ...options, maxLines: isDeep ? 100 : 12 });
    lines.push(`As ${oneLine(mediaTypes.join(" or "), 200)}:`, ...other.lines);
    isCut ||= other.isCut;
  }
  if (lines.some((line) => /^\s+\S+ (list of )?file\b/.test(line))) lines.push('A file is {"$file":"PATH"}.');
  if (output) {
    lines.push(`Returns ${typeOf(output, shapes)}${isDeep ? "" : fieldsOfResult(output, shapes)}`);
    if (isDeep)
      lines.push(...outline(output, shapes, { ...options, depth: asked - USUAL_DEPTH, isInput: false }).lines);
  }
  lines.push(`Example: ${exampleCall(api, operation, shapes)}`);
  if (isCut && depth < MAX_DEPTH)
    lines.push(`More fields: api help ${api} ${id} --depth ${Math.max(depth, USUAL_DEPTH) + 1}`);
  return lines;
}

/** The most that fits the room. A greater depth that is asked for only ever adds to that. */
function detailOf(input: Shape, shapes: Shapes, asked: number | undefined): OutlineOptions {
  if (asked !== undefined && asked <= USUAL_DEPTH) return { ...BRIEF, depth: asked };
  function fits(detail: OutlineOptions): boolean {
    const { lines } = outline(input, shapes, detail);
    return lines.length < detail.maxLines && lines.join("\n").length <= ROOM_FOR_ARGUMENTS.characters;
  }
  const fitting = DETAILS.find(fits) ?? { ...BRIEF, depth: USUAL_DEPTH };
  return asked === undefined ? fitting : { ...FULL, depth: Math.max(asked, fitting.depth) };
}

/** A body is optional unless its description says otherwise, which many forget. Calls are not held to this guess. */
export function inputOf({ input, http }: Operation, isNeeded: (body: Shape) => boolean): Shape {
  const body = http?.body && input.fields?.find(([name]) => name === "body")?.[1];
  return body && isNeeded(body) ? { ...input, required: [...(input.required ?? []), "body"] } : input;
}

export function hasRequired(shape: Shape, shapes: Shapes): boolean {
  const { fields = [], required = [] } = elementOf(shape, shapes);
  return fields.some(([name, { readOnly }]) => required.includes(name) && !readOnly);
}

/** Of too many, those with the shortest names, which tend to be the basic ones: id, name, url, state. */
function fieldsOfResult(output: Shape, shapes: Shapes): string {
  const names = elementOf(output, shapes).fields?.map(([field]) => oneLine(field, 60)) ?? [];
  if (names.length === 0) return "";
  if (names.join(", ").length <= ROOM_FOR_RESULT) return ` with ${names.join(", ")}`;
  const basic = names.toSorted((a, b) => a.length - b.length).slice(0, NAMED_OF_LARGE_RESULT);
  return ` with ${names.length} fields (--depth ${USUAL_DEPTH + 1} lists them), such as ${basic.join(", ")}`;
}

/** The JSON body once more, as text that the caller would have to write. Swagger 2 gives these to every operation. */
function isRespelling({ mediaType, isString }: BodyBinding, { body }: HttpBinding): boolean {
  return isJson(body?.mediaType ?? "") && !isStructured(mediaType) && !isString;
}

function mediaLines(http: HttpBinding): string[] {
  const listed = (types: unknown[]): string => oneLine(types.map((type) => JSON.stringify(type)).join("|"), 600);
  return mediaChoices(http).map(({ key, types, usual }) => `  ${key} ${listed(types)}: by default, ${usual}`);
}

/** The arguments that pick a media type, where there is a choice. */
export function mediaChoices(http: HttpBinding): { key: string; types: (string | undefined)[]; usual: string }[] {
  const { body, otherBodies = [], accept, otherAccepts } = http;
  const useful = otherBodies.filter(
    (other) => essenceOf(other.mediaType) !== "text/plain" || !isRespelling(other, http),
  );
  const sent = body ? [body, ...useful].map(({ mediaType }) => mediaType) : [];
  const hasChoice = sent.length > 1 || sent[0]?.includes("*");
  return [
    hasChoice && { key: keyOfChoice("content_type", http), types: sent, usual: "the first that fits the body" },
    otherAccepts && { key: keyOfChoice("accept", http), types: [accept, ...otherAccepts], usual: "the first" },
  ].filter((choice) => typeof choice === "object");
}

export function exampleCall(api: string, operation: Operation, shapes: Shapes): string {
  const { id, writes } = operation;
  const input = inputOf(operation, (body) => writes || hasRequired(body, shapes));
  const json = JSON.stringify(exampleOf({ ...input, types: ["object"] }, shapes));
  return `api call ${api} ${id}${json === "{}" ? "" : ` '${json.replaceAll("'", "\\u0027")}'`}`;
}
