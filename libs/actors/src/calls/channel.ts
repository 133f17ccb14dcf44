// One end of a byte stream between two processes. Core NATS keeps order but may drop, so frames are numbered.
import { Duplex } from "node:stream";
import { CuebusError, type FailureKind, messageOf } from "@cuebus/system";
import { createInbox, type Msg, type NatsConnection, type Subscription } from "@nats-io/transport-node";
import { z } from "zod";
import { parseJson } from "../json.ts";

const Frame = { header: 0, data: 1, end: 2, credit: 3, close: 4 } as const;
const PREFIX_BYTES = 5;
const FRAME_BYTES = 128 * 1024;
/** How much may be on its way, or unread, before a writer waits. */
const WINDOW_BYTES = 1024 * 1024;
const BEAT_MS = 1_000;
/** Counted in beats, not time, so that a stall of our own is not blamed on the peer. */
const MAX_SILENT_BEATS = 15;
const NO_RESPONDERS = 503;
const MAX_MESSAGE_CHARS = 50_000;

const Failure = z.object({ kind: z.custom<FailureKind>(), reason: z.string(), message: z.string() });

type Done = (error?: Error | null) => void;

function peerLost(how: string): CuebusError {
  return new CuebusError("unavailable", "PEER_LOST", `The process at the other end ${how}.`);
}

function failureOf(error: Error): z.infer<typeof Failure> {
  const message = messageOf(error).slice(0, MAX_MESSAGE_CHARS);
  if (error instanceof CuebusError) return { kind: error.kind, reason: error.reason, message };
  return { kind: "unavailable", reason: "SERVICE_FAILED", message };
}

export class Channel extends Duplex {
  readonly inbox = createInbox();
  readonly #connection: NatsConnection;
  readonly #subscription: Subscription;
  readonly #onHeader: ((header: unknown) => void) | undefined;
  #peer: string | undefined;
  #heartbeat: NodeJS.Timeout | undefined;
  #silentBeats = 0;
  #peerEnded = false;
  readonly #out = { frames: 0, bytes: 0, credited: 0 };
  readonly #in = { frames: 0, bytes: 0, credited: 0 };
  #writing: { rest: Buffer; done: Done } | undefined;

  constructor(connection: NatsConnection, onHeader?: (header: unknown) => void) {
    super();
    this.#connection = connection;
    this.#onHeader = onHeader;
    this.#subscription = connection.subscribe(this.inbox, {
      callback: (error, message) => (error ? void this.destroy(error) : this.#receive(message)),
    });
    // A peer can fail at any moment, which must not end this process if nobody happens to listen.
    this.on("error", () => {});
  }

  /** The opener gives the header. Nothing happens at the other end before that arrives. */
  connect(peer: string, header?: Uint8Array): void {
    this.#peer = peer;
    this.#heartbeat = setInterval(() => this.#beat(), BEAT_MS).unref();
    if (header) this.#send(Frame.header, header);
  }

  override _write(chunk: Buffer, _encoding: string, done: Done): void {
    this.#writing = { rest: chunk, done };
    this.#pump();
  }

  override _final(done: Done): void {
    this.#send(Frame.end);
    done();
  }

  override _read(): void {
    if (this.#in.bytes - this.#in.credited < WINDOW_BYTES / 4) return;
    this.#in.credited = this.#in.bytes;
    this.#sendCredit();
  }

  override _destroy(error: Error | null, done: Done): void {
    this.#send(Frame.close, error ? Buffer.from(JSON.stringify(failureOf(error))) : undefined);
    this.#disconnect();
    done(error);
  }

  #pump(): void {
    const writing = this.#writing;
    if (!writing) return;
    while (this.#peer && writing.rest.length > 0) {
      if (this.#out.bytes - this.#out.credited >= WINDOW_BYTES) return;
      const piece = writing.rest.subarray(0, FRAME_BYTES);
      writing.rest = writing.rest.subarray(piece.length);
      this.#out.bytes += piece.length;
      this.#send(Frame.data, piece);
    }
    this.#writing = undefined;
    // An error would discard the peer's last words, so it waits until they are read.
    writing.done(writing.rest.length > 0 && this.readableLength === 0 ? peerLost("has closed the stream") : null);
  }

  #receive({ headers, data }: Msg): void {
    if (!this.#peer) return;
    if (headers?.code === NO_RESPONDERS) return void this.destroy(peerLost("is gone"));
    const frame = Buffer.from(data.buffer, data.byteOffset, data.length);
    if (frame.readUInt32BE(1) !== this.#in.frames++ >>> 0) return void this.destroy(peerLost("was cut off"));
    this.#silentBeats = 0;
    const payload = frame.subarray(PREFIX_BYTES);
    switch (frame[0]) {
      case Frame.header:
        this.#onHeader?.(parseJson(payload));
        break;
      case Frame.data:
        this.#in.bytes += payload.length;
        this.push(payload);
        break;
      case Frame.end:
        this.#peerEnded = true;
        this.push(null);
        break;
      case Frame.credit:
        this.#out.credited = payload.readDoubleBE();
        this.#pump();
        break;
      case Frame.close:
        this.#closedByPeer(payload);
        break;
    }
  }

  #closedByPeer(payload: Buffer): void {
    this.#disconnect();
    if (payload.length > 0) {
      const { kind, reason, message } = Failure.parse(parseJson(payload));
      this.destroy(new CuebusError(kind, reason, message));
    } else if (!this.#peerEnded) {
      this.destroy(peerLost("closed the stream before its end"));
    } else {
      this.#pump();
      // Later than the listeners of "end", one of which may be a pipe that ends our own direction.
      const close = (): void => void setImmediate(() => this.destroy());
      if (this.readableEnded) close();
      else this.once("end", close);
    }
  }

  #beat(): void {
    if (++this.#silentBeats > MAX_SILENT_BEATS) this.destroy(peerLost("has stopped answering"));
    else this.#sendCredit();
  }

  #sendCredit(): void {
    const payload = Buffer.alloc(8);
    payload.writeDoubleBE(this.#in.credited);
    this.#send(Frame.credit, payload);
  }

  #send(kind: number, payload: Uint8Array = Buffer.alloc(0)): void {
    if (!this.#peer) return;
    if (this.#connection.isClosed()) {
      this.#disconnect();
      return void this.destroy(new CuebusError("unavailable", "BUS_UNAVAILABLE", "The connection to NATS is closed."));
    }
    const prefix = Buffer.alloc(PREFIX_BYTES, kind);
    prefix.writeUInt32BE(this.#out.frames++ >>> 0, 1);
    // Given an address for replies, the server says so at once when nobody listens any more.
    this.#connection.publish(this.#peer, Buffer.concat([prefix, payload]), { reply: this.inbox });
  }

  #disconnect(): void {
    this.#peer = undefined;
    clearInterval(this.#heartbeat);
    this.#subscription.unsubscribe();
  }
}
