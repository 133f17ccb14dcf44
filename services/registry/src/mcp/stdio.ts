// A server that is a process of this host. The SDK's own transport parses a line before we can see it, and ends only the
// shell, which leaves behind what that has started, such as the server under `npx` and the server's browser.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { proxyVariables } from "@cuebus/system/proxy";
import { deserializeMessage, type JSONRPCMessage, type Transport } from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { overLimit } from "../network.ts";
import { MAX_MESSAGE_BYTES, seal } from "./messages.ts";

/** The kernel closes descriptor 3 however we end. The server then has two seconds to leave, before its group is ended. */
const TETHER = `
{ read -r _ <&3; sleep 2; trap '' TERM; kill 0; sleep 2; kill -9 0; } >/dev/null 2>&1 &
exec /bin/sh -c "$1" 3<&-`;
/** A process that the server has left behind can keep its output open. */
const LAST_WORDS_MS = 500;
/** Behind a proxy that inspects TLS, a server that npx or uvx has to fetch needs the same authorities as we do. */
const TRUST_VARIABLES = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE"];

export interface Launch {
  command: string;
  directory: string | undefined;
  env: Record<string, string>;
  onStderr(text: string): void;
  /** The connection is of no more use. */
  onFault(error: Error): void;
}

export class ProcessTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #launch: Launch;
  #child: ChildProcess | undefined;
  #ended: Promise<void> | undefined;

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  /** By these two the SDK knows a process, whose silence at a question about versions is an answer too. */
  get pid(): number | undefined {
    return this.#child?.pid;
  }

  get stderr(): Readable | null | undefined {
    return this.#child?.stderr;
  }

  async start(): Promise<void> {
    const { command, directory, env, onStderr, onFault } = this.#launch;
    const trust = Object.fromEntries(TRUST_VARIABLES.map((name) => [name, process.env[name]]));
    const child = spawn("/bin/sh", ["-c", TETHER, "sh", command], {
      // Only HOME, PATH, the proxy and the like, so the server sees none of this service's keys.
      env: { ...getDefaultEnvironment(), ...proxyVariables(), ...trust, ...env },
      cwd: directory !== undefined && existsSync(directory) ? directory : undefined,
      detached: true,
      stdio: ["pipe", "pipe", "pipe", "pipe"],
    });
    await once(child, "spawn");
    this.#child = child;
    for (const stream of child.stdio) stream?.on("error", () => {});
    child.stderr.setEncoding("utf8").on("data", onStderr);
    const output = Promise.allSettled([this.#read(child.stdout).catch(onFault), finished(child.stderr)]);
    this.#ended = once(child, "exit").then(async () => {
      await Promise.race([output, sleep(LAST_WORDS_MS, 0, { ref: false })]);
      this.onclose?.();
      for (const stream of child.stdio) stream?.destroy();
    });
  }

  /** If it cannot be written, the process has gone, which its exit reports. */
  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin?.write(`${JSON.stringify(message)}\n`);
  }

  async close(): Promise<void> {
    this.#child?.stdin?.end();
    this.#child?.stdio[3]?.destroy();
    await this.#ended;
  }

  async #read(stdout: Readable): Promise<void> {
    let [line, size] = ["", 0];
    for await (const text of stdout.setEncoding("utf8")) {
      for (const [index, piece] of String(text).split("\n").entries()) {
        if (index > 0) {
          this.#deliver(line);
          [line, size] = ["", 0];
        }
        line += piece;
        size += Buffer.byteLength(piece);
        if (size > MAX_MESSAGE_BYTES) throw overLimit("The reply", MAX_MESSAGE_BYTES);
      }
    }
  }

  #deliver(line: string): void {
    try {
      this.onmessage?.(deserializeMessage(seal(line.trim())));
    } catch {
      // Many servers also print words for people there.
      this.#launch.onStderr(`${line}\n`);
    }
  }
}
