// Each rule of our own fails on a planted violation. A linter that no longer read our sources would pass in silence.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../launcher/root.mjs";

function plant(files: Record<string, string>): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "cuebus-lint-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

const run = (cwd: string, program: string, ...args: string[]) =>
  spawnSync(join(ROOT, "node_modules/.bin", program), args, { cwd, encoding: "utf8" });

test("the import rules refuse each planted import, and no other", () => {
  const imports = [
    ["libs/a/one.ts", 'import type { A } from "./two.ts";', "no-circles"],
    ["libs/a/two.ts", 'export type { A } from "./one.ts";'],
    ["libs/a/self.mjs", '/** @import { A } from "./self.mjs" */ export {};', "no-circles"],
    ["libs/a/lost.ts", 'import "@cuebus/sandbox/nothing";', "imports-resolve"],
    ["libs/a/up.ts", 'export * from "@cuebus/sandbox";', "libs-know-no-service"],
    ["services/gateway/type.ts", 'import type { A } from "@cuebus/sandbox";', "services-meet-on-the-bus"],
    ["services/gateway/lazy.ts", 'await import("../sandbox/index.ts");', "services-meet-on-the-bus"],
    ["services/gateway/a.test.ts", 'import "@cuebus/sandbox";'],
    ["services/cli/role.ts", 'import "@cuebus/sandbox";', "cli-knows-only-the-server"],
    ["services/cli/bus.ts", 'import "../../libs/actors/index.ts";', "cli-is-a-client"],
    ["services/cli/index.ts", 'import "../server/index.ts";'],
    ["services/server/index.ts", 'import "@cuebus/sandbox";'],
    ["services/server/back.ts", 'import "../cli/index.ts";', "server-knows-no-cli"],
    ["services/server/tool.ts", 'import "../../deploy/launcher/a.mjs";', "nothing-from-deploy-or-test"],
    ["libs/a/a.test.ts", 'import "../../deploy/launcher/a.mjs";', "nothing-from-deploy-or-test"],
    ["libs/a/src/rig.ts", 'import "../a.test.ts";', "builds-have-no-tests"],
    ["libs/a/src/runs.ts", 'import "needed"; import type { A } from "tool";'],
    ["libs/a/src/builds.ts", 'import "tool";', "builds-have-only-dependencies"],
    ["services/server/nats.ts", 'import "@nats-io/kv";', "only-actors-speak-nats"],
    ["libs/actors/index.ts", 'import "@nats-io/kv";'],
    ["libs/actors/agent.ts", 'import "../context/index.ts";', "actors-know-no-agent"],
    ["libs/context/index.ts", 'import { hash } from "node:crypto";'],
    ["libs/context/disk.ts", 'import "node:fs";', "context-is-pure"],
    ["libs/context/bus.ts", 'import "../actors/index.ts";', "context-is-pure"],
    ["libs/functions/typed.ts", 'import type { Bus } from "../actors/index.ts";'],
    ["libs/functions/disk.ts", 'import "node:fs";', "functions-are-given-their-io"],
    ["deploy/launcher/a.mjs", 'import "node:fs";'],
    ["libs/tools/typed.mjs", 'import "../context/index.ts";', "launcher-needs-no-install"],
  ];
  const folder = plant({
    ...Object.fromEntries(imports),
    "services/sandbox/package.json": '{ "exports": { ".": "./index.ts" } }',
    "services/sandbox/index.ts": "",
    "libs/a/package.json": '{ "dependencies": { "needed": "1" }, "devDependencies": { "tool": "1" } }',
    "node_modules/needed/index.js": "",
    "node_modules/tool/index.js": "",
    "node_modules/@nats-io/kv/index.js": "",
    "node_modules/@cuebus/.keep": "",
  });
  symlinkSync(join(folder, "services/sandbox"), join(folder, "node_modules/@cuebus/sandbox"));
  const config = ["--config", join(ROOT, ".dependency-cruiser.mjs"), "--output-type", "json"];
  const { summary } = JSON.parse(run(folder, "depcruise", ...config, "libs", "services", "deploy").stdout);
  expect(summary.violations.map(({ from, rule }) => `${from} ${rule.name}`).sort()).toEqual(
    imports.flatMap(([path, , rule]) => (rule ? `${path} ${rule}` : [])).sort(),
  );
});

test("Biome refuses effects in libs/context, and NATS's own client outside libs/actors", () => {
  const refused = [
    ...["Date.now()", "new Date()", "Math.random()", "fetch('')", "process.env", "setTimeout(() => {})"].map(
      (effect) => ["libs/context", `export const a = ${effect};`],
    ),
    ["libs/context", 'export { randomUUID } from "node:crypto";'],
    ["libs/context", 'export { createLogger } from "@cuebus/system";'],
    ["libs/task", "export const a = (bus) => bus.link.connection;"],
  ].map(([place, text], index) => [`${place}/src/a${index}.ts`, text]);
  const folder = plant({
    ...Object.fromEntries(refused),
    "libs/context/src/fine.ts": 'export { hash } from "node:crypto"; export { headOf } from "@cuebus/system";',
    "libs/actors/src/fine.ts": "export const a = (bus) => [bus.link.connection, Date.now()];",
    ".gitignore": "node_modules",
  });
  for (const file of ["biome.json", "deploy/checks/nats-link.grit"]) cpSync(join(ROOT, file), join(folder, file));
  const { stdout, stderr } = run(folder, "biome", "lint", "--reporter=github");
  const named = [...stdout.matchAll(/(?:Restricted\w+|plugin),file=.*?(libs\/[^,]+)/g)].map(([, path]) => path);
  expect(named.sort(), stderr).toEqual(refused.map(([path]) => path).sort());
});

test("an export of a file that does not exist is refused", () => {
  const exports = { ".": "./here.ts", "./more": { types: "./gone.d.ts" } };
  const cwd = plant({ "libs/a/package.json": JSON.stringify({ exports }), "libs/a/here.ts": "" });
  const check = spawnSync(process.execPath, [join(import.meta.dirname, "exports.ts")], { cwd, encoding: "utf8" });
  expect(check).toMatchObject({
    status: 1,
    stderr: "libs/a/package.json exports ./gone.d.ts, which does not exist.\n",
  });
});
