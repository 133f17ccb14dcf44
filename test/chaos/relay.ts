import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A piece of network on loopback. While it is cut it says nothing, as a real one would: no refusal, and no close. */
export class Relay {
  readonly #server = createServer({ noDelay: true }, (socket) => this.#join(socket));
  readonly #sockets = new Set<Socket>();
  readonly #target: number;
  #backlog: { bytes: number; deliveries: (() => void)[] } | undefined;

  private constructor(target: number) {
    this.#target = target;
  }

  static async to(port: number): Promise<Relay> {
    const relay = new Relay(port);
    await once(relay.#server.listen(0, "127.0.0.1"), "listening");
    return relay;
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  cut(): void {
    this.#backlog ??= { bytes: 0, deliveries: [] };
  }

  /** What was held back arrives late, as when TCP sends it again, or is lost with its connection. Returns its size. */
  heal(fate: "late" | "lost"): number {
    const { bytes = 0, deliveries = [] } = this.#backlog ?? {};
    this.#backlog = undefined;
    if (fate === "late") for (const deliver of deliveries) deliver();
    else for (const socket of this.#sockets) socket.destroy();
    return bytes;
  }

  close(): void {
    this.#server.close();
    this.heal("lost");
  }

  #join(near: Socket): void {
    this.#keep(near);
    let far: Socket | undefined;
    // A NATS client waits for the server to speak first, so its attempt counts as a byte, as it does in TCP.
    this.#pass(1, () => {
      far = this.#keep(connect({ host: "127.0.0.1", port: this.#target, noDelay: true }));
      this.#forward(far, () => near);
    });
    this.#forward(near, () => far);
  }

  #forward(from: Socket, to: () => Socket | undefined): void {
    from.on("data", (chunk) => this.#pass(chunk.length, () => to()?.write(chunk)));
    from.on("close", () => this.#pass(0, () => to()?.destroySoon()));
  }

  #pass(bytes: number, deliver: () => void): void {
    if (!this.#backlog) return void deliver();
    this.#backlog.bytes += bytes;
    this.#backlog.deliveries.push(deliver);
  }

  #keep(socket: Socket): Socket {
    this.#sockets.add(socket);
    return socket.on("error", () => {}).on("close", () => this.#sockets.delete(socket));
  }
}
