// The scripted model behind a Chat Completions endpoint on loopback: strict about requests, metered, able to misbehave.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { CacheMeter, renderPrompt, tokensIn } from "./cache-meter.ts";
import { type ChatReply, type ChatRequest, type Refusal, refusalOf, streamOf } from "./chat.ts";
import { type Exchange, type Job, type Script, ScriptedModel } from "./script.ts";

/** A refusal, a connection dropped halfway through the reply, or a reply in place of the script's. */
export type Fault = Refusal | { cut: true } | { reply: ChatReply };

export interface ProviderOptions {
  window?: number;
  latencyMs?: number;
  /** Sees each valid request first. */
  fault?: (
    request: ChatRequest,
    place: Pick<Exchange, "job" | "step">,
  ) => Fault | undefined | Promise<Fault | undefined>;
  /** As many local servers do. */
  omitsCacheCount?: boolean;
  /** Turn it off for long runs. */
  keepRequests?: boolean;
  inspect?: (exchange: Exchange, prompt: string) => void;
}

export interface Provider {
  url: string;
  /** What points cuebus at it. */
  env: Record<string, string>;
  /** Read for each request, so a test may change them. */
  options: ProviderOptions;
  job(script: Script): Job;
  exchanges: Exchange[];
  /** The requests that a real provider would have refused. */
  rejections: Refusal[];
  close(): Promise<void>;
}

export async function startProvider(given: ProviderOptions = {}): Promise<Provider> {
  const options = { window: 200_000, keepRequests: true, ...given };
  const model = new ScriptedModel();
  const meter = new CacheMeter();
  const exchanges: Exchange[] = [];
  const rejections: Refusal[] = [];

  async function complete(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await text(incoming);
    const receivedAt = performance.now();
    if (!incoming.url?.endsWith("/chat/completions")) return refuse(response, { status: 404, code: "unknown_url" });
    const request: ChatRequest = JSON.parse(body);
    const pieces = renderPrompt(request);
    const prompt = pieces.join("");
    const tokens = tokensIn(prompt);
    const rejection = refusalOf(request, tokens, options.window);
    if (rejection) rejections.push(rejection);
    const place = model.locate(request);
    const fault = rejection ?? (await options.fault?.(request, place));
    if (fault && "status" in fault) return refuse(response, fault);

    const readings = [meter.readPrefix(request, pieces), meter.readBreakpoints(request, pieces)] as const;
    const [{ cached }, { cached: cachedAtBreakpoints }] = readings;
    const key = incoming.headers.authorization?.replace("Bearer ", "") ?? "";
    const wasCut = fault !== undefined && "cut" in fault;
    const exchange: Exchange = { ...place, tokens, cached, cachedAtBreakpoints, output: 0, key, wasCut, receivedAt };
    if (options.keepRequests) exchange.request = request;
    exchanges.push(exchange);
    place.job?.exchanges.push(exchange);
    options.inspect?.(exchange, prompt);
    const reply = fault && "reply" in fault ? fault.reply : await model.reply(request, place);
    exchange.output = tokensIn(JSON.stringify(reply));
    if (options.latencyMs) await sleep(options.latencyMs);
    for (const reading of readings) reading.store();
    send(response, request, reply, exchange, options);
    exchange.answeredAt = performance.now();
  }

  const server = createServer({ keepAliveTimeout: 120_000 }, (incoming, response) =>
    complete(incoming, response).catch((error) => {
      if (error.code !== "ECONNRESET") console.error("The scripted provider failed:", error);
      refuse(response, { status: 400, code: "script_failed", message: String(error) });
    }),
  );
  await once(server.listen({ host: "127.0.0.1", port: 0, backlog: 4_096 }), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return {
    url,
    env: {
      OPENAI_BASE_URL: url,
      OPENAI_API_KEY: "sk-scripted-key",
      CUEBUS_MODEL: "scripted",
      CUEBUS_CONTEXT_WINDOW: String(options.window),
    },
    options,
    job: (script) => model.add(script),
    exchanges,
    rejections,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

function refuse(response: ServerResponse, { status, code, message = code, headers }: Refusal): void {
  if (response.headersSent) return void response.destroy();
  const error = { message, code, type: status === 400 ? "invalid_request_error" : code, param: null };
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify({ error }));
}

function send(
  response: ServerResponse,
  request: ChatRequest,
  reply: ChatReply,
  counts: Exchange,
  { omitsCacheCount }: ProviderOptions,
): void {
  const usage = {
    prompt_tokens: counts.tokens,
    completion_tokens: counts.output,
    total_tokens: counts.tokens + counts.output,
    prompt_tokens_details: omitsCacheCount ? undefined : { cached_tokens: counts.cached },
  };
  const choice = {
    index: 0,
    message: { role: "assistant", ...reply },
    finish_reason: reply.tool_calls ? "tool_calls" : "stop",
  };
  const body = request.stream
    ? streamOf(request.model, reply, usage)
    : JSON.stringify({ id: randomUUID(), object: "chat.completion", model: request.model, choices: [choice], usage });
  response.writeHead(200, { "content-type": request.stream ? "text/event-stream" : "application/json" });
  if (counts.wasCut) response.write(body.slice(0, body.length / 2), () => response.destroy());
  else response.end(body);
}
