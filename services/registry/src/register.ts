import { randomBytes } from "node:crypto";
import { targetOf } from "@cuebus/protocol/hosts";
import { ApiName, type ApiRecord, apiTable, findHost, listApis, type Registration } from "@cuebus/registry";
import { CuebusError, headOf, messageOf } from "@cuebus/system";
import { refuseExcess } from "./catalog/stored.ts";
import { MAX_SUMMARY, oneLine } from "./catalog/text.ts";
import type { Runtime } from "./runtime.ts";
import { ownSecrets } from "./secrets/keyring.ts";
import { readSource } from "./sources.ts";

const MAX_APIS = 500;

/** Reads what is to be registered, and only then replaces what had the name. */
export async function register(runtime: Runtime, registration: Registration, signal: AbortSignal): Promise<ApiRecord> {
  const { bus, keyring, catalogs, mcp } = runtime;
  const { tenant, name, byOperator } = registration;
  const [fault] = ApiName.safeParse(name).error?.issues ?? [];
  if (fault) throw new CuebusError("invalid", "INVALID_API_NAME", `${fault.message}.`);
  const others = (await listApis(bus, tenant)).filter((api) => api.name !== name);
  if (others.length >= MAX_APIS)
    throw new CuebusError("exhausted", "TOO_MANY_APIS", `A tenant may have ${MAX_APIS} APIs.`);
  await bus.ensureRoom();

  const revision = randomBytes(12).toString("hex");
  const given = registration.credential;
  const own = ownSecrets(given && { scheme: "auto", name: given.name, secret: given.secret.trim() });
  const secrets = keyring.knownTo(tenant, others).including(own);
  let record: ApiRecord;
  try {
    const { target, title, catalog, keys } = await readSource(runtime, { ...registration, revision }, signal);
    if (target.kind === "host") refuseSecondName(others, new URL(target.origin));
    if (catalog) refuseExcess(others, catalog);
    record = {
      name,
      revision,
      description: secrets.mask(oneLine(registration.description || title, MAX_SUMMARY)),
      target,
      byOperator,
      credential: keys.credential && { scheme: keys.credential.scheme, name: keys.credential.name },
      sealed: keyring.seal(tenant, { name, revision }, keys),
      catalog: catalog && (await catalogs.store(tenant, revision, catalog.json)),
      operationCount: catalog?.operationCount ?? 0,
      skipped: catalog?.skipped && {
        count: catalog.skipped.count,
        first: catalog.skipped.first.map((one) => ({ ...one, cause: secrets.mask(one.cause) })),
      },
      registeredAt: Date.now(),
    };
    signal.throwIfAborted();
  } catch (error) {
    await Promise.all([mcp.release(revision), catalogs.free(tenant, revision)]);
    throw forCaller(error, secrets.mask(messageOf(error)));
  }

  let replaced: string | undefined;
  await apiTable(bus, tenant).update(name, (current) => {
    if (current?.revision !== revision) replaced = current?.revision;
    return record;
  });
  if (replaced !== undefined) await Promise.all([mcp.release(replaced), catalogs.free(tenant, replaced)]);
  // So that the first search is as quick as the rest. If this fails, that search says why.
  await catalogs.index(tenant, await listApis(bus, tenant)).catch(() => {});
  return record;
}

function refuseSecondName(others: ApiRecord[], url: URL): void {
  const target = targetOf(url);
  const first = target && findHost(others, target)?.api;
  if (first)
    throw new CuebusError("conflict", "HOST_REGISTERED", `${url.host} is registered already, as ${first.name}.`);
}

/** A server that cannot be reached is the request's fault. As "unavailable", clients would retry it. */
function forCaller(error: unknown, text: string): CuebusError {
  const shown = headOf(text, 2_000);
  if (!(error instanceof CuebusError))
    return new CuebusError("invalid", "API_UNREADABLE", `Cannot read the API: ${shown}`);
  return new CuebusError(error.reason === "UNREACHABLE" ? "invalid" : error.kind, error.reason, shown);
}
