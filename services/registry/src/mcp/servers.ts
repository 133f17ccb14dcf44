// This replica's connections to MCP servers: one for each registration, opened when it is first needed.
import type { Bus } from "@cuebus/actors";
import { apiTable } from "@cuebus/registry";
import type { CallToolRequest, CallToolResult } from "@modelcontextprotocol/client";
import type { Network } from "../network.ts";
import type { CallOptions, Connection, ToolList } from "./connection.ts";
import type { McpServer } from "./transports.ts";

const IDLE_MS = 10 * 60_000;
const SWEEP_MS = 15_000;

interface Entry {
  server: McpServer;
  connection: Promise<Connection>;
  users: number;
  usedAt: number;
}

export class McpServers {
  readonly #bus: Bus;
  readonly #network: Network;
  readonly #timeoutMs: number;
  readonly #entries = new Map<string, Entry>();
  readonly #stopped = new AbortController();
  readonly #sweeper = setInterval(() => void this.#sweep().catch(() => {}), SWEEP_MS).unref();

  constructor(bus: Bus, network: Network, timeoutMs: number) {
    this.#bus = bus;
    this.#network = network;
    this.#timeoutMs = timeoutMs;
  }

  listTools(server: McpServer, signal: AbortSignal): Promise<ToolList> {
    return this.#use(server, (connection) => connection.listTools(signal));
  }

  /** A server that has forgotten us ran nothing, so any call is repeated. After a lost connection, only a read is. */
  async callTool(
    server: McpServer,
    params: CallToolRequest["params"],
    options: CallOptions & { canRepeat: boolean },
  ): Promise<CallToolResult> {
    let mayRepeat = false;
    const call = (connection: Connection): Promise<CallToolResult> =>
      connection.callTool(params, options).catch((error) => {
        mayRepeat = connection.isForgotten(error) || (!connection.isUsable && options.canRepeat);
        throw error;
      });
    try {
      return await this.#use(server, call);
    } catch (error) {
      if (!mayRepeat) throw error;
      return this.#use(server, call);
    }
  }

  async release(revision: string): Promise<void> {
    const entry = this.#entries.get(revision);
    if (entry) await this.#retire(entry);
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    this.#stopped.abort();
    await Promise.all([...this.#entries.values()].map(closeEntry));
    this.#entries.clear();
  }

  async #use<Result>(server: McpServer, work: (connection: Connection) => Promise<Result>): Promise<Result> {
    const entry = this.#entries.get(server.revision) ?? this.#open(server);
    entry.users++;
    let connection: Connection | undefined;
    try {
      connection = await entry.connection;
      return await work(connection);
    } finally {
      entry.users--;
      entry.usedAt = Date.now();
      if (!connection?.isUsable || this.#entries.get(server.revision) !== entry) void this.#retire(entry);
    }
  }

  #open(server: McpServer): Entry {
    const options = {
      network: this.#network,
      timeoutMs: this.#timeoutMs,
      signal: this.#stopped.signal,
      onClose: (): void => void this.#retire(entry),
    };
    const connection = import("./connection.ts").then(({ Connection }) => Connection.open(server, options));
    const entry: Entry = { server, connection, users: 0, usedAt: Date.now() };
    this.#entries.set(server.revision, entry);
    return entry;
  }

  /** New calls get a new connection. Those under way keep this one, and the last of them closes it. */
  async #retire(entry: Entry): Promise<void> {
    if (this.#entries.get(entry.server.revision) === entry) this.#entries.delete(entry.server.revision);
    if (entry.users === 0) await closeEntry(entry);
  }

  async #sweep(): Promise<void> {
    for (const entry of [...this.#entries.values()]) {
      if (entry.users > 0 || Date.now() - entry.usedAt < SWEEP_MS) continue;
      const { tenant, name, revision } = entry.server;
      const isCurrent = (await apiTable(this.#bus, tenant).get(name))?.revision === revision;
      if (!isCurrent || Date.now() - entry.usedAt > IDLE_MS) await this.#retire(entry);
    }
  }
}

function closeEntry({ connection }: Entry): Promise<void> {
  return connection.then((open) => open.close()).catch(() => {});
}
