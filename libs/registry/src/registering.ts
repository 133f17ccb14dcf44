// How the gateway has an API registered, at once or by way of a person's sign-in.
import type { Bus } from "@cuebus/actors";
import { CuebusError } from "@cuebus/system";
import { type ZodType, z } from "zod";
import { ApiRecord, Registration } from "./apis.ts";
import { isAbsent, NOT_RUNNING } from "./client.ts";
import {
  BEGIN_AUTHORIZATION_SERVICE,
  FINISH_AUTHORIZATION_SERVICE,
  REGISTER_SERVICE,
  REGISTER_WHOLE_SERVICE,
} from "./wire.ts";

/** An MCP server that is started with npx or uvx may have to be downloaded first. */
const TIMEOUT_MS = 10 * 60_000;

/** With no source, it is for the server that has the name. */
export const AuthorizationRequest = Registration.partial({ source: true }).extend({ redirectUrl: z.string() });
export type AuthorizationRequest = z.infer<typeof AuthorizationRequest>;

const BegunAuthorization = z.object({ authorizationUrl: z.string(), session: z.string() });
export type BegunAuthorization = z.infer<typeof BegunAuthorization>;

export const AuthorizationCallback = Registration.pick({ tenant: true, byOperator: true }).extend({
  session: z.string(),
  callbackUrl: z.string(),
});
export type AuthorizationCallback = z.infer<typeof AuthorizationCallback>;

/** Registers an API, in place of any of the same name. */
export function registerApi(bus: Bus, registration: Registration, signal?: AbortSignal): Promise<ApiRecord> {
  const { moreCredentials = [], urlKeys = [], oauth, sharedSession, source } = registration;
  const isPlain = moreCredentials.length + urlKeys.length === 0 && !oauth && !sharedSession && source.kind !== "a2a";
  return ask(bus, isPlain ? REGISTER_SERVICE : REGISTER_WHOLE_SERVICE, registration, ApiRecord, signal);
}

export function beginAuthorization(
  bus: Bus,
  request: AuthorizationRequest,
  signal?: AbortSignal,
): Promise<BegunAuthorization> {
  return ask(bus, BEGIN_AUTHORIZATION_SERVICE, request, BegunAuthorization, signal);
}

export function finishAuthorization(
  bus: Bus,
  callback: AuthorizationCallback,
  signal?: AbortSignal,
): Promise<ApiRecord> {
  return ask(bus, FINISH_AUTHORIZATION_SERVICE, callback, ApiRecord, signal);
}

async function ask<Answer>(
  bus: Bus,
  service: string,
  request: unknown,
  schema: ZodType<Answer>,
  signal: AbortSignal | undefined,
): Promise<Answer> {
  try {
    return await bus.ask(service, request, schema, { signal, timeoutMs: TIMEOUT_MS });
  } catch (error) {
    if (!isAbsent(error)) throw error;
    const version = service === REGISTER_SERVICE ? "" : " One of version 0.1.0 cannot do this.";
    throw new CuebusError("misconfigured", "NO_REGISTRY", NOT_RUNNING + version);
  }
}
