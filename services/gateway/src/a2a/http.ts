// The cards, and the JSON-RPC and REST bindings, which differ only in how they wrap a call.
import { hash } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { A2A_CONTENT_TYPE, AgentCard } from "@a2a-js/sdk";
import { CuebusError, isExactNumber, isJsonObject } from "@cuebus/system";
import { status } from "@grpc/grpc-js";
import { z } from "zod";
import { answering, arrivalOf, httpStatusOf, keepAlive, send, streamHead } from "../http/exchange.ts";
import { type Failure, malformed } from "../rpc/failure.ts";
import type { Arrival, Passage } from "../rpc/gate.ts";
import { invalid, quote } from "../rpc/validate.ts";
import { type Addresses, addressesOf } from "./addresses.ts";
import { CALLS } from "./calls.ts";
import { cardOf } from "./card.ts";
import { a2aFailureOf, checkVersion, detailsJson, jsonRpcCodeOf, WRONG_BODY_TYPE } from "./errors.ts";
import { Handler } from "./handler.ts";
import { readJson, requestOf, writeJson } from "./json.ts";
import { CARD_PATH, HTTP_PATH, isOperation, type Operation, passageOf } from "./operations.ts";
import { type Route, routeOf } from "./routes.ts";
import type { A2aParts } from "./wiring.ts";

interface Wrapping {
  contentType: string;
  result(json: unknown): unknown;
  error(failure: Failure): { status: number; body: unknown };
}

interface Visit {
  parts: A2aParts;
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
  arrival: Arrival;
  addresses: Addresses;
  agent: string;
}

const REST: Wrapping = {
  contentType: "application/json",
  result: (json) => json,
  error(failure) {
    const code = failure.reason === WRONG_BODY_TYPE ? 415 : httpStatusOf(failure);
    const error = { code, status: status[failure.code], message: failure.message, details: detailsJson(failure) };
    return { status: code, body: { error } };
  },
};

/** Proxies, and the code that renews a key or backs off, see these only by their HTTP status. */
const BY_STATUS = [status.UNAUTHENTICATED, status.PERMISSION_DENIED, status.RESOURCE_EXHAUSTED, status.UNAVAILABLE];

function jsonRpc(id: unknown): Wrapping {
  return {
    contentType: "application/json",
    result: (result) => ({ jsonrpc: "2.0", id, result }),
    error(failure) {
      const error = { code: jsonRpcCodeOf(failure), message: failure.message, data: detailsJson(failure) };
      return {
        status: BY_STATUS.includes(failure.code) ? httpStatusOf(failure) : 200,
        body: { jsonrpc: "2.0", id, error },
      };
    },
  };
}

const Envelope = z.object({
  jsonrpc: z.literal("2.0"),
  id: z.union([z.string(), z.number(), z.null(), z.custom(isExactNumber)]).default(null),
  method: z.string(),
  params: z.unknown().optional(),
});

/** A body is read only once its key is known, and only the body says which operation it is. */
const READING: Passage = { path: HTTP_PATH, scope: "read_only", requestStream: true, responseStream: false };

const noSuchPath = (): CuebusError =>
  new CuebusError("not_found", "NO_SUCH_PATH", `Nothing is here. An agent's card is at ${HTTP_PATH}/NAME${CARD_PATH}.`);

export function serveHttp(parts: A2aParts, request: IncomingMessage, response: ServerResponse): Promise<void> {
  return answering(request, response, async () => {
    const url = new URL(request.url ?? "", "http://gateway");
    const route = routeOf(request.method ?? "", url.pathname);
    const takesOwnType =
      request.headers.accept?.includes(A2A_CONTENT_TYPE) || request.headers["content-type"]?.includes(A2A_CONTENT_TYPE);
    const rest = takesOwnType ? { ...REST, contentType: A2A_CONTENT_TYPE } : REST;
    let wrapping = route?.to === "json-rpc" ? jsonRpc(null) : rest;
    try {
      if (!route) throw noSuchPath();
      const arrival = arrivalOf(request, response);
      const visit = {
        parts,
        request,
        response,
        url,
        arrival,
        addresses: addressesFor(parts, request),
        agent: route.agent,
      };
      if (route.to === "card") return await serveCard(visit);
      if (route.to === "rest") return await serveCall(visit, wrapping, route.operation, () => restParams(visit, route));

      const envelope = Envelope.safeParse(await parts.gate.pass(READING, arrival, () => readJson(request))).data;
      if (!envelope)
        throw invalid("NOT_JSON_RPC", 'Send one object, with "jsonrpc": "2.0", an id, a method and params.');
      const { id, method, params } = envelope;
      wrapping = jsonRpc(id);
      if (isOperation(method)) return await serveCall(visit, wrapping, method, () => params, { unmetered: true });
      // The methods of 0.3 have other names, and its clients had better learn the cause.
      if (method.includes("/")) checkVersion(versionOf(visit));
      throw invalid("NO_SUCH_METHOD", `A2A 1.0 has no method ${quote(method)}.`);
    } catch (error) {
      const failure = a2aFailureOf(error);
      const { status, body } = wrapping.error(failure);
      if (response.headersSent) response.end(`event: error\ndata: ${writeJson(body)}\n\n`);
      else reply(response, status, { ...failure.headers, "content-type": wrapping.contentType }, writeJson(body));
    }
  });
}

