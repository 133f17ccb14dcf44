// The development scripts of package.json. Each sets up what it needs, so all of them work on Node 20 in a fresh clone.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { TEST_TOOLS } from "../../libs/tools/src/catalog.mjs";
import { SetupError } from "../../libs/tools/src/setup-error.mjs";
import { undoLinkToTemporaryClone } from "./git-install.mjs";
import { handOver } from "./hand-over.mjs";
import { leaveNpmScript } from "./npm-script.mjs";
import { ROOT } from "./root.mjs";
import { giveUp, setUp } from "./setup.mjs";

const VITEST = "node_modules/vitest/vitest.mjs";
const API_BASELINE = "deploy/checks/released-api.binpb";
const CONSOLE_PAGE = "services/console/web";

/** Either pnpm is, for us, or npm is, in a clone that it will pack next. Both run `prepare` when they are done. */
const isInstallingDependencies =
  process.env.npm_command !== "pack" &&
  (process.env.npm_config_user_agent?.startsWith("pnpm") || "_PACOTE_NO_PREPARE_" in process.env);
const [name = "", ...args] = process.argv.slice(2);
const underNpm = leaveNpmScript(name) !== undefined;

/** @type {Record<string, (() => Promise<void>) | undefined>} */
const SCRIPTS = {
  async test() {
    const isWholeSuite = args.every((arg) => arg.startsWith("-"));
    if (isWholeSuite) await runEach(["node", "test/support/podman-prepare.ts"]);
    const projects = isWholeSuite ? ["mocked", "alone", "shared"].map((project) => `--project=${project}`) : [];
    await runWithService(VITEST, ["run", ...projects, ...args], TEST_TOOLS);
  },
  "test:installs": () => runWithService(VITEST, ["run", "--project=installs", ...args], TEST_TOOLS),
  "test:console": () => runWithService(VITEST, ["run", "--project=console", ...args], TEST_TOOLS),
  "test:containers": () => runWithService("test/containers/main.ts", args, TEST_TOOLS),
  "test:live": () => runWithService(VITEST, ["run", "--config", "test/live/vitest.config.ts", ...args]),
  "test:chaos": () => runWithService("test/chaos/main.ts", args),
  bench: () => runWithService(benchmark(args[0] ?? "compare"), args.slice(1)),
  lint: () =>
    runEach(
      ["biome", "check", "--error-on-warnings", ...args],
      ["depcruise", "libs", "services", "deploy", "test"],
      ["node", "deploy/checks/exports.ts"],
      ["buf", "lint"],
      ["buf", "breaking", "--against", API_BASELINE],
    ),
  typecheck: () => (args.length > 0 ? runEach(["tsc", ...args]) : runEach(["tsc"], ["tsc", "-p", CONSOLE_PAGE])),
  generate: () =>
    runEach(["node", "libs/protocol/scripts/generate.ts", ...args], ["libs/client-python/scripts/generate"]),
  "release-api": () => runEach(["buf", "build", "--exclude-source-info", "--output", API_BASELINE]),
  build: () => runEach(["node", "deploy/package/build.ts", ...args]),
  // npm runs this before it packs the checkout, which an install from git does too.
  async prepare() {
    if (isInstallingDependencies) return;
    undoLinkToTemporaryClone(process.env);
    await SCRIPTS.build?.();
  },
};

/** @param {Parameters<typeof setUp>[0]} tools */
async function prepare(tools) {
  const { node } = await setUp(tools).catch(giveUp);
  process.env.PATH = [dirname(node), join(ROOT, "node_modules/.bin"), process.env.PATH].join(delimiter);
  process.chdir(ROOT);
  return node;
}

/**
 * Runs a script that starts the real service.
 * @param {string} script
 * @param {string[]} scriptArgs
 * @param {readonly import("../../libs/tools/src/catalog.mjs").ToolName[]} [ahead] If one cannot be had, only the tests that use it fail.
 */
async function runWithService(script, scriptArgs, ahead) {
  const node = await prepare({ required: ["nats-server", "bwrap"], ahead });
  await handOver(node, join(ROOT, script), scriptArgs, { underNpm });
}

/** @param {string} wanted */
function benchmark(wanted) {
  const names = readdirSync(join(ROOT, "test/bench")).flatMap((file) => /^(.*)\.ts$/.exec(file)?.[1] ?? []);
  if (!names.includes(wanted)) giveUp(new SetupError(`Name a benchmark: ${names.join(", ")}.`));
  return `test/bench/${wanted}.ts`;
}

/**
 * Carries on after a failure, so that one run shows everything there is to mend.
 * @param {[string, ...string[]][]} commands
 */
async function runEach(...commands) {
  await prepare({});
  for (const [program, ...programArgs] of commands) {
    const { status, error } = spawnSync(program, programArgs, { stdio: "inherit" });
    if (error) giveUp(new SetupError(`Could not run ${program}: ${error.message}. Delete node_modules and try again.`));
    if (status !== 0) process.exitCode = status ?? 1;
  }
}

const script = SCRIPTS[name] ?? giveUp(new SetupError(`Name a script: ${Object.keys(SCRIPTS).join(", ")}.`));
await script();
