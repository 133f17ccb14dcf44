// The operations that a description lists, each with what keeps it from being read, if anything does.
import type { CuebusError } from "@cuebus/system";
import { MAX_OPERATIONS } from "../catalog/catalog.ts";
import { valueAt } from "../catalog/shapes.ts";
import { claimId } from "../catalog/text.ts";
import { below, type Description, type Part, type Place } from "./description.ts";
import { METHODS, Named, OperationObject, PathItem } from "./objects.ts";
import { faultAt, ignoreFault, isFault } from "./source.ts";

const NEVER_SENT = new Map([
  ["TRACE", "TRACE would echo the credential"],
  ["CONNECT", "CONNECT would open a tunnel"],
]);

/** `method` is empty for a path whose operations cannot be listed. */
export interface Listed {
  id: string;
  method: string;
  path: string;
  found: { item: Place; operation: Part<OperationObject> } | CuebusError;
}

/** The value, or else the fault that was in its way. */
export function orFault<Value>(reading: Promise<Value>): Promise<Value | CuebusError> {
  return reading.catch((error) => (isFault(error) ? error : Promise.reject(error)));
}

export async function listRoutes(description: Description, root: Place): Promise<Listed[]> {
  const paths = await description.read(below(root, "paths"), Named);
  // Azure's, for those that differ only in their query.
  const more = await description.read(below(root, "x-ms-paths"), Named).catch(ignoreFault);
  const places = [paths, ...(more ? [more] : [])].flatMap((owner) =>
    Object.keys(owner.value).flatMap((path) => (path.startsWith("x-") ? [] : [{ path, at: below(owner, path) }])),
  );
  const listed: Listed[] = [];
  // One that is skipped takes its name too, so that mending it renames no other.
  const ids = new Map<string, number>();
  function add(method: string, path: string, name: unknown, found: Listed["found"]): void {
    if (listed.length >= MAX_OPERATIONS)
      throw faultAt(paths.source, paths.path, `there are over ${MAX_OPERATIONS} operations`);
    const id = claimId((typeof name === "string" && name) || method.toLowerCase() + path.replace(/[{}]/g, ""), ids);
    listed.push({ id, method, path, found });
  }

  for (const { path, at } of places) {
    const item = await orFault(description.read(at, PathItem));
    if (isFault(item)) add("", path, undefined, item);
    else {
      for (const [method, place] of operationsOf(item)) {
        const operation = await orFault(description.read(place, OperationObject));
        if (isFault(operation))
          add(method, path, valueAt(place.source.value, [...place.path, "operationId"]), operation);
        else add(method, path, operation.value.operationId, routeFault(method, place, at) ?? { item, operation });
      }
    }
  }
  return listed;
}

function operationsOf(item: Part<PathItem>): [method: string, place: Place][] {
  const given = item.value ?? {};
  const fixed = METHODS.flatMap((method) => Object.keys(given).filter((name) => name.toLowerCase() === method));
  const further = Object.keys(item.value?.additionalOperations ?? {});
  return [
    ...fixed.map((name): [string, Place] => [name.toUpperCase(), below(item, name)]),
    ...further.map((name): [string, Place] => [name, below(item, "additionalOperations", name)]),
  ];
}

function routeFault(method: string, operation: Place, path: Place): CuebusError | undefined {
  if (!String(path.path.at(-1)).startsWith("/")) return faultAt(path.source, path.path, "a path must start with /");
  const fault = /^[\w.-]{1,40}$/.test(method) ? NEVER_SENT.get(method.toUpperCase()) : "this is not a method of HTTP";
  return fault === undefined ? undefined : faultAt(operation.source, operation.path, fault);
}
