// Serves one request of a sandbox. Whatever goes back passes through here, and is masked here.
import type { Duplex } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type Exchange, REASON_HEADER, REPLY_BROKEN, type ReplyHead, withoutPartsOf } from "@cuebus/registry";
import { CuebusError, type FailureKind, messageOf } from "@cuebus/system";
import { callOperation } from "./call.ts";
import { forward } from "./forward.ts";
import { apisWithin } from "./limited.ts";
import { lookUp } from "./look-up.ts";
import { refreshForLookUp } from "./mcp/live-tools.ts";
import { failingWith, wasNotSent } from "./network.ts";
import type { Runtime } from "./runtime.ts";
import type { KnownSecrets } from "./secrets/known-secrets.ts";
import { seenBy } from "./secrets/seen.ts";
import { type Answer, PLAIN_TEXT, type Visit } from "./visit.ts";

const REFUSALS: Partial<Record<FailureKind, number>> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  too_large: 413,
};
/** What can stop a request's body on its way. Any other failure of a request that has left is no refusal. */
const BODY_FAULTS = new Set(["SECRET_OUTBOUND", "BAD_REQUEST"]);

type Reply = ReplyHead & Pick<Answer, "body">;

export async function serveExchange(runtime: Runtime, exchange: Exchange, stream: Duplex): Promise<void> {
  const left = new AbortController();
  stream.on("error", () => {}).once("close", () => left.abort());
  if (stream.destroyed) return;
  const { task, policy } = exchange;
  const { apis: registered, secrets, tenantsSecrets, recentTokens } = await seenBy(runtime, task);
  const apis = apisWithin(policy, registered);
  if (await runtime.mcp.relay(exchange, apis, stream, left.signal)) return;
  const visit: Visit = { runtime, task, policy, registered, apis, secrets, body: bodyOf(stream), signal: left.signal };
  const { body, need, ...head } = await answer(visit, exchange).then(
    (given) => answered(visit, given),
    (error) => failed(visit, error),
  );
  visit.secrets = visit.secrets.including(recentTokens());
  // A request that holds a user's secret has been stopped. Masking one here would only let them hide what is approved.
  const shown = need && { ...need, detail: tenantsSecrets().including(recentTokens()).mask(need.detail) };
  stream.write(`${JSON.stringify({ ...maskHead(head, visit.secrets), need: shown, notice: visit.notice })}\n`);
  const broken = (cause: string): Error =>
    new CuebusError(
      "unavailable",
      REPLY_BROKEN,
      `The request was sent, but its reply broke off: ${visit.secrets.mask(cause)}`,
    );
  const bytes = failingWith(broken, typeof body === "string" ? [Buffer.from(body)] : body);
  try {
    await pipeline(visit.secrets.maskStream(bytes), stream);
  } catch (error) {
    runtime.log.debug({ task: task.task, cause: visit.secrets.mask(messageOf(error)) }, "A reply broke off");
  }
}

/** Giving up on the request's body leaves the stream open for the reply. */
async function* bodyOf(stream: Duplex): AsyncGenerator<Uint8Array> {
  for await (const chunk of stream.iterator({ destroyOnReturn: false })) yield chunk;
}

async function answer(visit: Visit, exchange: Exchange): Promise<Answer> {
  if (exchange.type === "http") return forward(visit, exchange.request);
  const { command } = exchange;
  if (command.type === "call") return callOperation(visit, command, exchange.asFunction);
  await refreshForLookUp(visit, command);
  return lookUp(visit, command);
}

function answered({ call, sent }: Visit, { status, headers, body }: Answer): Reply {
  // A client error did nothing. After a redirect or a server's error there is no telling.
  const isRejected = status >= 400 && status < 500;
  const doubt = status < 300 ? "" : ` (answered HTTP ${status}, so it may not have taken effect)`;
  const write = sent?.write === undefined || isRejected ? undefined : sent.write + doubt;
  return { status, headers, body, call: call && { ...call, outcome: "done", status }, write };
}

function failed({ call, need, sent, serverUrl, secrets }: Visit, error: unknown): Reply {
  const known = error instanceof CuebusError ? error : undefined;
  const mayHaveLeft = sent !== undefined && !wasNotSent(error) && known?.kind !== "unauthenticated";
  const reason = known?.reason ?? "CALL_FAILED";
  const refusal = known && (!mayHaveLeft || BODY_FAULTS.has(reason)) ? REFUSALS[known.kind] : undefined;
  const write = mayHaveLeft && sent.write !== undefined ? `${sent.write} (outcome unknown)` : undefined;
  // A server's error often quotes the URL, and whoever may read the task would see it.
  const mayQuote = serverUrl !== undefined && (!known || known.kind === "unavailable");
  const said = mayQuote ? withoutPartsOf(serverUrl, secrets.mask(messageOf(error))) : messageOf(error);
  const cause = known ? said : `The call failed: ${said}`;
  const text = [cause, write && "It may or may not have taken effect.", write && sent?.retry]
    .filter(Boolean)
    .join("\n");
  return {
    status: refusal ?? 502,
    headers: { ...PLAIN_TEXT, [REASON_HEADER]: reason },
    body: `${text}\n`,
    call: call && { ...call, outcome: refusal ? "refused" : "failed", reason, text },
    need,
    write,
  };
}

function maskHead({ status, headers, call, write }: ReplyHead, secrets: KnownSecrets): ReplyHead {
  const mask = (text: string | undefined): string | undefined => text && secrets.mask(text);
  const maskHeader = (value: string): string => secrets.mask(value, "latin1");
  const shown = Object.entries(headers).filter(([name]) => !secrets.occurIn(name));
  return {
    status,
    headers: Object.fromEntries(
      shown.map(([name, value]) => [name, Array.isArray(value) ? value.map(maskHeader) : maskHeader(value)]),
    ),
    call: call && { ...call, target: secrets.mask(call.target), path: mask(call.path), text: mask(call.text) },
    write: mask(write),
  };
}
