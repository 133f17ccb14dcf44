import { spawn } from "node:child_process";
import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";

// The command gets a process group of its own, which ends when our pipe closes. The kernel closes it however we end,
// so no compiler or download outlives the launcher.
const TETHER = `
exec 9<&0 </dev/null
{ read -r _ <&9; kill -s KILL 0; } >/dev/null 2>&1 &
exec "$@" 9<&-`;

const KEPT_CHARACTERS = 16_000;
const SHOWN_LINES = 12;

/**
 * Runs a program to its end and returns the end of what it printed. A failure's message holds its last lines.
 * @param {string} program
 * @param {string[]} args
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv, timeoutSeconds?: number }} [options] `env` adds to our own.
 * @returns {Promise<string>}
 */
export function runCommand(program, args, { cwd, env, timeoutSeconds = 1800 } = {}) {
  const child = spawn("/bin/sh", ["-c", TETHER, "sh", program, ...args], {
    cwd,
    env: { ...process.env, NO_COLOR: "1", ...env },
    detached: true,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      output = (output + text).slice(-KEPT_CHARACTERS);
    });
  }
  return new Promise((resolve, reject) => {
    /** @param {string} outcome */
    const fail = (outcome) => {
      const lines = stripVTControlCharacters(output).split(/[\r\n]+/);
      const last = lines.filter((line) => line.trim()).slice(-SHOWN_LINES);
      reject(new Error([`${basename(program)} ${outcome}`, ...last].join("\n")));
    };
    const timer = setTimeout(() => {
      child.stdin.destroy();
      fail(`did not finish in ${timeoutSeconds} s`);
    }, timeoutSeconds * 1000);
    child.once("error", reject);
    child.once("close", (status, signal) => {
      clearTimeout(timer);
      if (status === 0) resolve(output);
      else fail(signal ? `was ended by ${signal}` : `exited with status ${status}`);
    });
  });
}
