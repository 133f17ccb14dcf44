// What differs between Swagger 2 and OpenAPI 3.
import { isJsonObject } from "@cuebus/system";
import { valueAt } from "../catalog/shapes.ts";
import { oneLine } from "../catalog/text.ts";
import { below, type Description, type Part, type Place } from "./description.ts";
import { Server } from "./objects.ts";
import { faultAt, type Source } from "./source.ts";

const NUMBERS = { openapi: /^3(\.[012](\..+)?)?$/, swagger: /^2(\.0(\.0)?)?$/ };

type Found = { item: Place; operation: Place };

export interface Version {
  /** As OpenAPI 3 has it. */
  root: Place;
  isGoogles: boolean;
  hasOwnServer(found: Found): boolean;
  /** Of an operation, or else of the description. Its value is undefined if none is named. */
  serverOf(found?: Found): Part<Server | undefined>;
  /** What holds an operation's parameters in OpenAPI 3, with the operation last. */
  upgrade(found: Found): Promise<Place[]>;
}

export async function versionOf(description: Description, source: Source): Promise<Version> {
  const { value } = source;
  if (!isJsonObject(value) || !("openapi" in value || "swagger" in value)) {
    throw faultAt(source, [], "it is not an OpenAPI description, since it has no field named openapi or swagger");
  }
  const field = "openapi" in value ? "openapi" : "swagger";
  const number = typeof value[field] === "object" ? "" : String(value[field]).trim();
  if (!NUMBERS[field].test(number)) {
    const shown = oneLine(number, 20) || "no number";
    throw faultAt(source, [field], `the version must be Swagger 2.0 or OpenAPI 3.0 to 3.2, and it is ${shown}`);
  }
  const root = { source, path: [] };
  const address = value.host ?? valueAt(value, ["servers", 0, "url"]);
  const isGoogles = typeof address === "string" && /\.googleapis\.com(\/|$)/.test(address);
  if (field === "swagger") {
    const { swaggerServer, upgradeOperation, upgradeRoot } = await import("./swagger.ts");
    return {
      root: await upgradeRoot(description, root),
      isGoogles,
      hasOwnServer: ({ operation }) => has(operation, "schemes"),
      serverOf: (found) => swaggerServer(description, root, found?.operation ?? root),
      upgrade: async ({ item, operation }) => [await upgradeOperation(description, root, item, operation)],
    };
  }
  return {
    root,
    isGoogles,
    hasOwnServer: ({ item, operation }) => has(operation, "servers") || has(item, "servers"),
    serverOf(found) {
      const owner = (found ? [found.operation, found.item] : [root]).find((one) => has(one, "servers"));
      if (!owner) return { ...root, value: undefined };
      const { value: server, ...place } = description.parse(below(owner, "servers", 0), Server);
      return { ...below(place, "url"), value: server };
    },
    upgrade: async ({ item, operation }) => [item, operation],
  };
}

function has({ source, path }: Place, list: string): boolean {
  return valueAt(source.value, [...path, list, 0]) !== undefined;
}
