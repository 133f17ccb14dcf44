import { CuebusError, messageOf } from "@cuebus/system";
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { type ConnectionOptions, connect, type NatsConnection } from "@nats-io/transport-node";
import type { ZodType } from "zod";
import { type ContextKey, subjectOf, type TaskKey } from "./address.ts";
import { Blobs } from "./blobs.ts";
import { Journals } from "./journals.ts";
import { Mailboxes } from "./mailboxes.ts";
import { REQUEST_TIMEOUT_MS } from "./persist.ts";
import { ensureStreams, type Link } from "./streams.ts";
import { Table } from "./tables.ts";

/** The oldest server with every fix that the protocol relies on. */
const MIN_SERVER_VERSION = "2.15.1";

export interface BusOptions {
  /** One or more, with commas between: `nats://[TOKEN@ | USER:PASSWORD@]HOST:PORT`, or `tls://…`. */
  url: string;
  /** Copies of each stream, when they are first made. */
  replicas?: number;
}

/** All that cuebus stores and sends. */
export class Bus {
  /** For this library's own use. */
  readonly link: Link;
  readonly mail: Mailboxes;
  readonly journals: Journals;

  constructor(link: Link) {
    this.link = link;
    this.mail = new Mailboxes(link);
    this.journals = new Journals(link);
  }

  blobs(context: ContextKey): Blobs {
    return new Blobs(this.link, context);
  }

  table<Value>(name: string, tenant: string, schema: ZodType<Value>): Table<Value> {
    return new Table(this.link, name, tenant, schema);
  }

  /** Tells whoever listens to the task right now. Nothing is stored, and it may be lost. */
  announce(task: TaskKey, value: unknown): void {
    this.link.connection.publish(announcementSubject(task), JSON.stringify(value));
  }

  onAnnouncement<Value>(task: TaskKey, schema: ZodType<Value>, listener: (value: Value) => void): () => void {
    const subscription = this.link.connection.subscribe(announcementSubject(task), {
      callback(error, message) {
        const value = error ? undefined : schema.safeParse(message.json());
        if (value?.success) listener(value.data);
      },
    });
    return () => subscription.unsubscribe();
  }

  /** Whether JetStream answers right now. */
  isReady(): Promise<boolean> {
    return this.link.manager.getAccountInfo().then(
      () => true,
      () => false,
    );
  }

  get serverVersion(): string | undefined {
    return this.link.connection.info?.version;
  }

  close(): Promise<void> {
    return this.link.connection.close();
  }
}

function announcementSubject({ tenant, context, task }: TaskKey): string {
  return subjectOf("announce", tenant, context, task);
}

export async function connectBus({ url, replicas = 1 }: BusOptions): Promise<Bus> {
  const options = connectionOptions(url);
  const where = `NATS at ${options.servers}`;
  let connection: NatsConnection;
  try {
    connection = await connect(options);
  } catch (cause) {
    throw new CuebusError("unavailable", "BUS_UNAVAILABLE", `Cannot connect to ${where}: ${messageOf(cause)}`, {
      cause,
    });
  }
  try {
    const version = connection.info?.version ?? "0";
    if (version.localeCompare(MIN_SERVER_VERSION, "en", { numeric: true }) < 0) {
      const text = `${where} is version ${version}, and cuebus needs ${MIN_SERVER_VERSION} or later.`;
      throw new CuebusError("misconfigured", "BUS_TOO_OLD", text);
    }
    if (!connection.info?.jetstream) {
      throw new CuebusError("misconfigured", "BUS_WITHOUT_JETSTREAM", `${where} does not have JetStream turned on.`);
    }
    const timeout = REQUEST_TIMEOUT_MS;
    const manager = await jetstreamManager(connection, { checkAPI: false, timeout });
    const link = { connection, jetstream: jetstream(connection, { timeout }), manager };
    await ensureStreams(link, replicas);
    return new Bus(link);
  } catch (error) {
    await connection.close();
    throw error;
  }
}

function connectionOptions(urls: string): ConnectionOptions {
  const servers = urls.split(",").map((text) => {
    const url = URL.parse(text.includes("://") ? text.trim() : `nats://${text.trim()}`);
    // The text is not repeated, since it may hold a password.
    if (!url?.hostname) throw new CuebusError("misconfigured", "BAD_NATS_URL", "The NATS URL is not nats://HOST:PORT.");
    return url;
  });
  const login = servers.find((server) => server.username);
  const [user, pass] = [login?.username, login?.password].map((part) => part && decodeURIComponent(part));
  return {
    servers: servers.map((server) => server.host),
    ...(pass ? { user, pass } : { token: user }),
    ...(servers.some((server) => server.protocol === "tls:") && { tls: {} }),
    name: "cuebus",
    timeout: REQUEST_TIMEOUT_MS,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 250,
    // The client otherwise captures a stack trace for every request, in case it times out.
    noAsyncTraces: true,
  };
}
