// One session with an MCP server, or one process of it.
import { once } from "node:events";
import { CuebusError, isJsonObject, messageOf, tailOf } from "@cuebus/system";
import {
  type CallToolRequest,
  Client,
  type jsonSchemaValidator,
  type McpSubscription,
  ProtocolError,
  SdkHttpError,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import { isBarred } from "../network.ts";
import { causeOf } from "./cause.ts";
import { SESSION_GONE } from "./failures.ts";
import { NO_REPLY, unseal } from "./messages.ts";
import { readPages, type ToolPages } from "./pages.ts";
import { createTransport, type McpServer } from "./transports.ts";

/** Long enough to hold all of any secret that its last lines show, so that the secret is masked and not cut. */
const KEPT_STDERR = 20_000;
const LONGEST_SILENCE_MS = 45_000;
const NO_SUCH_POST = [400, 404, 405, 406, 415, 501];

/** The SDK would compile and run a server's own schemas here, at whatever cost. A result is the caller's to judge. */
const NO_VALIDATION: jsonSchemaValidator = {
  getValidator: () => (input) => ({ valid: true, data: input as never, errorMessage: undefined }),
};
const Anything = z.looseObject({});

/** With the handshake; with the protocol that has none; or with the handshake, over HTTP+SSE. */
type Way = "legacy" | "auto" | "sse";

export interface CallOptions {
  headers: Record<string, string>;
  signal: AbortSignal;
}

interface OpenOptions {
  timeoutMs: number;
  signal: AbortSignal;
  onClose(): void;
}

export class Connection {
  isUsable = true;
  /** How often there has been a sign that the tools have changed. */
  changes = 0;
  readonly #client: Client;
  readonly #transport: Transport;
  readonly #timeoutMs: number;
  readonly #way: Way;
  #stderr = "";
  #fault: Error | undefined;
  #subscription: Promise<unknown> | undefined;
  #heartbeat: NodeJS.Timeout | undefined;
  /** The input schemas that ask for arguments to be repeated in headers, by their tools' names. */
  #mirrored = new Map<string, string>();

  private constructor(server: McpServer, { timeoutMs }: OpenOptions, way: Way) {
    this.#client = new Client(
      { name: "cuebus", version: "1" },
      { versionNegotiation: { mode: way === "auto" ? way : "legacy" }, jsonSchemaValidator: NO_VALIDATION },
    );
    this.#client.setNotificationHandler("notifications/tools/list_changed", () => void this.changes++);
    this.#transport = createTransport(server, {
      isSse: way === "sse",
      wantsNotices: () => this.#announcesChanges,
      onFault: (error) => this.#fail(error),
      onStderr: (text) => {
        this.#stderr = tailOf(this.#stderr + text, KEPT_STDERR);
      },
    });
    this.#timeoutMs = timeoutMs;
    this.#way = way;
  }

  /** Most servers take the handshake, so asking for the newer protocol first would cost each a second start. */
  static async open(server: McpServer, options: OpenOptions): Promise<Connection> {
    let failure: CuebusError | undefined;
    const ways: Way[] = ["legacy"];
    for (const way of ways) {
      const connection = new Connection(server, options, way);
      try {
        await connection.#connect(options);
        return connection;
      } catch (error) {
        await connection.close();
        const status = statusOf(error);
        if (way === "legacy" && (isAnswer(error) || status === 400)) ways.push("auto");
        // An older server may open its stream whatever the method, and then no reply comes.
        const hasNoReply = error instanceof ProtocolError && !isAnswer(error);
        if (way === "legacy" && (hasNoReply || NO_SUCH_POST.includes(status))) ways.push("sse");
        // A server that opens no stream is none of the older kind, and its first refusal says more.
        const isBesideThePoint = error instanceof SseError && ![401, 403, undefined].includes(error.code);
        if (!isBesideThePoint) failure = connection.#notConnected(error);
      }
    }
    throw failure;
  }

  /** Whether the server can tell this client from another, and so keep something for it. */
  get hasState(): boolean {
    return !(this.#transport instanceof StreamableHTTPClientTransport) || this.#transport.sessionId !== undefined;
  }

  get title(): string {
    const info = this.#client.getServerVersion();
    return info?.title ?? info?.name ?? "";
  }

  async listTools(signal: AbortSignal): Promise<ToolPages> {
    this.#subscribe();
    const pages = await this.#ask(() =>
      readPages(async (cursor) => {
        const request = { method: "tools/list", params: cursor === undefined ? {} : { cursor } };
        try {
          return unseal(await this.#client.request(request, Anything, { signal, timeout: this.#timeoutMs }));
        } catch (error) {
          // Some servers mean the end by an empty cursor, and refuse to be given it back.
          if (cursor === "" && (isAnswer(error) || statusOf(error) === 400)) return { tools: [] };
          throw error;
        }
      }),
    );
    const mirroring = pages.tools.filter((json) => json.includes('"x-mcp-header"'));
    this.#mirrored = new Map(mirroring.map((json) => [JSON.parse(json).name, json]));
    return pages;
  }

  /** The result is as the server sent it, unchecked. */
  async callTool(params: CallToolRequest["params"], options: CallOptions): Promise<Record<string, unknown>> {
    // Progress is asked for, so that a long call which reports some is not timed out.
    const patience = { timeout: this.#timeoutMs, resetTimeoutOnProgress: true, onprogress: (): void => {} };
    const { inputSchema } = JSON.parse(this.#mirrored.get(params.name) ?? "{}");
    const toolDefinition = { name: params.name, inputSchema: isJsonObject(inputSchema) ? inputSchema : {} } as never;
    const result = await this.#ask(() =>
      this.#client.callTool(params, { ...options, ...patience, toolDefinition }).then(unseal, (error) => {
        if (!isAnswer(error)) throw error;
        return { isError: true, content: [{ type: "text", text: error.message }] };
      }),
    );
    // The tool may be gone, or take other arguments now.
    if (result.isError === true) this.changes++;
    return result;
  }

  async close(): Promise<void> {
    const transport = this.#transport;
    const isWelcome = this.isUsable && transport instanceof StreamableHTTPClientTransport;
    this.isUsable = false;
    clearInterval(this.#heartbeat);
    if (isWelcome) {
      const patience = new Promise((resolve) => setTimeout(resolve, 1_000).unref());
      await Promise.race([transport.terminateSession().catch(() => {}), patience]);
    }
    await Promise.all([this.#client.close(), transport.close()]);
  }

  get #announcesChanges(): boolean {
    return this.#client.getServerCapabilities()?.tools?.listChanged === true;
  }

  async #connect({ signal, onClose }: OpenOptions): Promise<void> {
    const timeout = this.#timeoutMs;
    // The SDK waits without end for a stream to name its endpoint.
    const [settled, over] = [new AbortController(), AbortSignal.any([signal, AbortSignal.timeout(timeout)])];
    const late = once(over, "abort", { signal: settled.signal }).then(() => {
      throw new Error(`It gave no answer in ${timeout / 1_000} s.`);
    });
    await Promise.race([this.#client.connect(this.#transport, { timeout, signal }), late]).finally(() =>
      settled.abort(),
    );
    this.#client.onclose = () => {
      this.isUsable = false;
      onClose();
    };
    if (this.#way !== "sse") return;
    // The stream is the session. The SDK would open another in silence, and a stream that is silent for long is cut.
    this.#client.onerror = (error) => error instanceof SseError && this.#fail(error);
    const beatMs = Math.min(timeout / 2, LONGEST_SILENCE_MS);
    this.#heartbeat = setInterval(() => void this.#ping().catch(() => {}), beatMs).unref();
  }

  /** The newer protocol announces changes only to those who ask. */
  #subscribe(): void {
    if (this.#client.getProtocolEra() !== "modern" || !this.#announcesChanges) return;
    const follow = async ({ closed }: McpSubscription): Promise<void> => {
      await closed;
      this.#subscription = undefined;
      this.changes++;
    };
    this.#subscription ??= this.#client.listen({ toolsListChanged: true }).then(follow, () => {});
  }

  async #ask<Result>(work: () => Promise<Result>): Promise<Result> {
    if (!this.isUsable) throw new CuebusError("unavailable", SESSION_GONE, "The MCP server has ended the session.");
    try {
      return await work();
    } catch (error) {
      if (await this.#isForgotten(error)) {
        this.isUsable = false;
        throw new CuebusError("unavailable", SESSION_GONE, `The MCP server refuses the session: ${causeOf(error)}`);
      }
      if (this.isUsable) throw ownError(error) ?? error;
      throw new Error(`The MCP server's connection ended: ${causeOf(this.#fault ?? error)}${this.#lastWords()}`);
    }
  }

  /** The specification says 404 for an unknown session. The reference servers say 400, as they do of a bad request. */
  async #isForgotten(error: unknown): Promise<boolean> {
    const isRefusal = (one: unknown): boolean => [400, 404].includes(statusOf(one));
    return isRefusal(error) && isRefusal(await this.#ping().catch((next) => next));
  }

  async #ping(): Promise<unknown> {
    return this.#client.request({ method: "ping" }, Anything, { timeout: this.#timeoutMs });
  }

  #fail(error: Error): void {
    if (!this.isUsable) return;
    this.#fault = error;
    this.isUsable = false;
    // Not at once, since the stream sets its timer for another try after it has told us.
    queueMicrotask(() => void this.close());
  }

  #notConnected(error: unknown): CuebusError {
    const known = ownError(error);
    if (known && (isBarred(known) || known.kind === "unauthenticated")) return known;
    const status = error instanceof SdkHttpError ? `HTTP ${error.status}. ` : "";
    const text = `The MCP server did not connect: ${status}${causeOf(known ?? error)}${this.#lastWords()}`;
    return new CuebusError("unavailable", "UNREACHABLE", text, { cause: error });
  }

  #lastWords(): string {
    const said = this.#stderr.trim().split("\n").slice(-10).join("\n");
    return said && `\nIt said:\n${said}`;
  }
}

/** The server's own refusal of a request. */
function isAnswer(error: unknown): error is ProtocolError {
  return error instanceof ProtocolError && error.code !== NO_REPLY;
}

/** 0 if there is none. Over HTTP+SSE, the SDK gives it only in words. */
function statusOf(error: unknown): number {
  if (error instanceof SdkHttpError) return error.status;
  return Number(/^Error POSTing to endpoint \(HTTP (\d+)\)/.exec(messageOf(error))?.[1] ?? 0);
}

/** `fetch` and the SDK wrap what our own connector throws. */
function ownError(error: unknown): CuebusError | undefined {
  if (error instanceof CuebusError) return error;
  return error instanceof Error ? ownError(error.cause) : undefined;
}
