import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import type { ModelSettings } from "../settings.ts";
import { anthropicWire } from "./anthropic-wire.ts";
import { type CacheUse, markedCache, prefixCache } from "./caches.ts";
import { chatWire } from "./chat-wire.ts";
import type { Imitation } from "./imitations/imitation.ts";
import { responsesWire } from "./responses-wire.ts";
import { demand, parseStrictly, unmarked } from "./rules.ts";
import type { Answer, Api, Body, HttpError, Responder, ScriptedReply, SeenRequest, Step, Wire } from "./script.ts";

export interface ModelServerOptions {
  /** `chat` by default. */
  api?: Api;
  /** A particular provider, with its API, its path and its rules. */
  imitates?: Imitation;
  /** Replies in order, or a function that answers every request. */
  script?: (Step | Responder)[] | Responder;
  /** In tokens of four bytes. A longer prompt is refused in the provider's words. */
  window?: number;
}

export interface ModelServer extends AsyncDisposable {
  url: string;
  apiKey: string;
  /** What points `createModels`, or the command line, at this server. */
  settings: ModelSettings;
  env: Record<string, string>;
  /** The requests that reached the script. */
  requests: SeenRequest[];
  /** Why each other request was refused. */
  rejections: string[];
  connections(): number;
  /** Adds replies, which are used before a script that is a function. */
  enqueue(...steps: (Step | Responder)[]): void;
  close(): Promise<void>;
}

const APIS = {
  chat: { wire: chatWire, base: "/v1", path: "/v1/chat/completions", keyHeader: undefined, provider: "chat" },
  responses: { wire: responsesWire, base: "/v1", path: "/v1/responses", keyHeader: undefined, provider: "openai" },
  anthropic: { wire: anthropicWire, base: "", path: "/v1/messages", keyHeader: "x-api-key", provider: "anthropic" },
} as const;
const KEY = "sk-scripted-0123456789";
const MODEL = "scripted";

