import { fileURLToPath, pathToFileURL } from "node:url";
import { dropSignalEchoes, PASSED_SIGNALS } from "./signals.mjs";

const ENTRY = fileURLToPath(new URL("entry.mjs", import.meta.url));

/**
 * Runs a script on the given Node as if it had been started in our place: in this process where that is possible, and
 * otherwise as a child that shares our signals and our end.
 * @param {string} node
 * @param {string} script
 * @param {string[]} args
 * @param {{ underNpm: boolean }} options
 */
export async function handOver(node, script, args, { underNpm }) {
  if (node === process.execPath) {
    if (underNpm) dropSignalEchoes();
    return runHere(script, args);
  }
  if (process.execve) return process.execve(node, [node, ENTRY, underNpm ? "npm" : "alone", script, ...args]);

  const { spawn } = await import("node:child_process");
  const child = spawn(node, [ENTRY, "child", script, ...args], { stdio: ["inherit", "inherit", "inherit", "pipe"] });
  for (const signal of PASSED_SIGNALS) process.on(signal, () => child.kill(signal));
  child.once("exit", (status, signal) => {
    if (!signal) process.exit(status);
    // A shell stops its script only if we die of the signal too. The status is for a signal that Node ignores.
    process.exitCode = 1;
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}

/**
 * @param {string} script
 * @param {string[]} args
 */
export async function runHere(script, args) {
  process.argv.splice(1, Infinity, script, ...args);
  await import(pathToFileURL(script).href);
}