function addressesFor({ intake, listening }: A2aParts, { headers, socket }: IncomingMessage): Addresses {
  const isSecure = /^https\b/.test(headers["x-forwarded-proto"]?.toString() ?? "");
  const approach = { by: "http" as const, host: headers.host ?? "", isSecure, localAddress: socket.localAddress ?? "" };
  return addressesOf(intake.settings, listening, approach);
}

function versionOf({ arrival, url }: Visit): string | undefined {
  return arrival.header("a2a-version") ?? [...url.searchParams].find(([name]) => /^a2a-version$/i.test(name))?.[1];
}

async function restParams({ request, url }: Visit, { fields }: Route & { to: "rest" }): Promise<unknown> {
  const body = (await readJson(request)) ?? {};
  if (!isJsonObject(body)) throw malformed("its body must be a JSON object");
  const query = [...url.searchParams]
    .filter(([, value]) => value !== "")
    .map(([name, value]) => {
      const isFlag = /^include_?artifacts$/i.test(name) && /^(true|false)$/i.test(value);
      if (isFlag) return [name, value.toLowerCase() === "true"];
      return [name, name === "status" && /^\d+$/.test(value) ? Number(value) : value];
    });
  return { ...Object.fromEntries(query), ...body, ...fields };
}

function serveCall(
  visit: Visit,
  wrapping: Wrapping,
  operation: Operation,
  readParams: () => unknown,
  passage: Partial<Passage> = {},
): Promise<void> {
  const { parts, response } = visit;
  const { run, toJson } = CALLS[operation];
  return parts.gate.pass({ ...passageOf(operation), ...passage }, visit.arrival, async (call) => {
    checkVersion(versionOf(visit));
    const request = requestOf(operation, await readParams(), visit.agent);
    call.signal.throwIfAborted();
    const result = run(new Handler(parts, call, visit.addresses), request);
    if (result instanceof Promise) {
      const body = writeJson(wrapping.result(toJson(await result, request)));
      call.signal.throwIfAborted();
      return reply(response, 200, { "content-type": wrapping.contentType }, body);
    }
    keepAlive(response);
    for await (const item of result) {
      call.signal.throwIfAborted();
      if (!response.headersSent) response.writeHead(200, streamHead("text/event-stream"));
      await send(response, `data: ${writeJson(wrapping.result(toJson(item, request)))}\n\n`, call.signal);
    }
    call.signal.throwIfAborted();
    response.end();
  });
}

/** With a key it is the extended card, since some clients know no other way to ask for that. */
async function serveCard({ parts, response, arrival, addresses, agent }: Visit): Promise<void> {
  const card = arrival.header("authorization")
    ? await parts.gate.pass(passageOf("GetExtendedAgentCard"), arrival, (call) =>
        new Handler(parts, call, addresses).getAuthenticatedExtendedAgentCard({ tenant: agent }),
      )
    : cardOf(addresses, agent);
  const body = writeJson(AgentCard.toJSON(card));
  const etag = `"${hash("sha256", body, "base64url")}"`;
  // It follows the request's own headers, so no shared cache may keep it.
  const headers = { etag, "cache-control": "private, max-age=60", vary: "authorization" };
  if (arrival.header("if-none-match")?.includes(etag)) response.writeHead(304, headers).end();
  else reply(response, 200, { ...headers, "content-type": "application/json" }, body);
}

function reply(response: ServerResponse, status: number, headers: Record<string, string>, body: string): void {
  response.writeHead(status, { ...headers, "content-length": Buffer.byteLength(body) }).end(body);
}
