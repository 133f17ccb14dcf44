import type { Duplex } from "node:stream";
import { CuebusError } from "@cuebus/system";
import type { ZodType } from "zod";
import { subjectOf, type TaskKey, type ThreadKey } from "./address.ts";
import { type AskOptions, ask, type RequestHandler, serve } from "./calls/requests.ts";
import { type OpenOptions, openStream, type Service, type StreamHandler, serveStream } from "./calls/services.ts";
import { Journals } from "./journal/journals.ts";
import { Mailboxes } from "./mail/mailboxes.ts";
import { countBacklogs } from "./mail/peers.ts";
import type { Link } from "./nats/link.ts";
import { Room, type RoomOptions } from "./nats/room.ts";
import { MAIL } from "./nats/stream-rules.ts";
import type { Streams } from "./nats/streams.ts";
import { type BlobOwner, Blobs } from "./store/blobs.ts";
import type { TableOptions } from "./store/row-cipher.ts";
import { TableRows } from "./store/table-rows.ts";
import { Table } from "./store/tables.ts";
import { Threads } from "./store/threads.ts";
import { Holds } from "./worker/holds.ts";
import { type Observer, Observers, type Slots } from "./worker/observers.ts";
import { Tenancy } from "./worker/tenancy.ts";

export interface QueueDepth {
  role: string;
  /** Letters that have no slot yet. */
  waiting: number;
  running: number;
}

/** All that cuebus stores and sends. */
export class Bus {
  /** For this library's own use. */
  readonly link: Link;
  /** Likewise. */
  readonly watchers = new Observers();
  readonly holds = new Holds();
  readonly tenancy = new Tenancy();
  readonly mail: Mailboxes;
  readonly journals: Journals;
  readonly threads: Threads;
  readonly streams: Streams;
  readonly #room: Room;

  constructor(link: Link, streams: Streams, options: RoomOptions) {
    this.link = link;
    this.streams = streams;
    this.#room = new Room(link, streams, options);
    this.mail = new Mailboxes(link, this.#room);
    this.threads = new Threads(link);
    this.journals = new Journals(link, this.threads);
  }

  blobs(thread: ThreadKey): Blobs {
    return new Blobs(this.link, thread);
  }

  /** The blobs of something that a tenant keeps, such as a document. They stay until they are freed. */
  blobsOf(owner: BlobOwner): Blobs {
    return new Blobs(this.link, owner);
  }

  table<Value>(
    name: string,
    tenant: string,
    schema: ZodType<Value>,
    options?: TableOptions<NoInfer<Value>>,
  ): Table<Value> {
    return new Table(this.link, name, tenant, schema, options);
  }

  everyTenant<Value>(name: string, schema: ZodType<Value>): TableRows<Value> {
    return new TableRows(this.link, name, undefined, schema);
  }

  /** Answers `ask`, as one of any number of replicas. A CuebusError that the handler throws reaches the asker. */
  serve<Request>(name: string, schema: ZodType<Request>, handler: RequestHandler<Request>): Promise<Service> {
    return serve(this.link.connection, name, schema, handler);
  }

  /** Asks any one replica. Nothing is stored, and a handler that has begun is never begun again. */
  ask<Response>(name: string, request: unknown, schema: ZodType<Response>, options?: AskOptions): Promise<Response> {
    return ask(this.link, name, request, schema, options);
  }

  /** Answers `openStream`. The stream stays open when the handler returns, and is destroyed if it throws. */
  serveStream<Header>(name: string, schema: ZodType<Header>, handler: StreamHandler<Header>): Promise<Service> {
    return serveStream(this.link.connection, name, schema, handler);
  }

  /** A byte stream to any one replica, half-open like a socket. It fails when the peer vanishes, or `signal` aborts. */
  openStream(name: string, header: unknown, options?: OpenOptions): Promise<Duplex> {
    return openStream(this.link, name, header, options);
  }

  /** Throws STORE_FULL when the store is nearly full. Call it before accepting new work. */
  ensureRoom(): Promise<void> {
    return this.#room.ensure();
  }

  /** Observes every worker on this bus. */
  observe(observer: Observer): () => void {
    this.watchers.observers.add(observer);
    return () => this.watchers.observers.delete(observer);
  }

  slots(): Slots[] {
    return [...this.watchers.workers].map((worker) => worker.slots);
  }

  /** Of the whole deployment, for each role that has ever been served. */
  async queueDepths(): Promise<QueueDepth[]> {
    const backlogs = await countBacklogs(this.link);
    const consumers = await Array.fromAsync(this.link.manager.consumers.list(MAIL));
    return consumers.map(({ name: role, num_pending, num_ack_pending }) => {
      const pulled = Math.min(backlogs.get(role) ?? 0, num_ack_pending);
      return { role, waiting: num_pending + pulled, running: num_ack_pending - pulled };
    });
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

  /** Why this process cannot work right now, if it cannot. */
  async trouble(): Promise<string | undefined> {
    try {
      await this.streams.look();
    } catch (error) {
      return error instanceof CuebusError ? error.message : "NATS does not answer.";
    }
    return [...this.watchers.workers].find((worker) => worker.trouble)?.trouble;
  }

  async isReady(): Promise<boolean> {
    return (await this.trouble()) === undefined;
  }

  /** Not while replicas of 0.1.0 share the bus. */
  get isEncrypting(): boolean {
    return this.link.keys.isOn;
  }

  get serverVersion(): string | undefined {
    return this.link.connection.info?.version;
  }

  close(): Promise<void> {
    return this.link.connection.close();
  }
}

function announcementSubject({ tenant, thread, task }: TaskKey): string {
  return subjectOf("announce", tenant, thread, task);
}
