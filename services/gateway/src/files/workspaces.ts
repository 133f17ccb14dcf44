import type { Bus, TaskKey } from "@cuebus/actors";
import { isGitsOwn } from "@cuebus/checkout";
import * as api from "@cuebus/protocol/api";
import { isLong, loadSnapshot, saveSnapshot, type TaskView } from "@cuebus/task";
import { type Difference, type Lineage, loadLineage, loadWorkspace, type Workspace } from "@cuebus/workspace";
import { LRUCache } from "lru-cache";
import { answerArtifact, urlOf } from "../present/status.ts";
import { partOf, withinBytes } from "../present/values.ts";
import { KIB } from "../rpc/limits.ts";
import { encodedBytes } from "../rpc/paging.ts";

/** Enough for the pages of a listing, and for the calls that follow a task's end. A tree can take tens of MB. */
const CACHE = { max: 16, ttl: 30_000, ttlAutopurge: true, updateAgeOnGet: true };
const MAX_FILE_ARTIFACTS = 1_000;
const FILE_ARTIFACT_BYTES = 512 * KIB;

export class Workspaces {
  readonly #bus: Bus;
  readonly #loaded = new LRUCache<string, Promise<Workspace>>(CACHE);
  readonly #lineages = new LRUCache<string, Promise<Lineage>>({ ...CACHE, max: 4 });

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  /** As of the view, so the workspace of a task that has ended never changes. Do not change it. */
  load(key: TaskKey, view: TaskView): Promise<Workspace> {
    return this.#cached(this.#loaded, loadWorkspace, key, view);
  }

  /** Likewise. */
  lineage(key: TaskKey, view: TaskView): Promise<Lineage> {
    return this.#cached(this.#lineages, loadLineage, key, view);
  }

  #cached<Value>(
    cache: LRUCache<string, Promise<Value>>,
    load: (bus: Bus, key: TaskKey, sequence: number) => Promise<Value>,
    key: TaskKey,
    { status, sandboxSequence }: TaskView,
  ): Promise<Value> {
    const name = [key.tenant, key.task, status.createdAt, sandboxSequence].join();
    const cached = cache.get(name);
    if (cached) return cached;
    const loading = load(this.#bus, key, sandboxSequence);
    cache.set(name, loading);
    loading.catch(() => cache.delete(name));
    return loading;
  }

  /** Of a task that has ended. */
  async artifacts(key: TaskKey, view: TaskView): Promise<api.Artifact[]> {
    const { outcome } = view.status;
    const answer = outcome?.state === "completed" ? [answerArtifact(outcome)] : [];
    if (view.sandboxSequence === 0) return answer;
    const stored = isLong(view) ? await loadSnapshot<api.Artifact[]>(this.#bus, key, "artifacts") : undefined;
    if (stored?.sequence === view.sequence) return [...answer, ...stored.value];
    const { initial, current } = await this.load(key, view);
    const files = current.compare(initial).flatMap(fileArtifact).take(MAX_FILE_ARTIFACTS);
    const value = [...withinBytes(files, FILE_ARTIFACT_BYTES, (file) => encodedBytes(api.Artifact, file))];
    if (isLong(view)) await saveSnapshot(this.#bus, key, "artifacts", { sequence: view.sequence, value });
    return [...answer, ...value];
  }
}

function fileArtifact({ path, node, change }: Difference): api.Artifact[] {
  if (node.kind !== "file" || (change !== "added" && change !== "modified") || isGitsOwn(path)) return [];
  const artifactId = `file:${path}`;
  return [{ artifactId, name: path, parts: [partOf(urlOf(artifactId), "", path)], sizeBytes: node.size }];
}
