// Where an apply makes files before they take their places: one folder on each device, since no rename leads to another.
// A stage holds nothing that is not in the person's folder or with the service too, so one that is left over can go.
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { foldersAbove, STAGE_PREFIX } from "./checkout.ts";
import type { Folder } from "./folder.ts";

export class Stages {
  /** What the umask lets a new file have. It is known once there is a stage. */
  allowedMode = 0;
  readonly #folder: Folder;
  readonly #byDevice = new Map<number, string>();
  #named = 0;

  constructor(folder: Folder) {
    this.#folder = folder;
  }

  /** A new name, from which a file can be renamed to this path. */
  nameFor(path: string): string {
    const folder = this.#folder;
    const above = foldersAbove(path).filter((one) => folder.stat(one)?.isDirectory());
    // A file that was named through a link lies outside the folder.
    const nearest = path.includes("/") ? above.map((one) => folder.at(one)) : [dirname(folder.at(path).toString())];
    const ways = [folder.path, ...nearest];
    const { dev } = statSync(ways.at(-1) ?? folder.path);
    const stage = this.#byDevice.get(dev) ?? this.#make(String(ways.find((way) => statSync(way).dev === dev)));
    this.#byDevice.set(dev, stage);
    return join(stage, String(this.#named++));
  }

  remove(): void {
    for (const stage of this.#byDevice.values()) rmSync(stage, { recursive: true, force: true });
  }

  #make(parent: string): string {
    removeOldStages(parent);
    const stage = mkdtempSync(join(parent, `${STAGE_PREFIX}${process.pid}-`));
    // It keeps git from seeing the stage, and its mode shows the umask.
    writeFileSync(join(stage, ".gitignore"), "*\n", { mode: 0o777 });
    this.allowedMode = statSync(join(stage, ".gitignore")).mode;
    return stage;
  }
}

/** Those of processes that were killed. */
export function removeOldStages(parent: string): void {
  for (const name of readdirSync(parent).filter((entry) => entry.startsWith(STAGE_PREFIX))) {
    try {
      process.kill(Number.parseInt(name.slice(STAGE_PREFIX.length), 10), 0);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ESRCH") rmSync(join(parent, name), { recursive: true });
    }
  }
}
