// Three real servers on loopback, which a test may kill, freeze and restart.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { serverConfig } from "../nats/embedded.ts";
import { NATS_SERVER } from "./index.ts";

/** Below the range that the system hands out, so that no other socket takes one while its owner restarts. */
export async function freePorts(count) {
  const servers = [];
  while (servers.length < count) {
    const server = createServer().listen(10_000 + Math.floor(Math.random() * 20_000), "127.0.0.1");
    await once(server, "listening").then(
      () => servers.push(server),
      () => {},
    );
  }
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** A server from a configuration file. `start` can be called again once it has ended. */
export function natsProcess(config, folder) {
  const node = {
    child: undefined,
    log: [],
    async start() {
      const child = spawn(NATS_SERVER, ["--config", config, "--store_dir", folder], {
        stdio: ["ignore", "ignore", "pipe"],
      });
      const kill = () => child.kill("SIGKILL");
      process.once("exit", kill);
      node.child = child;
      const { promise, resolve, reject } = Promise.withResolvers();
      createInterface({ input: child.stderr }).on("line", (line) => {
        node.log.push(line);
        if (line.endsWith("Server is ready")) resolve();
      });
      child.once("error", reject).once("close", () => {
        process.off("exit", kill);
        reject(new Error(`nats-server ended:\n${node.log.slice(-5).join("\n")}`));
      });
      await promise;
    },
    async stop(signal = "SIGKILL") {
      const { child } = node;
      if (child?.exitCode !== null || child.signalCode) return;
      child.kill(signal);
      await once(child, "close");
    },
  };
  return node;
}

export async function startTestCluster() {
  const folder = await mkdtemp(join(tmpdir(), "cuebus-cluster-"));
  const token = randomBytes(24).toString("hex");
  const ports = await freePorts(6);
  const [clients, routes] = [ports.slice(0, 3), ports.slice(3)];
  const peers = routes.map((port) => `"nats://peer:${token}@127.0.0.1:${port}"`);
  const nodes = await Array.fromAsync(clients, async (port, index) => {
    const config = join(folder, `${index}.conf`);
    const login = `authorization { user: peer, password: "${token}" }`;
    const cluster = `cluster { name: test, listen: "127.0.0.1:${routes[index]}", ${login}, routes: [${peers}] }`;
    await writeFile(config, `${serverConfig(`127.0.0.1:${port}`, token)}server_name: node${index}\n${cluster}\n`);
    return natsProcess(config, join(folder, String(index)));
  });
  await Promise.all(nodes.map((node) => node.start()));
  return {
    url: clients.map((port) => `nats://${token}@127.0.0.1:${port}`).join(","),
    nodes,
    async stop() {
      await Promise.all(nodes.map((node) => node.stop()));
      await rm(folder, { recursive: true, force: true });
    },
  };
}
