// A task's library skills, in `../context/skills`. Light ones are there from the start. Any other is fetched before the
// first call that names it, so a large library costs a task only what it opens.
import { randomUUID } from "node:crypto";
import { rename, symlink } from "node:fs/promises";
import { join } from "node:path";
import type { Bus } from "@cuebus/actors";
import {
  type Frozen,
  INDEX_FILE,
  LIBRARY_FOLDER,
  lightOnes,
  reachedBy,
  type SkillVersion,
  skillBlobs,
} from "@cuebus/skills";
import { messageOf } from "@cuebus/system";
import { type Changes, ContentReader, DEFAULT_FOLDER_MODE, readManifest, Tree } from "@cuebus/workspace";
import pLimit from "p-limit";
import { createContextFile, createFile } from "./restore.ts";
import { makeFolder } from "./runtime-folder.ts";

const FETCHES_AT_ONCE = 8;

export class LibrarySkills {
  readonly #bus: Bus;
  readonly #tenant: string;
  readonly #folder: string;
  readonly #frozen: Frozen;
  readonly #inTurn = pLimit(FETCHES_AT_ONCE);
  readonly #placed = new Map<string, Promise<void>>();
  /** The names of those that any sandbox of this task gets from its start. */
  readonly #atStart: Set<string>;
  readonly #changes: Changes = [];

  /** `folder` is the sandbox's on the host, and `tree` its files as stored. */
  constructor(bus: Bus, tenant: string, folder: string, frozen: Frozen, tree: Tree) {
    this.#bus = bus;
    this.#tenant = tenant;
    this.#folder = folder;
    this.#frozen = frozen;
    this.#atStart = new Set([...lightOnes(frozen.library).map(({ name }) => name), ...tree.names(LIBRARY_FOLDER)]);
  }

  /** Before the first call. One that fails here is tried again, and told of, when a call names it. */
  async fill(): Promise<void> {
    const { library, index } = this.#frozen;
    if (index) {
      await using file = await createContextFile(this.#folder, INDEX_FILE);
      await file.writeFile(index);
    }
    if (library.length === 0) return;
    await makeFolder(this.#onHost(""), DEFAULT_FOLDER_MODE);
    await this.#placeAll(library.filter(({ name }) => this.#atStart.has(name)));
  }

  /** Fetches what a call may reach, and returns a notice for the model if that fails. */
  prepareFor(args: Record<string, unknown>): Promise<string[]> {
    const { named, mayReachAll } = reachedBy(args, this.#frozen.library);
    for (const { name } of named) {
      if (this.#atStart.has(name)) continue;
      this.#atStart.add(name);
      this.#changes.push([`${LIBRARY_FOLDER}/${name}`, { kind: "folder", mode: DEFAULT_FOLDER_MODE }]);
    }
    return this.#placeAll(mayReachAll ? this.#frozen.library : named);
  }

  /** An empty folder is stored for each skill that was opened, as a script that uses it may run in a later sandbox. */
  takeChanges(): Changes {
    return this.#changes.splice(0);
  }

  async #placeAll(skills: SkillVersion[]): Promise<string[]> {
    const notices: string[] = [];
    const placings = skills.map((skill) => {
      const placing = this.#placed.get(skill.name) ?? this.#inTurn(() => this.#place(skill));
      this.#placed.set(skill.name, placing);
      return placing.catch((error) => {
        this.#placed.delete(skill.name);
        notices.push(`The skill ${skill.name} could not be fetched: ${error.code ?? messageOf(error)}`);
      });
    });
    await Promise.all(placings);
    return notices.slice(0, 1);
  }

  /** It is written out of the commands' sight, so that none sees a part of it. */
  async #place({ name, id, manifest }: SkillVersion): Promise<void> {
    const blobs = skillBlobs(this.#bus, this.#tenant, id);
    const [tree, reader] = [new Tree(), new ContentReader(blobs)];
    tree.apply((await readManifest(blobs, manifest)).changes);
    const stage = join(this.#folder, randomUUID());
    await makeFolder(stage, DEFAULT_FOLDER_MODE);
    for (const { path, node } of tree.list()) {
      if (node.kind === "folder") await makeFolder(join(stage, path), node.mode);
      else if (node.kind === "link") await symlink(node.target, join(stage, path));
      else {
        await using file = await createFile(join(stage, path), node.mode);
        await file.writeFile(reader.read(node));
      }
    }
    await rename(stage, this.#onHost(name));
  }

  #onHost(name: string): string {
    return join(this.#folder, "workspace", LIBRARY_FOLDER, name);
  }
}
