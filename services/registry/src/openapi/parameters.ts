import type { Parameter, Shape } from "../catalog/catalog.ts";
import { exampleIn } from "../catalog/shapes.ts";
import { oneLine } from "../catalog/text.ts";
import { isOwnHeader } from "../headers.ts";
import { below, type Description, type Part, type Place } from "./description.ts";
import { List, MediaType, ParameterObject, SchemaObject } from "./objects.ts";
import { globOfPattern, holdsSlashes, VARIABLE, variableOf } from "./paths.ts";

/** The specification says to ignore parameters of these names. */
const IGNORED_HEADERS = new Set(["accept", "content-type", "authorization"]);

export interface ParameterSources {
  /** As it is written. */
  path: string;
  /** The path's item and the operation, whose parameters replace those of the item. */
  owners: Place[];
  hasBody: boolean;
  /** Google's descriptions do not say that what follows the version is a resource's whole name. */
  isGoogles: boolean;
  /** Whether the registry fills a parameter itself, with the credential. */
  isCredential(parameter: ParameterObject): boolean;
}

export interface Argument {
  key: string;
  shape: Shape;
  isRequired: boolean;
}

export interface ReadParameter extends Argument {
  binding: Parameter;
  /** What it may hold, if it is in the path and that includes slashes. */
  glob: string | undefined;
}

export async function readParameters(description: Description, sources: ParameterSources): Promise<ReadParameter[]> {
  const { path, owners, hasBody, isGoogles, isCredential } = sources;
  const variables = [...path.matchAll(VARIABLE)].map(([, text = ""]) => variableOf(text));
  const inPath = new Map(variables.map(({ name, glob }) => [name, glob]));
  const resource = isGoogles ? /\/v\d\w*\/{(\w+)}([/:]|$)/.exec(path)?.[1] : undefined;
  const byPlace = new Map<string, Part<ParameterObject>>();
  for (const owner of owners) {
    const list = await description.read(below(owner, "parameters"), List);
    // A path is often written with a name that is declared nowhere.
    for (const name of byPlace.size === 0 ? inPath.keys() : []) {
      byPlace.set(`path.${name}`, { ...below(list, "none"), value: ParameterObject.parse({ name, in: "path" }) });
    }
    for (const index of list.value?.keys() ?? []) {
      const part = await description.read(below(list, index), ParameterObject);
      const { in: where } = part.value;
      const name = where === "path" ? variableOf(part.value.name).name : part.value.name;
      const isHidden = where === "header" && (IGNORED_HEADERS.has(name.toLowerCase()) || isOwnHeader(name));
      if (isHidden || isCredential(part.value) || (where === "path" && !inPath.has(name))) continue;
      byPlace.set(`${where}.${name}`, { ...part, value: { ...part.value, name } });
    }
  }
  const taken = new Set(hasBody ? ["body"] : []);
  const parameters: ReadParameter[] = [];
  for (const [qualified, part] of byPlace) {
    const { name } = part.value;
    const key = taken.has(name) ? qualified : name;
    taken.add(key);
    parameters.push(
      await readParameter(description, part, key, { own: inPath.get(name), isResource: name === resource }),
    );
  }
  return parameters;
}

async function readParameter(
  description: Description,
  part: Part<ParameterObject>,
  key: string,
  variable: { own: string | undefined; isResource: boolean },
): Promise<ReadParameter> {
  const { name, in: where, style, explode, allowReserved, delimiter, content, required, example } = part.value;
  const [contentType] = Object.keys(content ?? {});
  const media =
    contentType === undefined ? undefined : await description.read(below(part, "content", contentType), MediaType);
  const schema = below(media ?? part, "schema");
  const pattern = (await description.read(schema, SchemaObject)).value?.pattern ?? "";

  const isMarked = allowReserved || part.value["x-multi-segment"] || part.value["x-ms-skip-url-encoding"];
  const form = variable.own === "**" ? undefined : variable.own;
  const allowed = form ?? globOfPattern(pattern) ?? variable.own ?? (isMarked || variable.isResource ? "**" : "*");
  const glob = where === "path" && holdsSlashes(allowed) ? allowed : undefined;
  const note = glob && (glob === "**" ? "(may hold slashes)" : `(as ${oneLine(glob, 100)})`);

  const shape = description.shapeAt(schema);
  const words = [note, oneLine(part.value.description, 400) || shape.description].filter(Boolean).join(" ");
  return {
    key,
    shape: { ...shape, description: words || undefined, ...exampleIn(example) },
    isRequired: where === "path" || required === true,
    glob,
    binding: {
      ...{ key, name, explode, allowReserved, delimiter, contentType },
      in: where === "querystring" ? "query" : where,
      style: style === "cookie" ? "form" : style,
      isRaw: glob !== undefined || (where === "cookie" && style === "cookie") || undefined,
      wholeQuery: where === "querystring" ? (media?.value?.encoding ?? {}) : undefined,
    },
  };
}
