// The job that makes a catalogue of a Swagger or OpenAPI description.
import type { Placement, SkippedOperation } from "@cuebus/registry";
import { CuebusError } from "@cuebus/system";
import type { Operation } from "../catalog/catalog.ts";
import { type StoredCatalog, storedFormOf } from "../catalog/stored.ts";
import { MAX_SUMMARY, oneLine } from "../catalog/text.ts";
import { Description } from "./description.ts";
import type { LoadFile } from "./files.ts";
import { OperationObject, type ParameterObject, Root } from "./objects.ts";
import { type Route, readOperation } from "./operation.ts";
import { globOfPath, rivalsAmong } from "./paths.ts";
import { type Listed, listRoutes, orFault } from "./routes.ts";
import { readSecurity, type Security } from "./security.ts";
import { Servers } from "./servers.ts";
import { explainFaults, faultAt, isFault, parseSource, type Source } from "./source.ts";
import { type Version, versionOf } from "./version.ts";

const CAUSES_SHOWN = 5;

/** Where the credentials will go, an OAuth token too, given what the description asks for. */
export type PlaceCredential = (security: Security) => Promise<Placement[]>;

export interface Imported {
  title: string;
  catalog: StoredCatalog;
  servers: string[];
  security: Security;
}

export function importOpenApi(...args: Parameters<typeof readDescription>): Promise<Imported> {
  return readDescription(...args).catch((error) =>
    Promise.reject(isFault(error) ? refusal(explainFaults([error])) : error),
  );
}

async function readDescription(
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
  const description = new Description(source, load);
  const version = await versionOf(description, source);
  const root = description.parse(version.root, Root);
  const security = await readSecurity(description, root);
  const placements = await place(security);
  const isCredential = (parameter: ParameterObject): boolean =>
    placements.some(
      ({ scheme, name }) => parameter.in === scheme && parameter.name.toLowerCase() === name?.toLowerCase(),
    );
  const servers = new Servers({ baseUrl, asked: new URL(rootUrl), hasCredential: placements.length > 0 });

  const listed = await listRoutes(description, root);
  const read = await readOperations(description, version, listed, { servers, isCredential });
  const operations = read.filter((one): one is Operation => !isFault(one));
  const skipped = nameSkipped(listed, read);
  if (operations.length === 0)
    throw skipped.length > 0 ? noneSound(skipped) : faultAt(source, ["paths"], "there is no operation");
  const shapes = await description.sharedShapes();
  return {
    title: oneLine(root.value.info.title, MAX_SUMMARY),
    catalog: storedFormOf({ format: 1, operations, shapes, skipped }, sourceBytes),
    servers: [...new Set(operations.flatMap(({ http }) => http?.server ?? []))],
    security,
  };
}

/** For each route, its operation or its fault. */
async function readOperations(
  description: Description,
  version: Version,
  listed: Listed[],
  { servers, isCredential }: { servers: Servers } & Pick<Route, "isCredential">,
): Promise<(Operation | CuebusError)[]> {
  // The main server comes first, since the others are judged by it. A fault in it is no one operation's.
  const usesMain = ({ found }: Listed): boolean => !isFault(found) && !version.hasOwnServer(found);
  const main = listed.some(usesMain) ? servers.main(version.serverOf()) : "";
  const { isGoogles } = version;
  async function readOne({ found, ...route }: Listed): Promise<Operation> {
    if (isFault(found)) throw found;
    const server = version.hasOwnServer(found) ? servers.other(version.serverOf(found)) : main;
    const owners = await version.upgrade(found);
    const operation = description.parse(owners.at(-1) ?? found.operation, OperationObject);
    return readOperation(description, { ...route, server, owners, operation, isGoogles, isCredential });
  }
  const read: (Operation | CuebusError)[] = [];
  for (const route of listed) read.push(await orFault(readOne(route)));

  const routes = listed.map(({ id, method, path }, index) => {
    const operation = read[index];
    const bounds = isFault(operation) ? undefined : operation?.http?.bounds;
    return { id, method, bounds, glob: bounds?.own ?? globOfPath(path) };
  });
  for (const alike of Map.groupBy(routes, ({ method }) => method).values()) {
    const othersOf = rivalsAmong(alike.map(({ id, glob }) => ({ id, glob })));
    for (const { bounds } of alike) if (bounds) bounds.others = othersOf(bounds.own);
  }
  return read;
}

function nameSkipped(listed: Listed[], read: (Operation | CuebusError)[]): SkippedOperation[] {
  const causes = explainFaults(read.filter(isFault));
  return listed
    .filter((_, index) => isFault(read[index]))
    .map(({ id, method, path }, index) => ({
      id,
      route: oneLine(`${method} ${path}`, 200),
      cause: oneLine(causes[index], 1_000),
    }));
}

function noneSound(skipped: SkippedOperation[]): CuebusError {
  const causes = [...new Set(skipped.map(({ cause }) => cause))];
  const more = causes.length > CAUSES_SHOWN ? [`And ${causes.length - CAUSES_SHOWN} more.`] : [];
  return refusal([...causes.slice(0, CAUSES_SHOWN), ...more, "So no operation is left."]);
}

function refusal(lines: string[]): CuebusError {
  return new CuebusError("invalid", "INVALID_OPENAPI", lines.join("\n"));
}
