// A task's library skills, in `../context/skills`. All are there before the first call, as a script may reach any of them.
import { randomUUID } from "node:crypto";
import { rename, symlink } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Bus } from "@cuebus/actors";
import { type Frozen, INDEX_FILE, LIBRARY_FOLDER, linesAbout, type SkillVersion, skillBlobs } from "@cuebus/skills";
import { messageOf } from "@cuebus/system";
import { ContentReader, DEFAULT_FOLDER_MODE, readManifest, Tree } from "@cuebus/workspace";
import pLimit from "p-limit";
import { createContextFile, createFile } from "./restore.ts";
import { makeFolder } from "./runtime-folder.ts";

const FETCHES_AT_ONCE = 8;

export class LibrarySkills {
  readonly #bus: Bus;
  readonly #tenant: string;
  readonly #folder: string;
  readonly #frozen: Frozen;
  readonly #missing: Set<SkillVersion>;
  /** The names of those that are out of sight. */
  readonly #hidden = new Set<string>();
  /** Undefined for all. */
  #shown: string[] | undefined;

  /** `folder` is the sandbox's on the host. */
  constructor(bus: Bus, tenant: string, folder: string, frozen: Frozen) {
    this.#bus = bus;
    this.#tenant = tenant;
    this.#folder = folder;
    this.#frozen = frozen;
    this.#missing = new Set(frozen.library);
  }

  get isComplete(): boolean {
    return this.#missing.size === 0;
  }

  async prepare(): Promise<void> {
    const { library, index } = this.#frozen;
    if (index) await this.#writeIndex(index);
    if (library.length > 0) await makeFolder(this.#onHost(""), DEFAULT_FOLDER_MODE);
  }

  shows(names: string[] | undefined): boolean {
    return isDeepStrictEqual(names, this.#shown);
  }

  /** One at a time. The others are moved to where no process of the sandbox can see them. */
  async showOnly(names: string[] | undefined): Promise<void> {
    if (this.shows(names)) return;
    const { library, index } = this.#frozen;
    for (const skill of library) {
      const { name } = skill;
      const hides = names !== undefined && !names.includes(name);
      if (hides === this.#hidden.has(name)) continue;
      if (!this.#missing.has(skill)) await rename(this.#placeOf(name, !hides), this.#placeOf(name, hides));
      if (hides) this.#hidden.add(name);
      else this.#hidden.delete(name);
    }
    if (index) await this.#writeIndex(names ? `${linesAbout(names, index.split("\n")).join("\n")}\n` : index);
    this.#shown = names;
  }

  /** One at a time. Returns a notice for the model if any fails. */
  async fetchMissing(signal: AbortSignal): Promise<string[]> {
    const notices: string[] = [];
    await pLimit(FETCHES_AT_ONCE).map([...this.#missing], async (skill) => {
      if (signal.aborted) return;
      await this.#place(skill).then(
        () => this.#missing.delete(skill),
        (error) => notices.push(`The skill ${skill.name} could not be fetched: ${error.code ?? messageOf(error)}`),
      );
    });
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
    await rename(stage, this.#placeOf(name, this.#hidden.has(name)));
  }

  async #writeIndex(text: string): Promise<void> {
    await using file = await createContextFile(this.#folder, INDEX_FILE);
    await file.writeFile(text);
  }

  #placeOf(name: string, isHidden: boolean): string {
    return isHidden ? join(this.#folder, `skill-${name}`) : this.#onHost(name);
  }

  #onHost(name: string): string {
    return join(this.#folder, "workspace", LIBRARY_FOLDER, name);
  }
}
