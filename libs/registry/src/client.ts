import { type Duplex, Readable } from "node:stream";
import type { Bus, TaskKey } from "@cuebus/actors";
import { CallResult, type OutsideCall, type Policy } from "@cuebus/protocol";
import { nameOf, targetOf } from "@cuebus/protocol/hosts";
import { CuebusError, messageOf } from "@cuebus/system";
import { type ApiCommand, type HttpRequest, REASON_HEADER, ReplyHead } from "./requests.ts";
import { type AsFunction, EXCHANGE_SERVICE, Exchange, REPLY_BROKEN, WEB_SEARCH_SERVICE, WebSearch } from "./wire.ts";

export const NOT_RUNNING =
  "No registry service is running. An operator can start one with `cuebus serve --roles registry`.";

type Body = AsyncIterable<Uint8Array>;

/** Who asks. The policy must be named, so that none is forgotten. */
interface Asker {
  task: TaskKey;
  policy: Policy | undefined;
}

/** The body must be read to its end, or destroyed. */
export type Reply = ReplyHead & { body: Readable };

/** Throws only when aborted. Any other failure is a reply that says what went wrong. */
export function runApiCommand(
  bus: Bus,
  { task, policy, command, body, asFunction }: Asker & { command: ApiCommand; body?: Body; asFunction?: AsFunction },
  signal?: AbortSignal,
): Promise<Reply> {
  const target = command.type === "call" ? `${command.api}.${command.operation}` : undefined;
  const attempt: Attempt | undefined = target === undefined ? undefined : { kind: "api", target };
  return exchange(bus, { type: "api", task, policy, command, asFunction }, body, attempt, signal);
}

/** Throws only when aborted. Any other failure is a reply that says what went wrong. */
export function forwardHttp(
  bus: Bus,
  { task, policy, request, body }: Asker & { request: HttpRequest; body?: Body },
  signal?: AbortSignal,
): Promise<Reply> {
  const target = targetOf(URL.parse(request.url));
  const attempt: Attempt = { kind: "http", target: target ? nameOf(target) : "", method: request.method };
  return exchange(bus, { type: "http", task, policy, request }, body, attempt, signal);
}

export async function searchWeb(
  bus: Bus,
  request: { task: TaskKey; query: string },
  signal?: AbortSignal,
): Promise<CallResult> {
  try {
    return await bus.ask(WEB_SEARCH_SERVICE, WebSearch.encode(request), CallResult, { signal });
  } catch (error) {
    signal?.throwIfAborted();
    return { text: isAbsent(error) ? NOT_RUNNING : `The search failed: ${messageOf(error)}`, isError: true };
  }
}

type Attempt = Omit<OutsideCall, "outcome">;

async function exchange(
  bus: Bus,
  header: Exchange,
  body: Body | undefined,
  attempt: Attempt | undefined,
  signal: AbortSignal | undefined,
): Promise<Reply> {
  let stream: Duplex | undefined;
  try {
    stream = await bus.openStream(EXCHANGE_SERVICE, Exchange.encode(header), { signal });
    void send(body, stream);
    return await receive(stream);
  } catch (error) {
    stream?.destroy();
    signal?.throwIfAborted();
    const { status, reason, text } = explain(error, Boolean(stream && attempt));
    return {
      status,
      headers: { "content-type": "text/plain; charset=utf-8", [REASON_HEADER]: reason },
      call: attempt && { ...attempt, outcome: "failed", reason, text },
      body: Readable.from([Buffer.from(`${text}\n`)], { objectMode: false }),
    };
  }
}

function explain(error: unknown, mayHaveLeft: boolean): { status: number; reason: string; text: string } {
  if (isAbsent(error)) return { status: 503, reason: "NO_REGISTRY", text: NOT_RUNNING };
  if (error instanceof CuebusError && error.reason === REPLY_BROKEN) {
    return { status: 502, reason: REPLY_BROKEN, text: error.message };
  }
  const doubt = mayHaveLeft ? " The request may or may not have been sent." : "";
  return { status: 503, reason: "REGISTRY_FAILED", text: `The registry did not answer: ${messageOf(error)}${doubt}` };
}

/** Reads the body to its end even after a refusal, since a client that is cut off mid-upload never sees the answer. */
async function send(body: Body | undefined, stream: Duplex): Promise<void> {
  // Whoever reads the reply learns of a failure.
  stream.on("error", () => {});
  try {
    for await (const chunk of body ?? []) {
      if (stream.destroyed || stream.write(chunk)) continue;
      await new Promise<void>((resolve) => {
        const resume = (): void => {
          stream.off("drain", resume).off("close", resume);
          resolve();
        };
        stream.on("drain", resume).on("close", resume);
      });
    }
    if (!stream.destroyed) stream.end();
  } catch (error) {
    stream.destroy(new Error(`The request's body broke off: ${messageOf(error)}`));
  }
}

async function receive(stream: Duplex): Promise<Reply> {
  const chunks: AsyncIterableIterator<Buffer> = stream[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (!start.includes("\n")) {
    const next = await chunks.next();
    if (next.done) throw new Error("The connection was closed.");
    start = Buffer.concat([start, next.value]);
  }
  const end = start.indexOf("\n");
  const head = ReplyHead.parse(JSON.parse(start.toString("utf8", 0, end)));
  async function* rest(): Body {
    if (end + 1 < start.length) yield start.subarray(end + 1);
    yield* chunks;
  }
  const body = Readable.from(rest(), { objectMode: false });
  // A generator that waits for its next chunk cannot be returned, so the wait is ended at its source.
  const destroy = body._destroy.bind(body);
  body._destroy = (error, done) => {
    stream.destroy();
    destroy(error, done);
  };
  return { ...head, body };
}

export function isAbsent(error: unknown): boolean {
  return error instanceof CuebusError && error.reason === "NO_SERVICE";
}
