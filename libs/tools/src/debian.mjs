// Debian's packages are only downloaded and unpacked, which needs no privilege and leaves the system as it is.
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { runCommand } from "./command.mjs";
import { manager } from "./package-managers.mjs";

/** @import { Source } from "./types.mjs" */
/** @typedef {{ freshLists: boolean }} Lists The system's may be missing or stale, and only root can update them. */

/** The C library must match the system's loader, so an update of it is left out. */
const C_LIBRARY = /^libc6?[-_]/;

const CHROMIUM_SCRIPT = `#!/bin/sh
root=$(cd "\${0%/*}/.." && pwd)
for folder in "$root"/lib/*-linux-* "$root"/usr/lib/*-linux-* "$root"/usr/lib/*-linux-*/pulseaudio; do
  LD_LIBRARY_PATH=$folder\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
done
export LD_LIBRARY_PATH FONTCONFIG_FILE="$root/fonts.conf"
exec "$root/usr/lib/chromium/chromium" --disable-background-networking "$@"
`;

const CHROMIUM_FONTS = `<fontconfig>
  <include ignore_missing="yes">/etc/fonts/fonts.conf</include>
  <dir prefix="relative">usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
`;

/**
 * A package whose libraries the system has.
 * @param {string} name
 * @param {string} program Its path within the package.
 * @param {Lists} lists
 * @returns {Source}
 */
export function apt(name, program, lists) {
  return {
    title: titleOf(lists),
    async install(folder) {
      await unpack(folder, ["download", name], lists);
      return join(folder, program);
    },
  };
}

/**
 * Chromium with the libraries and fonts that the system lacks. The folder can be moved, or mounted in a sandbox.
 * @param {Lists} lists
 * @returns {Source}
 */
export function chromiumFromApt(lists) {
  return {
    title: titleOf(lists),
    async install(folder) {
      const flags = ["--yes", "--download-only", "--reinstall", "--no-install-recommends", "-o", "Debug::NoLocking=1"];
      await unpack(folder, ["install", ...flags, "chromium", "chromium-common", "fonts-liberation"], lists);
      const program = join(folder, "bin/chromium");
      await mkdir(join(folder, "bin"), { recursive: true });
      await writeFile(program, CHROMIUM_SCRIPT, { mode: 0o755 });
      await writeFile(join(folder, "fonts.conf"), CHROMIUM_FONTS);
      return program;
    },
  };
}

/** @param {Lists} lists */
function titleOf({ freshLists }) {
  return freshLists ? "apt, with fresh package lists" : "apt";
}

/**
 * @param {string} folder
 * @param {string[]} command Has apt-get download packages.
 * @param {Lists} lists
 */
async function unpack(folder, command, { freshLists }) {
  const aptGet = manager("apt-get");
  const scratch = join(folder, "apt");
  const archives = join(scratch, "archives");
  for (const part of ["lists", "archives"]) await mkdir(join(scratch, part, "partial"), { recursive: true });
  // The system's hooks would refresh or empty the system's own caches.
  const config = join(scratch, "no-hooks.conf");
  const hooks = ["Pre-Invoke", "Post-Invoke", "Post-Invoke-Success"];
  await writeFile(config, hooks.map((hook) => `#clear APT::Update::${hook};\n`).join(""));
  const options = ["-q", "-c", config, "-o", `Dir::Cache=${scratch}`, "-o", `Dir::Cache::Archives=${archives}`];
  if (freshLists) {
    options.push("-o", `Dir::State::Lists=${scratch}/lists`, "-o", "Acquire::Languages=none");
    await runCommand(aptGet, [...options, "update"]);
  }
  await runCommand(aptGet, [...options, ...command], { cwd: archives });
  const packages = (await readdir(archives)).filter((file) => file.endsWith(".deb") && !C_LIBRARY.test(file));
  if (packages.length === 0) throw new Error("apt-get downloaded no package");
  for (const file of packages) await runCommand(manager("dpkg-deb"), ["--extract", join(archives, file), folder]);
  await rm(scratch, { recursive: true });
}
