import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { runCommand } from "./command.mjs";
import { onPath } from "./locate.mjs";
import { withLock } from "./lock.mjs";

/** @import { Source } from "./install.mjs" */

/**
 * @param {string} spec
 * @param {string} program
 * @returns {Source}
 */
export function condaForge(spec, program) {
  return {
    title: "conda-forge",
    async install(folder) {
      const conda = manager("micromamba", "mamba", "conda");
      const prefix = join(folder, "env");
      const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge", spec];
      // Two at once would contend for conda's own package cache.
      await withLock(
        "conda",
        () => {},
        () => runCommand(conda, args, { cwd: folder }),
      );
      return join(prefix, "bin", program);
    },
  };
}

/**
 * Unpacks a Debian package, which needs no privilege and leaves the system as it is.
 * @param {string} name
 * @param {string} program Its path within the package.
 * @param {{ freshLists: boolean }} options The system's lists may be missing or stale, and only root can update them.
 * @returns {Source}
 */
export function apt(name, program, { freshLists }) {
  return {
    title: freshLists ? "apt, with fresh package lists" : "apt",
    async install(folder) {
      const aptGet = manager("apt-get");
      const scratch = join(folder, "apt");
      await mkdir(join(scratch, "lists/partial"), { recursive: true });
      const options = ["-q", "-o", `Dir::Cache=${scratch}`];
      if (freshLists) {
        // The system's hooks would refresh the system's own caches.
        const config = join(scratch, "no-hooks.conf");
        const hooks = ["Pre-Invoke", "Post-Invoke", "Post-Invoke-Success"];
        await writeFile(config, hooks.map((hook) => `#clear APT::Update::${hook};\n`).join(""));
        options.push("-c", config, "-o", `Dir::State::Lists=${scratch}/lists`, "-o", "Acquire::Languages=none");
        await runCommand(aptGet, [...options, "update"]);
      }
      await runCommand(aptGet, [...options, "download", name], { cwd: scratch });
      const archive = (await readdir(scratch)).find((file) => file.endsWith(".deb"));
      if (!archive) throw new Error(`apt-get downloaded no package ${name}`);
      await runCommand(manager("dpkg-deb"), ["--extract", join(scratch, archive), folder]);
      await rm(scratch, { recursive: true });
      return join(folder, program);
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
function manager(...names) {
  const [program] = names.flatMap(onPath);
  if (!program) throw new Error(`no ${names.join(" or ")} on PATH`);
  return program;
}
