// How long `npm start -- run` takes in a fresh clone with an empty home folder, and then again.
// Usage: npm run bench cold-start PATH [UID]
// PATH is the one that a new user would have. With a UID, which takes root, the clone is run as that user.
import { execFile } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { newFolder, shell, startProvider } from "../support/index.ts";

const WARM_RUNS = 5;
/** A new user on this machine would reach the registries in the same way. */
const NETWORK_VARIABLES = /_proxy$|^(GOPROXY|GOSUMDB|NODE_EXTRA_CA_CERTS)$|^SSL_CERT_|_CA_BUNDLE$/i;

const [PATH = process.env.PATH, user] = process.argv.slice(2);
const exec = promisify(execFile);
const root = newFolder();
const [clone, HOME] = [join(root, "clone"), join(root, "home")];
const provider = await startProvider();
const network = Object.fromEntries(Object.entries(process.env).filter(([name]) => NETWORK_VARIABLES.test(name)));
const ids = user ? { uid: Number(user), gid: Number(user) } : {};
const options = { cwd: clone, env: { ...network, ...provider.env, PATH, HOME }, ...ids };

async function timeRun(...launcher: string[]): Promise<{ seconds: number; stderr: string }> {
  const job = provider.job({ steps: [shell("wc -l < access.log")], answer: ({ results }) => results[0].trim() });
  const [program, ...args] = [...launcher, "run", "--no-review", "--file", "examples/access.log", job.prompt];
  const start = performance.now();
  const { stdout, stderr } = await exec(program, args, options);
  if (stdout !== "400\n") throw new Error(`The task's answer is wrong: ${stdout}${stderr}`);
  return { seconds: (performance.now() - start) / 1000, stderr };
}

try {
  mkdirSync(HOME);
  await exec("git", ["clone", "--quiet", join(import.meta.dirname, "../.."), clone]);
  if (user) await exec("chown", ["-R", `${user}:${user}`, root]);
  console.log(`Node ${(await exec("node", ["--version"], options)).stdout.trim()}, user ${user ?? process.getuid()}`);
  const npmStart = ["npm", "start", "--silent", "--"];
  const cold = await timeRun(...npmStart);
  console.log(`${cold.stderr}Cold: ${cold.seconds.toFixed(0)} s`);
  for (const launcher of [npmStart, ["node", "deploy/launcher/cuebus.mjs"]]) {
    const times = [];
    while (times.length < WARM_RUNS) times.push((await timeRun(...launcher)).seconds);
    console.log(`Warm, ${launcher.join(" ")}: ${times.sort((a, b) => a - b)[WARM_RUNS >> 1].toFixed(1)} s`);
  }
} finally {
  await provider.close();
  // Go leaves its module cache read-only.
  await exec("chmod", ["-R", "u+w", root]);
  rmSync(root, { recursive: true, force: true });
}
