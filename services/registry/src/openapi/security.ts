// What a description says about credentials.
import type { Placement } from "@cuebus/registry";
import { CuebusError, isJsonObject } from "@cuebus/system";
import { type ZodType, z } from "zod";
import { valueAt } from "../catalog/shapes.ts";
import { below, type Description, type Part, type Place } from "./description.ts";
import { METHODS, type Root, Words } from "./objects.ts";

/** Placing credentials takes the square of these, and real descriptions have a handful. */
const MAX_SCHEMES = 32;
const MAX_NEEDS = 32;
const MAX_OPTIONS = 8;
const MAX_SCOPES = 200;
const MAX_NAME = 200;

const Fields = z.custom<Record<string, unknown>>(isJsonObject);
const Flow = z.object({ tokenUrl: Words, scopes: z.unknown().optional() }).catch({});
const SecurityScheme = z.object({
  type: Words,
  scheme: Words,
  in: Words,
  name: Words,
  flows: z.record(z.string(), Flow).catch({}),
  openIdConnectUrl: Words,
  oauth2MetadataUrl: Words,
});

export interface DescribedOAuth {
  /** As they are written, so they may be relative to the server. */
  tokenUrl?: string;
  metadataUrl?: string;
  /** Those to ask for with client credentials. */
  scopes: string[];
  isForClients: boolean;
}

export interface DescribedScheme {
  id: string;
  placement: Placement;
  oauth?: DescribedOAuth;
}

export interface Security {
  schemes: DescribedScheme[];
  /** So many operations take any one of these options, each a set of places in `schemes`. The root's are first. */
  needs: { options: number[][]; operationCount: number }[];
  /** The description's own first server, as it is written. */
  server?: string;
}

/** A part that cannot be read asks for nothing here. Reading the operations reports it. */
export async function readSecurity(description: Description, root: Part<Root>): Promise<Security> {
  const read = <Value>(place: Place, schema: ZodType<Value>): Promise<Part<Value> | undefined> =>
    description.read(place, schema).catch((error) => {
      if (error instanceof CuebusError) return undefined;
      throw error;
    });

  const usual = optionsIn(root.value.security) ?? [];
  const counts = new Map([[usual, 0]]);
  for (const path of Object.keys(root.value.paths).filter((key) => key.startsWith("/"))) {
    const item = await read(below(root, "paths", path), Fields);
    if (!item) continue;
    for (const method of METHODS.filter((name) => name in item.value)) {
      const options = optionsIn((await read(below(item, method), Fields))?.value.security) ?? usual;
      counts.set(options, (counts.get(options) ?? 0) + 1);
    }
  }

  const written: Written = [];
  for (const id of Object.keys(root.value.components?.securitySchemes ?? {}).slice(0, MAX_SCHEMES)) {
    written.push([id, (await read(below(root, "components", "securitySchemes", id), SecurityScheme))?.value]);
  }
  const server = Words.safeParse(valueAt(root.source.value, ["servers", 0, "url"])).data ?? undefined;
  return { ...settle(written, counts), server };
}

/** Of a service with one operation. Its schemes, by their ids, and its requirements are in OpenAPI's form. */
export function securityOf(schemes: [string, unknown][], requirements: unknown): Security {
  const written: Written = schemes.slice(0, MAX_SCHEMES).map(([id, one]) => [id, SecurityScheme.safeParse(one).data]);
  return settle(written, new Map([[optionsIn(requirements) ?? [], 1]]));
}

type Written = [id: string, scheme: z.infer<typeof SecurityScheme> | undefined][];

/** `counts`: how many operations have each list of options. */
function settle(written: Written, counts: Map<Record<string, unknown>[], number>): Security {
  const schemes: DescribedScheme[] = [];
  const required = [...counts.keys()].flat();
  for (const [id, scheme] of written) {
    const asked = required.filter((option) => Object.hasOwn(option, id)).map((option) => option[id]);
    if (scheme && scheme.type !== "mutualTLS") {
      schemes.push({ id: id.slice(0, MAX_NAME), placement: placementOf(scheme), oauth: oauthOf(scheme, asked) });
    }
  }

  const needs = new Map<string, Security["needs"][number]>();
  for (const [given, operationCount] of counts) {
    const options = given.map((option) => Object.keys(option).map((id) => schemes.findIndex((one) => one.id === id)));
    const known = options.map((option) => option.filter((at) => at >= 0));
    const key = JSON.stringify(known);
    needs.set(key, { options: known, operationCount: operationCount + (needs.get(key)?.operationCount ?? 0) });
  }
  return { schemes, needs: [...needs.values()].slice(0, MAX_NEEDS) };
}

function optionsIn(security: unknown): Record<string, unknown>[] | undefined {
  return Array.isArray(security) ? security.slice(0, MAX_OPTIONS).filter(isJsonObject) : undefined;
}

function placementOf({ type, scheme, in: place, name }: z.infer<typeof SecurityScheme>): Placement {
  if (type === "apiKey" && (place === "header" || place === "query" || place === "cookie")) {
    return { scheme: place, name: name?.slice(0, MAX_NAME) };
  }
  return { scheme: scheme?.toLowerCase() === "basic" ? "basic" : "bearer" };
}

/** `asked`: the lists of scopes in the requirements that name the scheme. */
function oauthOf(scheme: z.infer<typeof SecurityScheme>, asked: unknown[]): DescribedOAuth | undefined {
  if (scheme.type !== "oauth2" && scheme.type !== "openIdConnect") return undefined;
  const { clientCredentials: own, ...others } = scheme.flows;
  const defined = isJsonObject(own?.scopes) ? Object.keys(own.scopes) : [];
  const needed = asked.flat().filter((scope) => typeof scope === "string");
  // A person's scopes would be refused to a client. With none named, the server grants its default.
  const allowed = own || scheme.type === "openIdConnect" ? needed : [];
  const fitting = defined.length > 0 ? allowed.filter((scope) => Object.hasOwn(own?.scopes ?? {}, scope)) : allowed;
  const scopes = fitting.length === 0 && (asked.length === 0 || defined.length === 1) ? defined : fitting;
  return {
    tokenUrl: own?.tokenUrl ?? Object.values(others).find(({ tokenUrl }) => tokenUrl)?.tokenUrl ?? undefined,
    metadataUrl: scheme.oauth2MetadataUrl ?? scheme.openIdConnectUrl ?? undefined,
    scopes: [...new Set(scopes)].filter((scope) => scope.length <= MAX_NAME).slice(0, MAX_SCOPES),
    isForClients: own !== undefined,
  };
}
