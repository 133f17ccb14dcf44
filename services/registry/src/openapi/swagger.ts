// Swagger 2 as OpenAPI 3. The converter follows no reference and stops at the first fault, so it is given one operation
// at a time, with its references followed and checked. Schemas stay where they are, and so keep their lines.

import { isJsonObject, messageOf } from "@cuebus/system";
import { upgradeFromTwoToThree } from "@scalar/openapi-upgrader/2.0-to-3.0";
import { z } from "zod";
import { scalarsOf, valueAt } from "../catalog/shapes.ts";
import { oneLine } from "../catalog/text.ts";
import { below, type Description, type Part, type Place, referenceTo } from "./description.ts";
import { FORM, isForm, isMultipart, MULTIPART } from "./media.ts";
import { Flag, List, Name, Named, type Server, Words } from "./objects.ts";
import { successes } from "./responses.ts";
import { faultAt, ignoreFault } from "./source.ts";

const DELIMITERS = { csv: ",", ssv: " ", tsv: "\t", pipes: "|", multi: undefined };

const Texts = z.union([z.array(z.string()), z.string().transform((text) => [text])]);
const Shared = z.object({
  consumes: Texts.nullish(),
  produces: Texts.nullish().catch(undefined),
});
const Address = z.object({ host: Words, basePath: Words, schemes: Texts.nullish().catch(undefined) });
const Parameter = z.looseObject({
  name: Name,
  in: z.enum(["path", "query", "header", "formData", "body"]),
  required: Flag,
  collectionFormat: z.enum(["csv", "ssv", "tsv", "pipes", "multi"]).nullish(),
});
type Parameter = z.infer<typeof Parameter>;

/** The root, with its server and security schemes where OpenAPI 3 has them. */
export async function upgradeRoot(description: Description, root: Place): Promise<Place> {
  const defined = await description.read(below(root, "securityDefinitions"), Named).catch(ignoreFault);
  const schemes: [string, unknown][] = [];
  for (const name of Object.keys(defined?.value ?? {})) {
    const scheme = defined && (await description.read(below(defined, name), Named).catch(ignoreFault));
    if (scheme) schemes.push([name, scheme.value]);
  }
  const { components } = convert(root, { securityDefinitions: Object.fromEntries(schemes) });
  const servers = [swaggerServer(description, root, root).value];
  return holding(root, { ...description.parse(root, Named).value, servers, components });
}

/** The converter takes the first scheme, or else HTTP. A credential must not go in the clear where it need not. */
export function swaggerServer(description: Description, root: Place, owner: Place): Part<Server | undefined> {
  const { host, basePath } = description.parse(root, Address).value;
  const path = (basePath ?? "").replace(/^\/?/, "/");
  if (!host) return basePath ? { ...below(root, "basePath"), value: { url: path } } : { ...root, value: undefined };
  const offered = description.parse(owner, Address).value.schemes ?? [root.source.url.protocol.slice(0, -1)];
  const scheme = offered.includes("http") && !offered.includes("https") ? "http" : "https";
  const origin = (host.includes("://") ? host : `${scheme}://${host}`).replace(/\/$/, "");
  return { ...below(root, "host"), value: { url: origin + path } };
}

/** The operation, with the parameters of its path among its own. */
export async function upgradeOperation(
  description: Description,
  root: Place,
  item: Place,
  operation: Place,
): Promise<Place> {
  const [own, shared] = [operation, root].map((owner) => description.parse(owner, Shared).value);
  const parameters = await readParameters(description, [item, operation]);
  const fields = parameters.filter((parameter) => parameter.in === "formData");
  const produces = own?.produces ?? shared?.produces ?? [];
  const responses = (await successes(description, operation)).map((response, index) => {
    const hasSchema = isJsonObject(response.value.schema);
    return [200 + index, hasSchema ? { schema: referenceTo(below(response, "schema")) } : {}];
  });
  const given = {
    consumes: requestTypes(own?.consumes ?? shared?.consumes ?? [], fields),
    produces: produces.length > 0 ? produces : ["*/*"],
    parameters,
    responses: Object.fromEntries(responses),
  };
  const document = convert(operation, { paths: { "/": { post: given } } });
  const converted = Named.parse(valueAt(document, ["paths", "/", "post"]));
  if (fields.length > 0) completeForm(converted.requestBody, fields);
  return holding(operation, { ...description.parse(operation, Named).value, parameters: [], ...converted });
}

async function readParameters(description: Description, owners: Place[]): Promise<Parameter[]> {
  const byPlace = new Map<string, Parameter>();
  for (const owner of owners) {
    const list = await description.read(below(owner, "parameters"), List);
    for (const index of list.value?.keys() ?? []) {
      const part = await description.read(below(list, index), Parameter);
      const { name, in: where, type, schema, items, collectionFormat } = part.value;
      // The converter knows neither tabs, nor the default in a form, nor any but commas outside a query.
      const isJoined =
        type === "array" && !(isJsonObject(items) && (items.type === "file" || items.format === "binary"));
      byPlace.set(where === "body" ? where : `${where}.${name}`, {
        ...part.value,
        // The converter's copies would lose exact numbers.
        default: scalarsOf([part.value.default])[0],
        enum: Array.isArray(part.value.enum) ? scalarsOf(part.value.enum) : undefined,
        ...(schema !== undefined && { schema: referenceTo(below(part, "schema")) }),
        ...(items !== undefined && { items: referenceTo(below(part, "items")) }),
        delimiter: isJoined && !hasStyle(part.value) ? DELIMITERS[collectionFormat ?? "csv"] : undefined,
      });
    }
  }
  return [...byPlace.values()];
}

function hasStyle({ in: where, collectionFormat }: Parameter): boolean {
  return where === "query" ? collectionFormat !== "tsv" : where !== "formData" && (collectionFormat ?? "csv") === "csv";
}

/** What a whole description consumes is often wrong for its few forms. */
function requestTypes(consumes: string[], fields: Parameter[]): string[] {
  if (fields.length === 0) return consumes.length > 0 ? consumes : ["application/json"];
  if (fields.some(({ type }) => type === "file")) return [MULTIPART];
  return consumes.some(isMultipart) ? [MULTIPART, ...(consumes.some(isForm) ? [FORM] : [])] : [FORM];
}

function completeForm(body: unknown, fields: Parameter[]): void {
  if (!isJsonObject(body) || !isJsonObject(body.content)) return;
  body.required = fields.some(({ required }) => required);
  const encoding = Object.fromEntries(
    fields.flatMap(({ name, delimiter }) => (delimiter ? [[name, { delimiter }]] : [])),
  );
  for (const media of Object.values(body.content).filter(isJsonObject)) media.encoding = encoding;
}

function convert({ source, path }: Place, document: Record<string, unknown>): Record<string, unknown> {
  try {
    return upgradeFromTwoToThree({ swagger: "2.0", ...document });
  } catch (error) {
    throw faultAt(source, path, `it cannot be converted to OpenAPI 3: ${oneLine(messageOf(error), 200)}`);
  }
}

/** The same place, in a file that holds `value` there. */
function holding({ source, path }: Place, value: unknown): Place {
  return { source: { ...source, value: path.reduceRight((inner, step) => ({ [step]: inner }), value) }, path };
}
