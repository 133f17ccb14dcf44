// Hands one action, read from standard input, to the sandbox's browser, and prints the answer. Starts it if need be.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { connect } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const folder = join(homedir(), ".browser");
const path = join(folder, "socket");

async function dial() {
  const socket = connect(path);
  await once(socket, "connect");
  return socket;
}

async function start() {
  mkdirSync(folder, { recursive: true });
  const args = [fileURLToPath(new URL("serve.mjs", import.meta.url)), path, ...process.argv.slice(2)];
  const server = spawn(process.execPath, args, { detached: true, stdio: ["ignore", "pipe", "ignore"] });
  server.unref();
  const first = await server.stdout.iterator().next();
  server.stdout.destroy();
  if (String(first.value) !== "ready") throw new Error(`It did not start. ${first.value ?? ""}`);
  return dial();
}

try {
  const request = await text(process.stdin);
  const socket = await dial().catch(start);
  socket.end(request);
  const answer = await json(socket).catch(() => Promise.reject(new Error("It has ended, and its pages are gone.")));
  const { output, failed } = /** @type {{ output: string, failed: boolean }} */ (answer);
  process.stdout.write(`${output}\n`);
  process.exitCode = failed ? 1 : 0;
} catch (error) {
  console.log(`The browser failed. ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
