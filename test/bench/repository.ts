// A large repository, from a folder on disk through real `serve` processes with default settings.
// npm run bench repository [FILES] [FILES_IN_NODE_MODULES]
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SandboxSettings } from "@cuebus/sandbox";
import { call, newFolder, shell } from "../support/index.ts";
import { spread, startRig } from "./rig/index.ts";

const [fileCount = 30_000, moduleCount = 100_000] = process.argv.slice(2).map(Number);
const FILES_IN_A_FOLDER = 12;
const STEPS = 30;
const APPLIED = 1_000;
const EDITED = "packages/p0/src/m0/f0.ts";

/** Stands in for `npm install`, on the user's disk and in the sandbox. */
const INSTALL = `python3 - <<'END'
import os
for n in range(${moduleCount}):
    folder = f"node_modules/m{n // 100}/lib{n // 10 % 10}"
    os.makedirs(folder, exist_ok=True)
    with open(f"{folder}/f{n}.js", "w") as file: file.write(f"module.exports = {n};")
END`;

/** Gives the size of its source files in bytes. */
function writeRepository(root: string): number {
  let bytes = 0;
  for (let n = 0; n < fileCount; n++) {
    const number = Math.floor(n / FILES_IN_A_FOLDER);
    const folder = join(root, `packages/p${Math.floor(number / 50)}/src/m${number}`);
    const lines = Array.from({ length: 5 + (n % 150) }, (_, line) => `export const v${n}_${line} = ${n * line};\n`);
    const text = lines.join("");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `f${n}.ts`), text);
    bytes += text.length;
  }
  execFileSync("bash", ["-c", INSTALL], { cwd: root });
  return bytes;
}

const repeated = (step) => Array.from({ length: STEPS }, (_, n) => step(n));

const repository = newFolder();
const rig = await startRig();
try {
  const bytes = writeRepository(repository);
  const [service, sandbox] = await Promise.all([rig.serve("gateway,executor"), rig.serve("sandbox")]);
  const client = rig.clientOf(service);

  async function afterKill() {
    await rig.serve("sandbox");
    sandbox.child.kill("SIGKILL");
    return shell(`find . -type f | wc -l; tail -1 ${EDITED}`);
  }
  const phases = {
    "the first step, which builds the workspace": [shell("echo")],
    "writing node_modules": [call("shell", { command: INSTALL, timeout_seconds: 600 })],
    "a step that changes nothing": repeated((n) => shell(`echo ${n}`)),
    "a step that changes a file": repeated((n) => shell(`echo // ${n} >> ${EDITED}`)),
    "a step that reads a file": repeated((n) => call("file_read", { path: EDITED, offset: n + 1 })),
    "takeover after kill -9, with a step": [afterKill],
  };
  const job = rig.provider.job({ steps: Object.values(phases).flat() });

  const start = performance.now();
  const skipFolders = SandboxSettings.parse({}).unstoredFolders;
  const task = await client.submit(job.prompt, { files: [`${repository}/.`], skipFolders });
  const results = { "upload and submission": spread([performance.now() - start]) };
  await task.result();
  const failed = job.results.find((text) => /\[(exit|killed|timed out)/.test(text));
  if (failed) throw new Error(`A step failed: ${failed}`);
  if (!job.results.at(-1).endsWith(`${fileCount}\n// ${STEPS - 1}\n`)) {
    throw new Error(`The files did not come back: ${job.results.at(-1)}`);
  }

  // A step lasts from the model's reply to its next request.
  const times = job.exchanges.slice(1).map(({ receivedAt }, n) => receivedAt - job.exchanges[n].answeredAt);
  for (const [name, steps] of Object.entries(phases)) results[name] = spread(times.splice(0, steps.length));

  async function timed(name, work) {
    const begun = performance.now();
    const outcome = await work();
    results[name] = spread([performance.now() - begun]);
    return outcome;
  }
  const edit = (how) => `find packages -type f | sort | sed -n 1,${APPLIED}p | xargs sed -i '${how}'`;
  const next = rig.provider.job({ steps: [shell(edit("$a // by the task"))] });
  const followUp = await timed("upload and merge of a follow-up", () =>
    client.submit(next.prompt, { files: [`${repository}/.`], skipFolders, continueTaskId: task.id }),
  );
  await followUp.result();
  execFileSync("bash", ["-c", edit("1i // by the person")], { cwd: repository });
  const { merged } = await timed(`apply of ${APPLIED} files that both sides changed`, () => followUp.apply(repository));
  if (merged.length !== Math.min(APPLIED, fileCount)) throw new Error(`${merged.length} files were merged.`);
  client.close();
  console.log(
    `${fileCount} files of ${Math.round(bytes / 2 ** 20)} MB, and ${moduleCount} in node_modules. Milliseconds:`,
  );
  console.table(results);
} finally {
  await rig.stop();
  rmSync(repository, { recursive: true });
}
