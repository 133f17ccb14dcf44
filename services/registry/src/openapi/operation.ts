import type { HttpBinding, Operation, Parameter, Shape } from "../catalog/catalog.ts";
import { isScalar } from "../catalog/shapes.ts";
import { firstSentence, MAX_DESCRIPTION, MAX_SUMMARY, oneLine } from "../catalog/text.ts";
import { isOwnHeader } from "../headers.ts";
import { below, type Description, type Part, type Place } from "./description.ts";
import { isForm, isJson, isMultipart, preferredType } from "./media.ts";
import {
  MediaType,
  type OperationObject,
  ParameterObject,
  type PathItem,
  RequestBody,
  ResponseObject,
} from "./objects.ts";

/** The specification says to ignore parameters of these names. */
const IGNORED_HEADERS = new Set(["accept", "content-type", "authorization"]);

export interface Route {
  id: string;
  method: string;
  server: string;
  path: string;
  item: Part<PathItem>;
  operation: Part<OperationObject>;
  /** Whether the registry fills a parameter itself, with the credential. */
  isCredential(parameter: ParameterObject): boolean;
}

interface Argument {
  key: string;
  shape: Shape;
  isRequired: boolean;
}

export async function readOperation(description: Description, route: Route): Promise<Operation> {
  const { id, method, server, path, operation } = route;
  const { summary, description: words, tags, deprecated } = operation.value;
  const body = await readBody(description, operation);
  const parameters = await readParameters(description, route);
  const { accept, output } = await readResponses(description, operation);
  const all = [...parameters, ...(body ? [body] : [])];
  return {
    id,
    summary: oneLine(summary, MAX_SUMMARY) || firstSentence(words),
    description: oneLine(words, MAX_DESCRIPTION),
    tags: (tags ?? []).map((tag) => oneLine(tag, 60)),
    writes: !["GET", "HEAD", "OPTIONS"].includes(method),
    deprecated: deprecated === true,
    input: {
      fields: all.map(({ key, shape }) => [key, shape]),
      required: all.filter(({ isRequired }) => isRequired).map(({ key }) => key),
    },
    output,
    http: { method, server, path, parameters: parameters.map(({ binding }) => binding), body: body?.binding, accept },
  };
}

async function readParameters(description: Description, route: Route): Promise<(Argument & { binding: Parameter })[]> {
  const byPlace = new Map<string, Part<ParameterObject>>();
  const inPath = [...route.path.matchAll(/{([^{}]+)}/g)].map(([, name = ""]) => name);
  // A path is often written with a name that is declared nowhere.
  for (const name of inPath) {
    byPlace.set(`path.${name}`, { ...below(route.operation, "parameters", "none"), value: { name, in: "path" } });
  }
  for (const owner of [route.item, route.operation]) {
    for (const index of owner.value.parameters?.keys() ?? []) {
      const part = await description.read(below(owner, "parameters", index), ParameterObject);
      const { name, in: where } = part.value;
      const isHidden = where === "header" && (IGNORED_HEADERS.has(name.toLowerCase()) || isOwnHeader(name));
      if (isHidden || route.isCredential(part.value) || (where === "path" && !inPath.includes(name))) continue;
      byPlace.set(`${where}.${name}`, part);
    }
  }
  const taken = new Set(route.operation.value.requestBody ? ["body"] : []);
  return [...byPlace].map(([qualified, part]) => {
    const { name, in: where, style, explode, allowReserved, content, required, example } = part.value;
    const key = taken.has(name) ? qualified : name;
    taken.add(key);
    const [contentType] = Object.keys(content ?? {});
    const schema = contentType === undefined ? below(part, "schema") : below(part, "content", contentType, "schema");
    const shape = describedShape(description, schema, part.value.description);
    return {
      key,
      shape: { ...shape, example: [example].find(isScalar) ?? shape.example },
      isRequired: where === "path" || required === true,
      binding: { key, name, in: where, style, explode, allowReserved, contentType },
    };
  });
}

async function readBody(
  description: Description,
  operation: Part<OperationObject>,
): Promise<(Argument & { binding: HttpBinding["body"] }) | undefined> {
  if (!operation.value.requestBody) return undefined;
  const body = await description.read(below(operation, "requestBody"), RequestBody);
  const mediaType = preferredType(Object.keys(body.value.content)) ?? "application/json";
  const media = description.parse(below(body, "content", mediaType), MediaType);
  const shape = describedShape(description, below(media, "schema"), body.value.description);
  const isStructured = isJson(mediaType) || isForm(mediaType) || isMultipart(mediaType) || mediaType === "*/*";
  const asText = `${oneLine(mediaType, 60)}, as a string or a file. ${shape.description ?? ""}`;
  return {
    key: "body",
    shape: isStructured ? shape : { types: ["string"], format: shape.format, description: asText },
    isRequired: body.value.required === true,
    binding: { mediaType, encoding: media.value?.encoding ?? {} },
  };
}

async function readResponses(
  description: Description,
  operation: Part<OperationObject>,
): Promise<{ accept?: string; output?: Shape }> {
  const statuses = Object.keys(operation.value.responses ?? {}).filter((status) => !status.startsWith("x-"));
  let found: { accept: string; output: Shape } | undefined;
  for (const status of statuses) {
    const response = await description.read(below(operation, "responses", status), ResponseObject);
    const accept = preferredType(Object.keys(response.value?.content ?? {}));
    const isSuccess = status.startsWith("2") || statuses.length === 1;
    if (found || accept === undefined || !isSuccess) continue;
    found = { accept, output: description.shapeAt(below(response, "content", accept, "schema")) };
  }
  return found ?? {};
}

function describedShape(description: Description, schema: Place, words: string | null | undefined): Shape {
  const shape = description.shapeAt(schema);
  return { ...shape, description: oneLine(words, 400) || shape.description };
}
