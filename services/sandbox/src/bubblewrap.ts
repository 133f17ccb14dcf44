// Before 0.12, bubblewrap follows a link that lies on the way to a mount point, even out of the sandbox
// (CVE-2026-87766). So no mount point lies behind a link, or within a folder that a task has written to.
import { existsSync, globSync, lstatSync, readdirSync, readlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import {
  BROWSER_SCRIPT,
  BYTECODE,
  type Driver,
  environment,
  type FolderName,
  READ_ONLY_FOLDERS,
  supervisorArgs,
} from "./driver.ts";
import { run, unusable } from "./runtime-folder.ts";
import { MB, type SandboxSettings } from "./settings.ts";
import { doc2textVariables, type Toolchain } from "./toolchain.ts";

/** The same on every replica, since paths end up in files and in the model's prompt. */
const INSIDE = {
  workspace: "/task/workspace",
  notes: "/task/notes",
  context: "/task/context",
  home: "/task/home",
  tmp: "/tmp",
  run: "/cuebus/run",
} satisfies Record<FolderName, string>;
const TOOLS = "/cuebus/tools";
const RIPGREP = "/cuebus/ripgrep";
const DOCUMENTS = "/cuebus/documents";
const NODE = "/cuebus/node";
const PLAYWRIGHT = "/cuebus/playwright";
const CHROMIUM = "/cuebus/chromium";
const SHARED_MEMORY_BYTES = 256 * MB;

const ISOLATION = [
  ["--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-net", "--unshare-uts", "--unshare-cgroup-try"],
  ["--disable-userns", "--cap-drop", "ALL", "--die-with-parent", "--new-session", "--as-pid-1", "--clearenv"],
  ["--uid", "1000", "--gid", "1000", "--hostname", "sandbox"],
].flat();

const SYSTEM_PATH = ["/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"];
const HOST_FOLDERS = ["usr", "bin", "sbin", "lib", "lib32", "lib64"];
/** What programs need of /etc. The rest of it may hold the host's secrets. */
const HOST_CONFIGURATION =
  "etc/{alternatives,ld.so.cache,os-release,mime.types,protocols,services,terminfo,fonts,chromium.d,java-*," +
  "crypto-policies,ssl/certs,ssl/cert.pem,ssl/openssl.cnf,ca-certificates/extracted,pki/ca-trust,pki/tls/certs}";
const OWN_CONFIGURATION = ["etc/passwd", "etc/group", "etc/hosts"];
const OWN_MOUNTS = new Set(["proc", "dev", "sys", "tmp", "task", "cuebus"]);

/** 0.8 brought --disable-userns. A program that does not tell its version is left to the trial. */
export async function refuseOldBubblewrap(program: string, named: string): Promise<void> {
  const { stdout } = await run(program, ["--version"], { timeout: 60_000 }).catch(() => ({ stdout: "" }));
  const version = /^bubblewrap (0\.[0-7]\b\S*)/.exec(stdout)?.[1];
  if (!version) return;
  throw unusable(
    `${named} is bubblewrap ${version}, and 0.8 or later is needed. ` +
      "Name a later one in CUEBUS_BWRAP or the setting bwrap, or unset that to have one found or fetched.",
  );
}

export function bubblewrap(settings: SandboxSettings, toolchain: Toolchain, program: string, userId?: number): Driver {
  const { tools, ripgrep, documents, node, browser } = toolchain;
  // An operator's root file system may bring a Node of its own, and ours may not run on its C library.
  const path = settings.rootfs ? [...SYSTEM_PATH, `${NODE}/bin`] : [`${NODE}/bin`, ...SYSTEM_PATH];
  const env = {
    ...environment({ path: [`${RIPGREP}/bin`, ...path], home: INSIDE.home, tmp: INSIDE.tmp, tools: TOOLS }),
    ...doc2textVariables({ tools: TOOLS, documents: DOCUMENTS, node: node ? `${NODE}/bin/node` : process.execPath }),
  };
  const shared = [
    ISOLATION,
    ...(settings.rootfs ? operatorRoot(resolve(settings.rootfs), tools) : hostRoot(tools)),
    ["--proc", "/proc", "--dev", "/dev", "--size", String(SHARED_MEMORY_BYTES), "--tmpfs", "/dev/shm"],
    ["--ro-bind", tools, TOOLS, "--ro-bind", ripgrep, RIPGREP, "--ro-bind", documents, DOCUMENTS],
    node ? ["--ro-bind", node, NODE] : [],
    browser ? ["--ro-bind", browser.playwright, PLAYWRIGHT] : [],
    browser?.folder ? ["--ro-bind", browser.folder, CHROMIUM] : [],
    ...Object.entries(env).map((variable) => ["--setenv", ...variable]),
  ].flat();
  return {
    program,
    userId,
    browser: browser && {
      script: join(TOOLS, BROWSER_SCRIPT),
      playwright: PLAYWRIGHT,
      chromium: join(browser.folder ? CHROMIUM : "", browser.program),
    },
    launch(folder, isTrial) {
      const binds = Object.entries(INSIDE).flatMap(([name, inside]) => [
        READ_ONLY_FOLDERS.some((readOnly) => readOnly === name) ? "--ro-bind" : "--bind",
        join(folder, name),
        inside,
      ]);
      // Left writable, each of the two would hold half of the host's memory.
      const sealed = ["--remount-ro", "/", "--remount-ro", "/dev", "--chdir", INSIDE.workspace];
      const bytecode = isTrial ? ["--bind", join(tools, BYTECODE), join(TOOLS, BYTECODE)] : [];
      const args = [...shared, ...bytecode, ...binds, ...sealed, "python3", ...supervisorArgs(TOOLS)];
      return { program, args, cwd: "/", env: {}, scratch: [INSIDE.home, INSIDE.tmp], run: INSIDE.run };
    },
  };
}

function hostRoot(tools: string): string[][] {
  return [
    ...HOST_FOLDERS.filter((name) => existsSync(`/${name}`)).map((name) => mirror("/", name)),
    ...globSync(HOST_CONFIGURATION, { cwd: "/" }).map((name) => ["--ro-bind-try", `/${name}`, `/${name}`]),
    ...OWN_CONFIGURATION.map((name) => mirror(tools, name)),
  ];
}

function operatorRoot(root: string, tools: string): string[][] {
  if (!existsSync(join(root, "usr"))) throw unusable(`${root} is not a root file system: it has no usr folder.`);
  const statusOf = (name: string) => lstatSync(join(root, name), { throwIfNoEntry: false });
  const isFile = (name: string): boolean => !!(statusOf(dirname(name))?.isDirectory() && statusOf(name)?.isFile());
  return [
    ...readdirSync(root).flatMap((name) => (OWN_MOUNTS.has(name) ? [] : [mirror(root, name)])),
    ...OWN_CONFIGURATION.filter(isFile).map((name) => mirror(tools, name)),
  ];
}

/** A link is made again inside, since following it here would lead to the host's files. */
function mirror(root: string, name: string): string[] {
  const path = join(root, name);
  return lstatSync(path).isSymbolicLink()
    ? ["--symlink", readlinkSync(path), `/${name}`]
    : ["--ro-bind", path, `/${name}`];
}
