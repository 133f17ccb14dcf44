import { type Bus, entriesOf, type TaskKey } from "@cuebus/actors";
import { SANDBOX_ACTOR } from "@cuebus/protocol";
import { LRUCache } from "lru-cache";
import { SandboxEntry } from "./entries.ts";
import { applyToWorkspace, loadWorkspace, type Workspace } from "./load.ts";

/** A tree can be large, and the agents that want it start together. */
const CACHE = { max: 8, ttl: 60_000, ttlAutopurge: true, updateAgeOnGet: true };

interface Folded {
  workspace: Workspace;
  sequence: number;
}

/** Keeps tasks' workspaces, so that a hundred children who look at one read each of its records once. */
export class WorkspaceViews {
  readonly #bus: Bus;
  readonly #cache = new LRUCache<string, Promise<Folded>>(CACHE);

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  /** As it stands now. It is shared and moves on with later calls, so never change it. */
  async get(key: TaskKey): Promise<Workspace> {
    const name = `${key.tenant}/${key.task}`;
    const load = async (): Promise<Folded> => ({ workspace: await loadWorkspace(this.#bus, key, 0), sequence: 0 });
    const next = (this.#cache.get(name)?.catch(load) ?? load()).then((folded) => this.#catchUp(key, folded));
    this.#cache.set(name, next);
    return (await next).workspace;
  }

  async #catchUp(key: TaskKey, folded: Folded): Promise<Folded> {
    for await (const record of this.#bus.journals.read({ ...key, actor: SANDBOX_ACTOR }, folded.sequence)) {
      for (const entry of entriesOf(record, SandboxEntry)) applyToWorkspace(folded.workspace, key.task, entry);
      folded.sequence = record.sequence;
    }
    return folded;
  }
}
