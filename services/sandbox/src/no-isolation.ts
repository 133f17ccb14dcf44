import { dirname, join } from "node:path";
import { BROWSER_SCRIPT, type Driver, environment, supervisorArgs } from "./driver.ts";
import { doc2textVariables, type Toolchain } from "./toolchain.ts";

/** Runs commands as the service's own user, on the host. */
export function noIsolation({ tools, ripgrep, documents, browser }: Toolchain): Driver {
  const path = [join(ripgrep, "bin"), dirname(process.execPath), process.env.PATH ?? "/usr/bin"];
  return {
    userId: undefined,
    browser: browser && {
      script: join(tools, BROWSER_SCRIPT),
      playwright: browser.playwright,
      chromium: join(browser.folder ?? "", browser.program),
    },
    launch(folder) {
      const [home, tmp] = [join(folder, "home"), join(folder, "tmp")];
      const env = {
        ...environment({ path, home, tmp, tools }),
        ...doc2textVariables({ tools, documents, node: process.execPath }),
      };
      return {
        program: "python3",
        args: supervisorArgs(tools),
        cwd: join(folder, "workspace"),
        env,
        scratch: [home, tmp],
        run: join(folder, "run"),
      };
    },
  };
}
