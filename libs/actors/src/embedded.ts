import { randomBytes } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { CuebusError, type Logger, lockFile, spawnTethered } from "@cuebus/system";

/** A server whose parent was just killed needs a moment to close its store. */
const WAIT_FOR_STORE_MS = 20_000;
const LOG_LINES_KEPT = 8;

export interface EmbeddedNatsOptions {
  /** Where the streams are stored. */
  folder: string;
  /** The nats-server program. */
  program: string;
  log: Logger;
  /** A free one by default. */
  port?: number;
  /** A new one by default. */
  token?: string;
  /** By default, three quarters of what is free on the disk. */
  storeLimitMb?: number | undefined;
}

export interface EmbeddedNats {
  /** Holds the credential. */
  url: string;
  token: string;
  exited: Promise<number>;
  stop(): Promise<void>;
}

export function serverConfig(listen: string, token: string, storeLimitMb?: number): string {
  const limit = storeLimitMb === undefined ? "" : `, max_file_store: ${storeLimitMb * 1024 * 1024}`;
  return `listen: "${listen}"\nauthorization { token: "${token}" }\njetstream { sync_interval: always${limit} }\n`;
}

/** Starts a real nats-server on loopback, which ends when this process does. */
export async function startEmbeddedNats(options: EmbeddedNatsOptions): Promise<EmbeddedNats> {
  const { folder, program, log, port = -1, token = randomBytes(24).toString("hex") } = options;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // nats-server takes no lock of its own, and two servers on one store would ruin it.
  const lock = await lockFile(join(folder, "lock"), { waitMs: WAIT_FOR_STORE_MS });
  if (!lock) throw new CuebusError("conflict", "STORE_IN_USE", `Another nats-server is using ${folder}.`);
  const config = join(folder, "server.conf");
  let server: ReturnType<typeof spawnTethered>;
  try {
    await writeFile(config, serverConfig(`127.0.0.1:${port}`, token, options.storeLimitMb), { mode: 0o600 });
    server = spawnTethered(program, ["--config", config, "--store_dir", folder], {
      holdFd: lock.fd,
      env: { PATH: process.env.PATH },
    });
  } finally {
    // The server's copy of the descriptor keeps the lock.
    lock.close();
  }

  const { promise: address, resolve, reject } = Promise.withResolvers<string>();
  const recent: string[] = [];
  let listening = "";
  createInterface({ input: server.stderr }).on("line", (line) => {
    log[/\[(ERR|FTL)]/.test(line) ? "error" : "debug"]({ from: "nats-server" }, line);
    if (recent.push(line) > LOG_LINES_KEPT) recent.shift();
    listening = /Listening for client connections on (\S+)/.exec(line)?.[1] ?? listening;
    if (line.endsWith("Server is ready")) resolve(listening);
  });
  void server.exited.then(() =>
    reject(new CuebusError("unavailable", "BUS_UNAVAILABLE", `${program} did not start:\n${recent.join("\n")}`)),
  );
  return { url: `nats://${token}@${await address}`, token, exited: server.exited, stop: server.stop };
}
