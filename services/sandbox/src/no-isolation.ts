import { dirname, join } from "node:path";
import { type Driver, environment, supervisorArgs } from "./driver.ts";
import type { Toolchain } from "./toolchain.ts";

/** Runs commands as the service's own user, on the host. */
export function noIsolation({ tools, ripgrep }: Toolchain): Driver {
  const path = [join(tools, "bin"), join(ripgrep, "bin"), dirname(process.execPath), process.env.PATH ?? "/usr/bin"];
  return {
    userId: undefined,
    launch(folder) {
      const [home, tmp] = [join(folder, "home"), join(folder, "tmp")];
      const env = environment({ path, home, tmp, tools });
      return {
        program: "python3",
        args: supervisorArgs(tools),
        cwd: join(folder, "workspace"),
        env,
        scratch: [home, tmp],
      };
    },
  };
}
