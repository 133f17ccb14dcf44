import type { BodyBinding, HttpBinding, Operation, Shape } from "../catalog/catalog.ts";
import { firstSentence, MAX_DESCRIPTION, MAX_SUMMARY, oneLine } from "../catalog/text.ts";
import { below, type Description, type Part, type Place } from "./description.ts";
import { inOrderOfPreference, isJsonPatch, isStructured } from "./media.ts";
import { MediaType, Named, type OperationObject, RequestBody, SchemaObject } from "./objects.ts";
import { type Argument, type ParameterSources, readParameters } from "./parameters.ts";
import { globOfPath, VARIABLE, variableOf } from "./paths.ts";
import { readReplies, shapeOfMedia } from "./responses.ts";
import { faultAt, isFault } from "./source.ts";

const SAFE_METHODS = ["GET", "HEAD", "OPTIONS", "QUERY"];
const MAX_MEDIA_TYPES = 50;

/** For descriptions that give every kind of patch the same schema. */
const JSON_PATCH: Shape = {
  types: ["array"],
  items: {
    required: ["op", "path"],
    fields: [
      ["op", { choices: ["add", "remove", "replace", "move", "copy", "test"] }],
      ["path", { types: ["string"], example: "/NAME" }],
      ["value", {}],
      ["from", { types: ["string"] }],
    ],
  },
};

export interface Route extends Omit<ParameterSources, "hasBody"> {
  id: string;
  method: string;
  server: string;
  operation: Part<OperationObject>;
}

/** If it has `bounds`, their `others` are still to be found. */
export async function readOperation(
  description: Description,
  route: Route,
): Promise<Operation & { http: HttpBinding }> {
  const { id, method, server, path, operation } = route;
  const { summary, description: words, tags, deprecated, requestBody } = operation.value;
  const [body, ...otherBodies] = requestBody ? await readBodies(description, below(operation, "requestBody")) : [];
  const parameters = await readParameters(description, { ...route, hasBody: body !== undefined });
  const { mediaTypes, output } = await readReplies(description, operation);
  const [accept, ...otherAccepts] = mediaTypes.filter((type) => type !== "*/*").slice(0, MAX_MEDIA_TYPES);
  const all = [...parameters, ...(body ? [body] : [])];
  const globs = new Map(parameters.flatMap(({ binding, glob }) => (glob ? [[binding.name, glob]] : [])));
  const byShape = Map.groupBy(otherBodies, ({ shape }) => JSON.stringify(shape));
  if (otherBodies.length > 0) byShape.delete(JSON.stringify(body?.shape));
  const otherInputs = [...byShape.values()].map((alike) => ({
    mediaTypes: alike.map(({ binding }) => binding.mediaType),
    body: alike[0]?.shape ?? {},
  }));
  return {
    id,
    summary: oneLine(summary, MAX_SUMMARY) || firstSentence(words),
    description: oneLine(words, MAX_DESCRIPTION),
    tags: (tags ?? []).map((tag) => oneLine(tag, 60)),
    writes: !SAFE_METHODS.includes(method),
    deprecated: deprecated === true,
    input: {
      fields: all.map(({ key, shape }) => [key, shape]),
      required: all.filter(({ isRequired }) => isRequired).map(({ key }) => key),
    },
    otherInputs: unlessEmpty(otherInputs),
    output,
    http: {
      method,
      server,
      path: path.replace(VARIABLE, (_, text: string) => `{${variableOf(text).name}}`),
      parameters: parameters.map(({ binding }) => binding),
      bounds: globs.size > 0 ? { own: globOfPath(path, globs), others: [] } : undefined,
      body: body?.binding,
      otherBodies: unlessEmpty(otherBodies.map(({ binding }) => binding)),
      accept,
      otherAccepts: unlessEmpty(otherAccepts),
    },
  };
}

type ReadBody = Argument & { binding: BodyBinding };

/** One for each media type that is sound, the usual one first. */
async function readBodies(description: Description, place: Place): Promise<ReadBody[]> {
  const body = await description.read(place, RequestBody);
  const content = await description.read(below(body, "content"), Named);
  const described = inOrderOfPreference(Object.keys(content.value)).slice(0, MAX_MEDIA_TYPES);
  const [bodies, faults]: [ReadBody[], Error[]] = [[], []];
  for (const mediaType of described.length > 0 ? described : ["application/json"]) {
    try {
      const { shape, binding } = await readMedia(description, below(content, mediaType), mediaType);
      const words = oneLine(body.value.description, 400) || shape.description;
      const asText = `${described.length > 1 ? "" : `${oneLine(mediaType, 60)}, `}as a string or a file. ${words ?? ""}`;
      const text = { types: ["string"], format: shape.format, description: asText };
      const shown = isStructured(mediaType) ? { ...shape, description: words } : text;
      bodies.push({ key: "body", shape: shown, isRequired: body.value.required === true, binding });
    } catch (error) {
      if (!isFault(error)) throw error;
      faults.push(error);
    }
  }
  if (bodies.length === 0) throw faults[0];
  return bodies;
}

async function readMedia(
  description: Description,
  place: Place,
  mediaType: string,
): Promise<Pick<ReadBody, "shape" | "binding">> {
  if (/[^ -~]/.test(mediaType)) throw faultAt(place.source, place.path, "this is not a media type");
  const media = await description.read(place, MediaType);
  const { type, format } = (await description.read(below(media, "schema"), SchemaObject)).value ?? {};
  const { encoding, prefixEncoding, itemEncoding } = media.value ?? {};
  const byPosition = {
    ...Object.fromEntries(prefixEncoding?.entries() ?? []),
    ...(itemEncoding && { "*": itemEncoding }),
  };
  return {
    shape:
      isJsonPatch(mediaType) && type !== "array"
        ? JSON_PATCH
        : { ...shapeOfMedia(description, media), ...(format && { format: oneLine(format, 30) }) },
    binding: { mediaType, encoding: encoding ?? byPosition, isString: type === "string" || undefined },
  };
}

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
