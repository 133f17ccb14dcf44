// A sandbox's only ways out: Unix sockets of this service. A socket tells whose task a connection is, and since each
// running command has one to itself, whose call.
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { chmod, writeFile } from "node:fs/promises";
import { createServer, type Server, type Socket } from "node:net";
import { join } from "node:path";
import { hasProxy } from "@cuebus/system/proxy";
import type { Enclosure } from "../host.ts";
import type { HostAccess } from "./access.ts";
import type { Authority } from "./authority.ts";
import { Caller, type Logbook } from "./logbook.ts";
import type { Gate } from "./proxy.ts";

const MAX_CONNECTIONS = 512;
const BROWSER_LANE = "browser";
const BUNDLE_VARIABLES = ["SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "REQUESTS_CA_BUNDLE", "PIP_CERT"];

/** How a command gets out. The supervisor adds the proxy's variables for `socket`. */
export interface Route {
  socket: string;
  env: Record<string, string>;
}

interface Lane {
  name: string;
  caller: Caller | undefined;
  server: Server;
  listening: Promise<void>;
}

let authority: Promise<Authority> | undefined;

function loadAuthority(): Promise<Authority> {
  authority ??= import("./authority.ts").then((module) => module.createAuthority());
  return authority;
}

export class Exits {
  readonly #enclosure: Enclosure;
  readonly #access: HostAccess;
  readonly #logbook: Logbook;
  readonly #lanes = new Map<string, Lane>();
  readonly #connections = new Set<Socket>();
  readonly #closed = new AbortController();
  readonly #load = { requests: 0 };
  #trust: Promise<Route["env"]> | undefined;

  constructor(enclosure: Enclosure, access: HostAccess, logbook: Logbook) {
    this.#enclosure = enclosure;
    this.#access = access;
    this.#logbook = logbook;
    enclosure.channel.exited.then(() => this.#close());
  }

  async forCommand<T>(caller: Caller, work: (route: Route) => Promise<T>): Promise<T> {
    let number = 0;
    while (this.#lanes.get(String(number))?.caller) number++;
    try {
      return await this.#occupy(String(number), caller, work);
    } finally {
      caller.takeOver(this.#logbook.takeBackground());
    }
  }

  /** One call at a time. The browser outlives its calls, so it is made to trust hosts that are registered later. */
  forBrowser<T>(caller: Caller, work: (route: Route, keyHash: string) => Promise<T>): Promise<T> {
    return this.#occupy(BROWSER_LANE, caller, async (route) => work(route, (await loadAuthority()).keyHash));
  }

  async #occupy<T>(name: string, caller: Caller, work: (route: Route) => Promise<T>): Promise<T> {
    this.#closed.signal.throwIfAborted();
    const lane = this.#lanes.get(name) ?? this.#open(name);
    lane.caller = caller;
    try {
      const [{ ownNames, hasRegistered }] = await Promise.all([this.#access.outlook(), lane.listening]);
      const socket = join(this.#enclosure.run, name);
      const own = ownNames.join();
      if (hasRegistered || hasProxy()) this.#trust ??= this.#writeTrust();
      const trust = await this.#trust;
      return await work({ socket, env: { CUEBUS_SOCKET: socket, NO_PROXY: own, no_proxy: own, ...trust } });
    } finally {
      lane.caller = undefined;
      caller.hasLeft = true;
    }
  }

  #open(name: string): Lane {
    const path = join(this.#enclosure.folder, "run", name);
    const server = createServer({ pauseOnConnect: true, allowHalfOpen: true }).listen(path);
    // The sandbox's folder keeps other users out.
    const listening = once(server, "listening").then(() => chmodSync(path, 0o666));
    const lane: Lane = { name, caller: undefined, server, listening };
    let proxy: Promise<(socket: Socket) => void> | undefined;
    server.on("error", () => {});
    server.on("connection", (socket) => {
      socket.on("error", () => {}).on("close", () => this.#connections.delete(socket));
      if (this.#connections.add(socket).size > MAX_CONNECTIONS) return void socket.destroy();
      proxy ??= import("./proxy.ts").then(({ createProxy }) => createProxy(this.#gateOf(lane)));
      proxy.then((serve) => serve(socket)).catch(() => socket.destroy());
    });
    this.#lanes.set(name, lane);
    return lane;
  }

  #gateOf(lane: Lane): Gate {
    return {
      access: this.#access,
      signal: this.#closed.signal,
      load: this.#load,
      authority: loadAuthority,
      witness: () => {
        const { caller } = lane;
        return (happening) => {
          // What a page asks for between two calls is journaled, and is of no concern to any agent.
          const isIdlePage = lane.name === BROWSER_LANE && (!caller || caller.hasLeft);
          this.#logbook.note(isIdlePage ? new Caller() : caller, happening);
        };
      },
    };
  }

  async #writeTrust(): Promise<Route["env"]> {
    const { certificate, bundle } = await loadAuthority();
    const write = async (name: string, text: string): Promise<string> => {
      const path = join(this.#enclosure.folder, "run", name);
      await writeFile(path, text);
      await chmod(path, 0o644);
      return join(this.#enclosure.run, name);
    };
    const [own, all] = await Promise.all([write("proxy.pem", certificate), write("authorities.pem", bundle)]);
    return { NODE_EXTRA_CA_CERTS: own, ...Object.fromEntries(BUNDLE_VARIABLES.map((name) => [name, all])) };
  }

  #close(): void {
    this.#closed.abort(new Error("it was closed"));
    for (const { server } of this.#lanes.values()) server.close();
    for (const socket of this.#connections) socket.destroy();
  }
}
