// What a tenant has registered, as it is stored and as the gateway asks for it.
import { BlobRef, type Bus, LATEST, type Table, type TableRows } from "@cuebus/actors";
import { z } from "zod";

/** No dot, since `API.OPERATION` is split at the first one. */
export const ApiName = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]{0,63}$/, "An API's name is up to 64 letters, digits, - and _, and starts with no - or _");

/** `auto`, for a host: basic for git, which takes nothing else, and bearer for the rest. */
export const Scheme = z.enum(["bearer", "basic", "header", "query", "cookie", "env", "auto"]);
export type Scheme = z.infer<typeof Scheme>;

/** `name` is that of the header, query parameter, cookie or variable; for `basic`, the user's. */
const Placement = z.object({ scheme: Scheme, name: z.string().optional() });
export type Placement = z.infer<typeof Placement>;

const Target = z.discriminatedUnion("kind", [
  /** `servers`: each base URL that an operation goes to. */
  z.object({ kind: z.literal("openapi"), servers: z.array(z.string()) }),
  z.object({ kind: z.literal("mcp_http"), url: z.string() }),
  z.object({ kind: z.literal("mcp_stdio"), command: z.string(), directory: z.string().optional() }),
  z.object({ kind: z.literal("host"), origin: z.string() }),
]);
export type Target = z.infer<typeof Target>;

/** An operation that cannot be called, because of a fault in its description. */
export const SkippedOperation = z.object({ id: z.string(), route: z.string(), cause: z.string() });
export type SkippedOperation = z.infer<typeof SkippedOperation>;

export const ApiRecord = z.object({
  name: ApiName,
  /** New at each registration. It owns the catalogue's blobs, and keys every cache. */
  revision: z.string(),
  description: z.string(),
  target: Target,
  /** An operator registered it, so it may be at a private address. */
  byOperator: z.boolean(),
  credential: Placement.optional(),
  /** The secret and a stdio server's variables, encrypted. */
  sealed: z.string().optional(),
  catalog: BlobRef.optional(),
  operationCount: z.int(),
  /** The catalogue has them all. */
  skipped: z.object({ count: z.int(), first: z.array(SkippedOperation) }).optional(),
  registeredAt: z.number(),
});
export type ApiRecord = z.infer<typeof ApiRecord>;

/** One file of an OpenAPI description, in base64. `path` has slashes, and is what the other files call it. */
export const DocumentFile = z.object({ path: z.string(), content: z.string(), gzip: z.boolean() });
export type DocumentFile = z.infer<typeof DocumentFile>;

export const Registration = z.object({
  tenant: z.string(),
  byOperator: z.boolean(),
  name: z.string(),
  description: z.string(),
  source: z.discriminatedUnion("kind", [
    /** The first of `files` is the root. With none, the root is fetched from `url`. */
    z.object({
      kind: z.literal("openapi"),
      files: z.array(DocumentFile),
      url: z.string().optional(),
      baseUrl: z.string().optional(),
    }),
    z.object({ kind: z.literal("mcp_http"), url: z.string() }),
    z.object({
      kind: z.literal("mcp_stdio"),
      command: z.string(),
      directory: z.string().optional(),
      env: z.record(z.string(), z.string()),
    }),
    z.object({ kind: z.literal("host"), url: z.string() }),
  ]),
  credential: z.object({ secret: z.string(), scheme: Scheme.optional(), name: z.string().optional() }).optional(),
});
export type Registration = z.infer<typeof Registration>;

export function apiTable(bus: Bus, tenant: string): Table<ApiRecord> {
  return bus.table("apis", tenant, ApiRecord);
}

export function everyApi(bus: Bus): TableRows<ApiRecord> {
  return bus.everyTenant("apis", ApiRecord);
}

/**
 * In the order of their names. `isLenient` leaves out those that cannot be read, so it is only for showing them:
 * the host of one would look unregistered, and its secret would not be masked.
 */
export async function listApis(bus: Bus, tenant: string, { isLenient = false } = {}): Promise<ApiRecord[]> {
  const onUnreadable = (_name: string, error: Error): void => {
    if (!isLenient) throw error;
  };
  const byName = new Map<string, ApiRecord>();
  for await (const { key, value } of apiTable(bus, tenant).rows(0, LATEST, onUnreadable)) byName.set(key, value);
  return [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

export async function listApiNames(bus: Bus, tenant: string): Promise<string[]> {
  return (await listApis(bus, tenant, { isLenient: true })).map(({ name }) => name);
}

/** Drops the API with its credential and its catalogue. False if there was none. */
export async function removeApi(bus: Bus, tenant: string, name: string): Promise<boolean> {
  if (!ApiName.safeParse(name).success) return false;
  let revision = "";
  const removed = await apiTable(bus, tenant).delete(name, (record) => {
    revision = record.revision;
    return true;
  });
  if (removed) await bus.blobsOf({ tenant, kind: "api", id: revision }).free();
  return removed;
}
