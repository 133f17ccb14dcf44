// The job that makes a catalogue of an OpenAPI description.
import type { Placement } from "@cuebus/registry";
import { MAX_OPERATIONS, type Operation } from "../catalog/catalog.ts";
import { isRecord } from "../catalog/shapes.ts";
import { type StoredCatalog, storedFormOf } from "../catalog/stored.ts";
import { claimId, MAX_SUMMARY, oneLine } from "../catalog/text.ts";
import { below, Description, type Part } from "./description.ts";
import type { LoadFile } from "./files.ts";
import { METHODS, OperationObject, type ParameterObject, PathItem, Root, type Servers } from "./objects.ts";
import { readOperation } from "./operation.ts";
import { readSecurity, type Security } from "./security.ts";
import { faultAt, parseSource, type Source } from "./source.ts";

/** Where the credentials will go, an OAuth token too, given what the description asks for. */
export type PlaceCredential = (security: Security) => Promise<Placement[]>;

export interface Imported {
  title: string;
  catalog: StoredCatalog;
  servers: string[];
  security: Security;
}

export async function importOpenApi(
  rootUrl: string,
  base: string | undefined,
  loadFile: LoadFile,
  place: PlaceCredential,
): Promise<Imported> {
  let sourceBytes = 0;
  async function load(wanted: URL): Promise<Source> {
    const { url, name, bytes } = await loadFile(wanted.href);
    sourceBytes += bytes.length;
    return parseSource(new URL(url), name, bytes);
  }
  const baseUrl = base === undefined ? undefined : new URL(base);
  const source = await load(new URL(rootUrl));
  checkVersion(source);
  const description = new Description(source, load);
  const root = description.parse({ source, path: [] }, Root);
  const security = await readSecurity(description, root);
  const placements = await place(security);
  const isCredential = (parameter: ParameterObject): boolean =>
    placements.some(
      ({ scheme, name }) => parameter.in === scheme && parameter.name.toLowerCase() === name?.toLowerCase(),
    );

  const operations: Operation[] = [];
  const ids = new Map<string, number>();
  for (const path of Object.keys(root.value.paths).filter((key) => !key.startsWith("x-"))) {
    if (!path.startsWith("/")) throw faultAt(source, ["paths", path], "a path must start with /");
    const item = await description.read(below(root, "paths", path), PathItem);
    for (const method of METHODS.filter((name) => name in item.value)) {
      const operation = await description.read(below(item, method), OperationObject);
      const id = claimId(operation.value.operationId || `${method}${path.replace(/[{}]/g, "")}`, ids);
      const server = serverOf([operation, item].find((owner) => owner.value.servers?.length) ?? root, baseUrl);
      const route = { id, method: method.toUpperCase(), server, path, item, operation, isCredential };
      operations.push(await readOperation(description, route));
      if (operations.length > MAX_OPERATIONS)
        throw faultAt(source, ["paths"], `there are over ${MAX_OPERATIONS} operations`);
    }
  }
  if (operations.length === 0) throw faultAt(source, ["paths"], "there is no operation");
  const servers = [...new Set(operations.flatMap(({ http }) => http?.server ?? []))];
  const shapes = await description.sharedShapes();
  return {
    title: oneLine(root.value.info.title, MAX_SUMMARY),
    catalog: storedFormOf({ format: 1, operations, shapes }, sourceBytes),
    servers,
    security,
  };
}

function checkVersion(source: Source): void {
  const { value } = source;
  if (!isRecord(value) || !("openapi" in value || "swagger" in value)) {
    throw faultAt(source, [], "it is not an OpenAPI description, since it has no field named openapi");
  }
  if (!("openapi" in value)) {
    throw faultAt(source, ["swagger"], "this is Swagger 2. Convert it to OpenAPI 3, for example with swagger2openapi");
  }
  const version = typeof value.openapi === "object" ? "" : String(value.openapi).trim();
  if (!/^3(\.[01](\..+)?)?$/.test(version)) {
    throw faultAt(
      source,
      ["openapi"],
      `the version must be 3.0 or 3.1, and it is ${oneLine(version, 20) || "no number"}`,
    );
  }
}

/** A base URL replaces the server. If it is a bare origin, it stands for the description's own, as a relative server's base. */
function serverOf({ source, path, value }: Part<{ servers?: Servers }>, baseUrl: URL | undefined): string {
  const fault = (text: string): Error => faultAt(source, [...path, "servers", 0, "url"], `${text}. Give a base URL`);
  const { url: template = "/", variables } = value.servers?.[0] ?? {};
  const text = template.replace(/{([^{}]*)}/g, (variable, name: string) => variables?.[name]?.default ?? variable);
  const isRelative = !/^({|\/\/|[\w+.-]+:)/.test(text);
  if (baseUrl && !(isRelative && baseUrl.pathname === "/")) return baseUrl.href.replace(/\/$/, "");
  if (text.includes("{")) throw fault(`a variable of the server ${oneLine(text, 200)} has no default`);
  const url = URL.parse(text, (baseUrl ?? source.url).href);
  if (!url || !/^https?:$/.test(url.protocol)) {
    if (value.servers?.length) throw fault(`the server ${oneLine(text, 200)} is not a whole HTTP URL`);
    throw faultAt(source, [], "it names no server. Give a base URL");
  }
  return (url.origin + url.pathname).replace(/\/$/, "");
}