/** A provider on loopback that says what it is told to, and refuses what the real one is documented to refuse. */
export async function startModelServer(options: ModelServerOptions = {}): Promise<ModelServer> {
  const { imitates, api = imitates?.api ?? "chat", script = [], window = Number.POSITIVE_INFINITY } = options;
  const { wire, provider } = APIS[api];
  const { path, base, keyHeader = "authorization" } = imitates ?? APIS[api];
  const cache = imitates?.cachesAtMarks ? markedCache() : prefixCache();
  const queue = Array.isArray(script) ? [...script] : [];
  const requests: SeenRequest[] = [];
  const rejections: string[] = [];
  let connections = 0;

  async function serve(req: IncomingMessage, res: ServerResponse) {
    const reject = (error: HttpError) => {
      rejections.push(error.message ?? "");
      sendError(res, wire, { body: imitates?.errorOf?.(error.message ?? "", error.status), ...error });
    };
    const { headers } = req;
    try {
      const raw = await readText(req);
      if (req.url !== path) return reject({ status: 404, message: `Unknown URL ${req.url}` });
      const key = keyHeader === "authorization" ? headers.authorization?.replace("Bearer ", "") : headers[keyHeader];
      if (key !== KEY) return reject({ status: 401, code: "invalid_api_key", message: `Incorrect API key: ${key}` });
      demand(headers["content-type"] === "application/json", "The body must be JSON.");
      const body = parseStrictly(raw);
      const broken = imitates?.rules.find((rule) => rule.refuses({ headers, body }));
      if (broken) return reject({ status: broken.status ?? 400, message: broken.says });
      if (imitates) demand((body.model ?? imitates.model) === imitates.model, `No model is named ${body.model}.`);
      else {
        demand(api !== "anthropic" || headers["anthropic-version"], "anthropic-version: header is required");
        demand(body.model, "This server needs a model.");
        wire.checkFields(body);
      }
      demand(body.stream, "This server only streams.");
      wire.check(body);
      const sent = wire.piecesOf(body);
      const request = { api, headers, raw, body, pieces: sent.map(unmarked) };
      const tokens = tokensOf(request.pieces);
      if (tokens > window) return reject(wire.overflowOf(tokens, window));

      const index = requests.push(request) - 1;
      const cached = cache(request.pieces, sent);
      const next = queue.shift() ?? (Array.isArray(script) ? undefined : script);
      demand(next !== undefined, "The script has no more replies.");
      const step = typeof next === "function" ? await next(request, index) : next;
      const reply = typeof step === "string" ? { text: step } : step;
      if (reply.error) return sendError(res, wire, reply.error);
      const events =
        reply.events ?? wire.eventsOf(answerOf(reply, index, request, cached, imitates), body, imitates?.accent);
      sendEvents(res, api, events, reply.fault);
    } catch (error) {
      // A fault in a script is a 400 too, so that its test fails at once and is not retried.
      if (!req.errored) reject({ status: 400, message: error instanceof Error ? error.message : String(error) });
    }
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, serve).on("connection", () => connections++);
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`;
  const maker = api === "anthropic" ? "anthropic" : "openai";
  const prefix = maker.toUpperCase();
  const close = async () => {
    await new Promise((resolve) => server.close(resolve).closeAllConnections());
  };
  return {
    url,
    apiKey: KEY,
    settings: { provider, model: MODEL, [`${maker}BaseUrl`]: url, [`${maker}ApiKey`]: KEY },
    env: { CUEBUS_PROVIDER: provider, CUEBUS_MODEL: MODEL, [`${prefix}_BASE_URL`]: url, [`${prefix}_API_KEY`]: KEY },
    requests,
    rejections,
    connections: () => connections,
    enqueue: (...steps) => void queue.push(...steps),
    close,
    [Symbol.asyncDispose]: close,
  };
}

const tokensOf = (pieces: string[]) => Math.ceil(Buffer.byteLength(pieces.join("")) / 4);

function answerOf(
  reply: ScriptedReply,
  serial: number,
  { pieces, headers }: SeenRequest,
  cached: CacheUse,
  imitates?: Imitation,
): Answer {
  const { text = "", reasoning, finish = "stop" } = reply;
  const calls = (reply.calls ?? []).map(({ id, name, arguments: args = {} }, n) => ({
    id: id ?? imitates?.callId?.(serial, n, name) ?? `call_${serial}_${n}`,
    name,
    arguments: typeof args === "string" ? args : JSON.stringify(args),
  }));
  const input = reply.usage?.input ?? tokensOf(pieces);
  const cacheRead = Math.min(input, tokensOf(pieces.slice(0, cached.read)));
  const cacheWrite = Math.max(0, tokensOf(pieces.slice(0, cached.written)) - cacheRead);
  const output = 1 + tokensOf([text, reasoning ?? "", ...calls.map((call) => call.arguments)]);
  return {
    serial,
    text,
    calls,
    reasoning,
    finish,
    headers,
    usage: { input, output, cacheRead, cacheWrite, ...reply.usage },
  };
}

function sendError(res: ServerResponse, wire: Wire, { status, code, message, headers, body }: HttpError) {
  const usual = wire.errorOf(
    code ?? (status < 500 ? "invalid_request_error" : "api_error"),
    message ?? `HTTP ${status}`,
  );
  res.writeHead(status, { "content-type": "application/json", ...headers });
  res.end(typeof body === "string" ? body : JSON.stringify(body ?? usual));
}

function sendEvents(res: ServerResponse, api: Api, events: Body[], fault: ScriptedReply["fault"]) {
  const frame = (event: Body) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
  const stream = (fault ? events.slice(0, events.length >> 1) : events).map(frame).join("");
  res.writeHead(200, { "content-type": "text/event-stream" });
  if (fault === "cut") res.write(stream, () => res.destroy());
  else if (fault === "stall") res.write(stream);
  else if (fault === "error") res.end(stream + frame(APIS[api].wire.outageEvent));
  else res.end(api === "chat" && !fault ? `${stream}data: [DONE]\n\n` : stream);
}
