import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { runCommand } from "./command.mjs";
import { onPath } from "./locate.mjs";
import { withLock } from "./lock.mjs";

/** @import { Source } from "./types.mjs" */

/**
 * @param {string} specs Separated by spaces.
 * @param {string} program
 * @returns {Source}
 */
export function condaForge(specs, program) {
  return {
    title: "conda-forge",
    async install(folder) {
      const conda = manager("micromamba", "mamba", "conda");
      const prefix = join(folder, "env");
      const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge"];
      // Two at once would contend for conda's own package cache.
      await withLock(
        "conda",
        () => {},
        () => runCommand(conda, [...args, ...specs.split(" ")], { cwd: folder }),
      );
      return join(prefix, "bin", program);
    },
  };
}

/**
 * @param {string} target A package and its version.
 * @param {string} program
 * @param {string} [linkerFlags]
 * @returns {Source}
 */
export function goInstall(target, program, linkerFlags = "") {
  return {
    title: "go install",
    async install(folder) {
      const env = { GOBIN: folder, CGO_ENABLED: "0", GOOS: "", GOARCH: "" };
      await runCommand(manager("go"), ["install", `-ldflags=-s -w ${linkerFlags}`, target], { cwd: folder, env });
      return join(folder, program);
    },
  };
}

/**
 * pnpm's install script only links the native program of a platform package, so we run no script and use that program.
 * @param {string} version
 * @returns {Source}
 */
export function pnpmFromNpm(version) {
  return {
    title: "npm",
    async install(folder) {
      // These flags outrank whatever npm_config_* variables an outer npm has passed down.
      const flags = ["--global=false", "--include=optional", "--ignore-scripts", "--loglevel=error", "--no-audit"];
      await runCommand(manager("npm"), ["install", "--prefix", folder, ...flags, `pnpm@${version}`], { cwd: folder });
      const scope = join(folder, "node_modules/@pnpm");
      const [native] = (await readdir(scope).catch(() => [])).filter((name) => name.startsWith("exe.")).sort();
      if (!native) throw new Error(`pnpm has no build for ${process.platform} on ${process.arch}`);
      return join(scope, native, "pnpm");
    },
  };
}

/** @param {string[]} names Programs that would each do, best first. */
export function manager(...names) {
  const [program] = names.flatMap(onPath);
  if (!program) throw new Error(`no ${names.join(" or ")} on PATH`);
  return program;
}
