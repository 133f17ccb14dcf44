// A sandbox's only ways out: Unix sockets of this service. A socket tells whose task a connection is, and since each
// running command has one to itself, whose call it most likely is. What it may do does not rest on that guess.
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
import { Occupancy, type Tenure } from "./occupancy.ts";
import type { Gate } from "./proxy.ts";

const MAX_CONNECTIONS = 512;
const BROWSER_LANE = "browser";
const BUNDLE_VARIABLES = ["SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "REQUESTS_CA_BUNDLE", "PIP_CERT"];
const NARROWED =
  "an agent with fewer permissions has run commands here, and processes still run that cannot be told from its own. " +
  "Until every background process has ended, commands get only the hosts and APIs that you both may use";

/** How a command gets out. The supervisor adds the proxy's variables for `socket`. */
export interface Route {
  socket: string;
  env: Record<string, string>;
}

interface Lane {
  /** Of its socket. No tenure has one of an earlier tenure, on which connections may still be waiting. */
  file: string;
  tenure: Tenure;
  isBrowser: boolean;
  caller: Caller | undefined;
  /** The caller gets less than its own policy allows. */
  isNarrowed: boolean;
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
  readonly #occupancy: Occupancy;
  readonly #lanes = new Map<string, Lane>();
  readonly #connections = new Set<Socket>();
  readonly #closed = new AbortController();
  readonly #load = { requests: 0 };
  #trust: Promise<Route["env"]> | undefined;

  constructor(enclosure: Enclosure, access: HostAccess, logbook: Logbook) {
    this.#enclosure = enclosure;
    this.#access = access;
    this.#logbook = logbook;
    this.#occupancy = new Occupancy(enclosure.channel);
    enclosure.channel.exited.then(() => this.#close());
  }

  async forCommand<T>(caller: Caller, work: (route: Route) => Promise<T>): Promise<T> {
    try {
      return await this.#occupy(caller, false, work);
    } finally {
      caller.takeOver(this.#logbook.takeBackground());
    }
  }

  /** One call at a time. The browser outlives its calls, so it is made to trust hosts that are registered later. */
  forBrowser<T>(caller: Caller, work: (route: Route, keyHash: string) => Promise<T>): Promise<T> {
    return this.#occupy(caller, true, async (route) => work(route, (await loadAuthority()).keyHash));
  }

  #occupy<T>(caller: Caller, isBrowser: boolean, work: (route: Route) => Promise<T>): Promise<T> {
    return this.#occupancy.host(caller.policy, (tenure, isNarrowed) => {
      this.#closed.signal.throwIfAborted();
      const fileOf = (name: string | number): string => (tenure.number > 0 ? `${name}.${tenure.number}` : `${name}`);
      let number = 0;
      while (this.#lanes.get(fileOf(number))?.caller) number++;
      const file = fileOf(isBrowser ? BROWSER_LANE : number);
      const lane = this.#lanes.get(file) ?? this.#open(file, tenure, isBrowser);
      return this.#use(Object.assign(lane, { isNarrowed }), caller, work);
    });
  }

  async #use<T>(lane: Lane, caller: Caller, work: (route: Route) => Promise<T>): Promise<T> {
    lane.caller = caller;
    try {
      const outlook = this.#access.outlook(lane.tenure.policy);
      const [{ ownNames, hasRegistered }] = await Promise.all([outlook, lane.listening]);
      const socket = join(this.#enclosure.run, lane.file);
      const own = ownNames.join();
      if (hasRegistered || hasProxy()) this.#trust ??= this.#writeTrust();
      const trust = await this.#trust;
      return await work({ socket, env: { CUEBUS_SOCKET: socket, NO_PROXY: own, no_proxy: own, ...trust } });
    } finally {
      lane.caller = undefined;
      caller.hasLeft = true;
    }
  }

  #open(file: string, tenure: Tenure, isBrowser: boolean): Lane {
    const path = join(this.#enclosure.folder, "run", file);
    const server = createServer({ pauseOnConnect: true, allowHalfOpen: true }).listen(path);
    // The sandbox's folder keeps other users out.
    const listening = once(server, "listening").then(() => chmodSync(path, 0o666));
    const lane: Lane = { file, tenure, isBrowser, caller: undefined, isNarrowed: false, server, listening };
    let proxy: Promise<(socket: Socket) => void> | undefined;
    server.on("error", () => {});
    server.on("connection", (socket) => {
      socket.on("error", () => {}).on("close", () => this.#connections.delete(socket));
      if (this.#connections.add(socket).size > MAX_CONNECTIONS) return void socket.destroy();
      proxy ??= import("./proxy.ts").then(({ createProxy }) => createProxy(this.#gateOf(lane)));
      proxy.then((serve) => serve(socket)).catch(() => socket.destroy());
    });
    this.#lanes.set(file, lane);
    tenure.addEventListener("end", () => {
      this.#lanes.delete(file);
      server.close();
    });
    return lane;
  }

  #gateOf(lane: Lane): Gate {
    return {
      access: this.#access,
      tenure: lane.tenure,
      signal: this.#closed.signal,
      load: this.#load,
      authority: loadAuthority,
      witness: () => {
        const { caller } = lane;
        if (lane.isNarrowed) caller?.hear({ notice: NARROWED });
        return (happening) => {
          // What a page asks for between two calls is journaled, and is of no concern to any agent.
          const isIdlePage = lane.isBrowser && (!caller || caller.hasLeft);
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
