import { CuebusError, messageOf, tailOf } from "@cuebus/system";
import {
  type CallToolRequest,
  type CallToolResult,
  Client,
  type jsonSchemaValidator,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { MAX_OPERATIONS } from "../catalog/catalog.ts";
import type { Network } from "../network.ts";
import { createTransport, type McpServer } from "./transports.ts";

const MAX_PAGES = 1_000;
const MAX_LIST_MB = 100;
/** Long enough to hold all of any secret that its last lines show, so that the secret is masked and not cut. */
const KEPT_STDERR = 20_000;

/** The SDK would compile and run a server's own schemas here, at whatever cost. A result is the caller's to judge. */
const NO_VALIDATION: jsonSchemaValidator = {
  getValidator: () => (input) => ({ valid: true, data: input as never, errorMessage: undefined }),
};

export interface ToolList {
  title: string;
  /** Each as JSON, which takes less memory. */
  tools: string[];
  bytes: number;
}

export interface CallOptions {
  headers: Record<string, string>;
  signal: AbortSignal;
}

interface OpenOptions {
  network: Network;
  timeoutMs: number;
  signal: AbortSignal;
  onClose(): void;
}

export class Connection {
  isUsable = true;
  readonly #client: Client;
  readonly #transport: Transport;
  readonly #timeoutMs: number;
  #stderr = "";

  private constructor(server: McpServer, { network, timeoutMs }: OpenOptions, mode: "legacy" | "auto") {
    this.#client = new Client(
      { name: "cuebus", version: "1" },
      { versionNegotiation: { mode }, jsonSchemaValidator: NO_VALIDATION },
    );
    this.#transport = createTransport(server, network, (text) => {
      this.#stderr = tailOf(this.#stderr + text, KEPT_STDERR);
    });
    this.#timeoutMs = timeoutMs;
  }

  /** Most servers take the handshake, so asking for the newer protocol first would cost each a second start. */
  static async open(server: McpServer, options: OpenOptions, mode: "legacy" | "auto" = "legacy"): Promise<Connection> {
    const connection = new Connection(server, options, mode);
    try {
      await connection.#client.connect(connection.#transport, { timeout: options.timeoutMs, signal: options.signal });
    } catch (error) {
      await connection.close();
      const isDeclined = error instanceof ProtocolError || (error instanceof SdkHttpError && error.status === 400);
      if (isDeclined && mode === "legacy") return Connection.open(server, options, "auto");
      const known = ownError(error);
      if (known?.reason === "PRIVATE_ADDRESS") throw known;
      const said = connection.#stderr.trim().split("\n").slice(-10).join("\n");
      const status = error instanceof SdkHttpError ? `HTTP ${error.status}. ` : "";
      const text = `The MCP server did not connect: ${status}${messageOf(known ?? error)}${said && `\nIt said:\n${said}`}`;
      throw new CuebusError("unavailable", "UNREACHABLE", text, { cause: error });
    }
    connection.#client.onclose = () => {
      connection.isUsable = false;
      options.onClose();
    };
    return connection;
  }

  /** The walk ends at a cursor that has been seen before, with every tool up to there. */
  async listTools(signal: AbortSignal): Promise<ToolList> {
    const tools = new Map<string, string>();
    let bytes = 0;
    const cursors = new Set<string>();
    for (let cursor: string | undefined; ; ) {
      const request = { method: "tools/list", params: cursor === undefined ? {} : { cursor } } as const;
      const page = await this.#client.request(request, { signal, timeout: this.#timeoutMs });
      for (const tool of page.tools) {
        const json = JSON.stringify(tool);
        tools.set(tool.name, json);
        bytes += json.length;
      }
      cursor = page.nextCursor;
      bytes += cursor?.length ?? 0;
      if (!cursor || cursors.has(cursor)) break;
      if (cursors.add(cursor).size >= MAX_PAGES || tools.size > MAX_OPERATIONS || bytes > MAX_LIST_MB * 2 ** 20) {
        const text = `The MCP server's list of tools goes on past ${MAX_PAGES} pages or ${MAX_OPERATIONS} tools or ${MAX_LIST_MB} MB.`;
        throw new CuebusError("too_large", "TOO_LARGE", text);
      }
    }
    const info = this.#client.getServerVersion();
    return { title: info?.title ?? info?.name ?? "", tools: [...tools.values()], bytes };
  }

  async callTool(params: CallToolRequest["params"], { headers, signal }: CallOptions): Promise<CallToolResult> {
    // Progress is asked for, so that a long call which reports some is not timed out.
    const patience = { timeout: this.#timeoutMs, resetTimeoutOnProgress: true, onprogress: (): void => {} };
    try {
      return await this.#client.callTool(params, { headers, signal, ...patience });
    } catch (error) {
      if (this.isForgotten(error)) this.isUsable = false;
      if (error instanceof ProtocolError) return { isError: true, content: [{ type: "text", text: error.message }] };
      throw ownError(error) ?? error;
    }
  }

  /** The specification says 404 for an unknown session. The reference servers say 400. */
  isForgotten(error: unknown): boolean {
    return (
      error instanceof SdkHttpError && [400, 404].includes(error.status) && this.#transport.sessionId !== undefined
    );
  }

  async close(): Promise<void> {
    const transport = this.#transport;
    const isWelcome = this.isUsable && transport instanceof StreamableHTTPClientTransport;
    this.isUsable = false;
    if (isWelcome) {
      const patience = new Promise((resolve) => setTimeout(resolve, 1_000).unref());
      await Promise.race([transport.terminateSession().catch(() => {}), patience]);
    }
    await this.#client.close();
  }
}

/** `fetch` and the SDK wrap what our own connector throws. */
function ownError(error: unknown): CuebusError | undefined {
  if (error instanceof CuebusError) return error;
  return error instanceof Error ? ownError(error.cause) : undefined;
}
