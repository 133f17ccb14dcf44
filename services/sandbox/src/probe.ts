import { CuebusError, messageOf } from "@cuebus/system";
import { commandsToAllow, looksLikeAppArmor } from "./apparmor.ts";
import { type Enclosure, Host } from "./host.ts";
import { Output } from "./output.ts";
import { unusable } from "./runtime-folder.ts";
import { startSupervisor } from "./sandbox.ts";
import { runScript } from "./script.ts";
import type { SandboxSettings } from "./settings.ts";

const PROGRAMS = ["bash", "git", "curl", "python3", "node"] as const;
const BOUNDS = { seconds: 60, keepBytes: 2_000, maxBytes: 2 ** 20 };
const GENERAL_ADVICE =
  "It needs Linux, bubblewrap 0.8 or later, and unprivileged user namespaces. A container needs seccomp and AppArmor " +
  "profiles that allow them, and an unmasked /proc. To run commands with no isolation at all, pass --sandbox none.";

export interface SandboxProbe {
  /** Whether the service would start. */
  ok: boolean;
  /** If not: why, and what to do. */
  problem?: string;
  /** Each as it answered inside the sandbox. Empty if no sandbox started. */
  programs: { name: (typeof PROGRAMS)[number]; ok: boolean; version?: string }[];
}

/** Starts a sandbox just as the service would, and tries the programs that agents rely on. */
export async function probeSandbox(settings: SandboxSettings): Promise<SandboxProbe> {
  try {
    const { host, found } = await prepareHost(settings, (enclosure) =>
      Promise.all(
        PROGRAMS.map(async (name) => {
          const text = await outputOf(enclosure, `${name} --version`);
          return { name, ok: text !== undefined, version: text?.match(/\d+(\.\d+)+/)?.[0] };
        }),
      ),
    );
    await host.runtime.release();
    return { ok: true, programs: found };
  } catch (error) {
    return { ok: false, problem: messageOf(error), programs: [] };
  }
}

/** A host on which a real sandbox has been seen to work. `inspect` gets that sandbox. */
export async function prepareHost<T>(
  settings: SandboxSettings,
  inspect: (enclosure: Enclosure) => Promise<T>,
): Promise<{ host: Host; found: T }> {
  let host: Host | undefined;
  try {
    host = await Host.prepare(settings);
    const enclosure = await host.enclose(new AbortController().signal, { isTrial: true });
    try {
      await startSupervisor(enclosure, settings);
      if ((await outputOf(enclosure, "true")) === undefined) throw new Error("bash does not run in it");
      const chromium = enclosure.browser?.chromium;
      if (chromium && (await outputOf(enclosure, 'command -v "$1" && command -v node', [chromium])) === undefined) {
        throw unusable(`The browser needs ${settings.browser} and node, and one of them is missing in the sandbox.`);
      }
      return { host, found: await inspect(enclosure) };
    } finally {
      // Nobody waits for this: what it leaves goes with the service's folder.
      enclosure.destroy("the trial is over").catch(() => {});
    }
  } catch (error) {
    await host?.runtime.release();
    if (error instanceof CuebusError) throw error;
    const problem = messageOf(error).replace(/\.$/, "");
    throw unusable(`The sandbox cannot start: ${problem}. ${adviceFor(problem, settings, host?.driver.program)}`);
  }
}

async function outputOf({ channel, folder }: Enclosure, text: string, args?: string[]): Promise<string | undefined> {
  const output = new Output(folder, "trial");
  const ending = await runScript(channel, { text, args, ...BOUNDS }, output).catch(() => undefined);
  return ending?.status === 0 ? output.start : undefined;
}

function adviceFor(
  problem: string,
  { driver, bwrap, rootfs, runtimeFolder }: SandboxSettings,
  program?: string,
): string {
  if (program && looksLikeAppArmor(problem)) {
    return [
      `AppArmor causes this on Ubuntu 23.10 and later. To let ${bwrap} make sandboxes, run once:`,
      ...commandsToAllow(program).map((command) => `  ${command}`),
      `On any other system, or in a container: ${GENERAL_ADVICE}`,
    ].join("\n");
  }
  if (driver === "none" || /python3|bash|Error: /.test(problem)) {
    return `It needs bash and Python 3.9 or later, ${rootfs ? `in ${rootfs}` : "installed under /usr"}.`;
  }
  if (/source path|EACCES|ENOSPC/.test(problem)) {
    const folders = rootfs ? `${runtimeFolder} and ${rootfs}` : runtimeFolder;
    return `The sandbox's user must be able to enter ${folders}, and run programs from there. Name another folder.`;
  }
  return GENERAL_ADVICE;
}
