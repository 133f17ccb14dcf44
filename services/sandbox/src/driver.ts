// What isolates a sandbox. A driver only says how to start the supervisor; all else goes through its pipes.
import { join } from "node:path";
import type { BrowserTools } from "./browser.ts";

/** A sandbox's own folders. Commands can write to all but `context` and `run`, which holds sockets of the service. */
export const WRITABLE_FOLDERS = ["workspace", "notes", "home", "tmp"] as const;
export const READ_ONLY_FOLDERS = ["context", "run"] as const;
export type FolderName = (typeof WRITABLE_FOLDERS | typeof READ_ONLY_FOLDERS)[number];

export interface Launch {
  program: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** As the supervisor sees them. */
  scratch: [home: string, tmp: string];
  /** The folder of the service's sockets, as commands see it. */
  run: string;
}

export interface Driver {
  /** What isolates, as it is run. */
  program?: string;
  /** The user and group to run as, where that is not the service's own. */
  userId: number | undefined;
  browser: BrowserTools | undefined;
  /** `folder` holds the sandbox's own folders. A trial runs no task's command, and leaves BYTECODE for the others. */
  launch(folder: string, isTrial: boolean): Launch;
}

export const supervisorArgs = (tools: string): string[] => ["-ESs", "-Xutf8", join(tools, "supervisor/main.py")];

/** Within the tools. Compiling the supervisor would be a fifth of each sandbox's start. */
export const BYTECODE = "supervisor/__pycache__";
export const BROWSER_SCRIPT = "browser/ask.mjs";

/** All that a command finds in its environment, but for its way out. Paths are as it sees them. */
export function environment(places: { path: string[]; home: string; tmp: string; tools: string }): Launch["env"] {
  const installed = join(places.home, ".local");
  const own = ["bin", "utilities"].map((name) => join(places.tools, name));
  return {
    PATH: [join(installed, "bin"), ...own, ...places.path, join(places.tools, "fallback")].join(":"),
    HOME: places.home,
    TMPDIR: places.tmp,
    USER: "agent",
    LANG: "C.UTF-8",
    TERM: "dumb",
    PAGER: "cat",
    // Keeps a script's two streams in order, and its output whole if it is killed.
    PYTHONUNBUFFERED: "1",
    PYTHONPATH: join(places.tools, "lib"),
    NODE_PATH: join(places.tools, "lib"),
    NODE_USE_ENV_PROXY: "1",
    GIT_CONFIG_SYSTEM: join(places.tools, "etc/gitconfig"),
    GIT_EDITOR: "true",
    GIT_TERMINAL_PROMPT: "0",
    // The system's folders are read-only, so both install into the home folder.
    PIP_BREAK_SYSTEM_PACKAGES: "1",
    NPM_CONFIG_PREFIX: installed,
    // Each of these would ask for a host that the work does not need.
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
    NPM_CONFIG_UPDATE_NOTIFIER: "false",
  };
}
