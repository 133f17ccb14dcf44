// Three real servers on loopback, which a test may kill, freeze and restart.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { connect, createInbox } from "@nats-io/transport-node";
import { serverConfig } from "../nats/embedded.ts";
import { MAIL } from "../nats/stream-rules.ts";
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

/** `via(from, to, port)` gives the port by which one server reaches another's, so that a test can stand between them. */
export async function startTestCluster({ via = (_from, _to, port) => port } = {}) {
  const folder = await mkdtemp(join(tmpdir(), "cuebus-cluster-"));
  const token = randomBytes(24).toString("hex");
  const ports = await freePorts(6);
  const [clients, routes] = [ports.slice(0, 3), ports.slice(3)];
  // Servers pass each other's addresses on, which would be a way round `via`. So theirs is one that hangs up.
  const deadEnd = createServer((socket) => socket.destroy());
  await once(deadEnd.listen(0, "127.0.0.1").unref(), "listening");
  const urlOf = (port) => `nats://${token}@127.0.0.1:${port}`;
  const nodes = await Array.fromAsync(clients, async (port, index) => {
    const [name, config, store] = [`node${index}`, join(folder, `${index}.conf`), join(folder, String(index))];
    const peers = await Array.fromAsync(routes, (route, to) => (to === index ? route : via(index, to, route)));
    const cluster = [
      `name: test, listen: "127.0.0.1:${routes[index]}"`,
      `advertise: "127.0.0.1:${deadEnd.address().port}", no_advertise: true`,
      `authorization { user: peer, password: "${token}" }`,
      `routes: [${peers.map((peer) => `"nats://peer:${token}@127.0.0.1:${peer}"`)}]`,
    ];
    const own = `server_name: ${name}\ncluster { ${cluster.join(", ")} }\n`;
    await writeFile(config, serverConfig(`127.0.0.1:${port}`, token) + own);
    return Object.assign(natsProcess(config, store), { name, port, store });
  });
  await Promise.all(nodes.map((node) => node.start()));
  return {
    url: clients.map(urlOf).join(","),
    urlOf,
    nodes,
    /** Whether a message gets from one server to another within `ms`. */
    async passes(from, to, ms) {
      const open = ({ port }) => connect({ servers: `127.0.0.1:${port}`, token });
      const [sender, receiver] = await Promise.all([nodes[from], nodes[to]].map(open));
      const [subject, arrived] = [createInbox(), Promise.withResolvers()];
      receiver.subscribe(subject, { callback: () => arrived.resolve(true) });
      const timers = [setInterval(() => sender.publish(subject), 50), setTimeout(() => arrived.resolve(false), ms)];
      const passed = await arrived.promise;
      timers.forEach(clearTimeout);
      await Promise.all([sender.close(), receiver.close()]);
      return passed;
    },
    async stop() {
      deadEnd.close();
      await Promise.all(nodes.map((node) => node.stop()));
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/** Whether every stream and every queue has a leader, and both its other copies are up to date. */
export async function isInStep({ link: { manager } }) {
  const lists = [manager.streams.list(), manager.consumers.list(MAIL)].map((list) => Array.fromAsync(list));
  const [streams, queues] = await Promise.all(lists);
  const isWhole = ({ cluster }) => cluster?.leader && cluster.replicas?.filter(({ current }) => current).length === 2;
  return streams.length === 4 && [...streams, ...queues].every(isWhole);
}
