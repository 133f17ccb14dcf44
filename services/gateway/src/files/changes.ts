// A task's changes as a person's folder is to get them: as a patch, or with all that a merge needs.
import { createHash } from "node:crypto";
import { isGitsOwn, isWithin, MAX_MERGED_BYTES, nearestOf, parentOf, upFrom } from "@cuebus/checkout";
import * as api from "@cuebus/protocol/api";
import { lastApplied, noteApplied, readApplied } from "@cuebus/retention";
import { CuebusError } from "@cuebus/system";
import {
  appliedIndex,
  type Bytes,
  bytesOfName,
  ContentReader,
  type Difference,
  type Lineage,
  type PastVersion,
  rootOf,
  sameResult,
  type TreeEntry,
  type TreeNode,
  versionsAt,
} from "@cuebus/workspace";
import type { Call } from "../rpc/service.ts";
import { checked } from "../rpc/validate.ts";
import type { OpenTask, Tasks } from "../tasks/tasks.ts";
import { FILE_KINDS, rawPathOf } from "./file-info.ts";
import { inTreeOrder, noSuchFile, plainSelection } from "./files.ts";
import { Place } from "./incoming.ts";
import { repositoriesOf } from "./sources.ts";

const MAX_LEFT_OUT = 1_000;
const SAMPLED_FILES = 16;
const MAX_SAMPLED_BYTES = 2 ** 20;

type Item = api.DownloadChangesResponse;

interface Chosen {
  lineage: Lineage;
  reader: ContentReader;
  /** In the order of the tree. */
  paths: { path: string; versions: PastVersion[]; result: TreeNode | undefined }[];
  /** The index of the last earlier task that was applied at a place. */
  appliedAt(place: string | undefined): number;
  wasApplied(place: string): boolean;
}

async function choose(
  tasks: Tasks,
  task: OpenTask,
  request: Pick<api.DownloadChangesRequest, "path"> & Partial<api.DownloadChangesRequest>,
): Promise<Chosen> {
  const [lineage, applied] = await Promise.all([
    tasks.workspaces.lineage(task.key, task.view),
    readApplied(tasks.bus, task.key),
  ]);
  const { current, sent, versions, leftOut } = lineage;
  const within = plainSelection(request.path);
  if (!current.get(within) && !sent.get(within) && !versions.has(within)) throw noSuchFile(request.path);
  // What is named is meant, though git would ignore it.
  const takesIgnored = request.includeIgnored || leftOut.get(within) === "ignored";
  const isBeside = rootOf(within) !== "";
  const listed = request.includeUnchanged || isBeside ? Array.from(current.list(within), ({ path }) => path) : [];
  const all = new Set([...versions.keys(), ...(takesIgnored ? leftOut.keys() : []), ...listed]);
  const paths = [...all]
    .filter((path) => isWithin(path, within) && !isGitsOwn(path))
    // What is left out stays as it is in the folder, also if an earlier task has put it there.
    .filter((path) => !leftOut.has(path) || (takesIgnored && leftOut.get(path) === "ignored"))
    .map((path) => {
      const past = versionsAt(lineage, path);
      const isAsStored = isBeside || leftOut.has(path);
      return {
        path,
        versions: past,
        result: isAsStored ? current.get(path) : past.at(-1)?.node,
        order: inTreeOrder(path),
      };
    })
    .sort((a, b) => (a.order < b.order ? -1 : 1));
  const earlierTasks = lineage.tasks.slice(0, -1);
  return {
    lineage,
    reader: new ContentReader(tasks.bus.blobs(task.key)),
    paths,
    appliedAt: (place) => (place ? lastApplied(applied, earlierTasks, place) : -1),
    wasApplied: (place) => lastApplied(applied, [task.key.task], place) === 0,
  };
}

export async function diffFiles(
  tasks: Tasks,
  request: api.DiffFilesRequest,
  call: Call,
): Promise<AsyncIterable<Buffer>> {
  const { lineage, reader, paths, appliedAt } = await choose(tasks, await tasks.open(call, request.taskId), request);
  const sourceOf = nearestOf(lineage.sources);
  const differences = paths.flatMap(({ path, versions, result }): Difference[] => {
    const before = versions[appliedIndex(versions, appliedAt(sourceOf(path)?.place))]?.node;
    const node = result ?? before;
    if (!node || sameResult(before, result)) return [];
    return [{ path, node, before, change: !result ? "deleted" : before ? "modified" : "added" }];
  });
  const { patchOf } = await import("./patch.ts");
  return patchOf(differences, reader, [call.tenant, request.taskId]);
}

export async function downloadChanges(
  tasks: Tasks,
  request: api.DownloadChangesRequest,
  call: Call,
): Promise<AsyncIterable<Item>> {
  const { lineage, reader, paths, appliedAt, wasApplied } = await choose(
    tasks,
    await tasks.open(call, request.taskId),
    request,
  );
  const [turn, contents] = [appliedAt(request.place), new Contents(reader)];
  const chosen = new Set(paths.map(({ path }) => path));
  const isMissed = (path: string): boolean => lineage.leftOut.has(path) && !chosen.has(path);
  const within = plainSelection(request.path);
  const summary: api.ChangeSummary = {
    sources: await sampledSources(lineage, contents),
    repositories: await repositoriesOf(lineage, reader, { madeToo: true }),
    leftOut: lineage.leftOut
      .entries()
      .filter(([path]) => isWithin(path, within) && isMissed(path) && !isMissed(parentOf(path)))
      .map(([path, reason]) => ({ path: lineage.current.get(path)?.kind === "folder" ? `${path}/` : path, reason }))
      .take(MAX_LEFT_OUT)
      .toArray(),
    applied: wasApplied(request.place),
  };

  async function* send(): AsyncGenerator<Item> {
    yield { item: { $case: "summary", value: summary } };
    for (const { path, versions, result } of paths) {
      const nodes = versions.filter((version) => version.turn < lineage.tasks.length - 1).map(({ node }) => node);
      for (const node of nodes) if (node?.kind !== "file" || node.size <= MAX_MERGED_BYTES) yield* contents.send(node);
      yield* contents.send(result);
      const value: api.PathChange = {
        path,
        rawPath: rawPathOf(path),
        earlier: await Array.fromAsync(nodes, (node) => contents.describe(node)),
        applied: appliedIndex(versions, turn),
        result: await contents.describe(result),
        stayed: upFrom(path).some((one) => lineage.stayed.has(one)),
      };
      yield { item: { $case: "change", value } };
    }
  }
  return send();
}

export async function markApplied(
  tasks: Tasks,
  request: api.MarkAppliedRequest,
  call: Call,
): Promise<api.MarkAppliedResponse> {
  const { key, view } = await tasks.open(call, request.taskId);
  if (!view.status.outcome) throw new CuebusError("conflict", "TASK_NOT_FINISHED", "The task has not ended.");
  const place = checked("place", Place.min(1, "must not be empty"), request.place);
  // The work of those that it follows up has come with it.
  await noteApplied(tasks.bus, key, (await tasks.workspaces.lineage(key, view)).tasks, place);
  return {};
}

/** Files that came with no source count as one of an unknown place. */
function sampledSources({ sources, sent }: Lineage, contents: Contents): Promise<api.SentSource[]> {
  const all = sources.some(({ path }) => path === "") ? sources : [{ path: "", place: "", exclude: [] }, ...sources];
  const sourceOf = nearestOf(all);
  const isTelling = ({ path, node }: TreeEntry): boolean =>
    node.kind === "file" && node.size > 0 && node.size <= MAX_SAMPLED_BYTES && !isGitsOwn(path);
  const bySource = Map.groupBy(sent.list().filter(isTelling), ({ path }) => sourceOf(path));
  return Array.fromAsync(all, async (source) => {
    const files = bySource.get(source) ?? [];
    const spread = files.filter((_, n) => n % Math.ceil(files.length / SAMPLED_FILES) === 0);
    const sample = await Array.fromAsync(spread, async ({ path, node }) => [
      path,
      (await contents.describe(node)).sha256,
    ]);
    return { source, sample: Object.fromEntries(sample) };
  });
}

/** Names contents by their SHA-256, and sends each once. */
class Contents {
  readonly #reader: ContentReader;
  readonly #hashes = new Map<string, string>();
  readonly #sent = new Set<string>();

  constructor(reader: ContentReader) {
    this.#reader = reader;
  }

  async describe(node: TreeNode | undefined): Promise<api.FileVersion> {
    if (!node || node.kind === "folder")
      return api.FileVersion.fromPartial({ kind: node && FILE_KINDS.folder, mode: node?.mode });
    const name = `${node.kind} ${node.kind === "file" ? node.digest : node.target}`;
    let sha256 = this.#hashes.get(name);
    if (!sha256) {
      const hash = createHash("sha256");
      for await (const piece of this.#read(node)) hash.update(piece);
      sha256 = hash.digest("hex");
      this.#hashes.set(name, sha256);
    }
    const [mode, sizeBytes] = node.kind === "file" ? [node.mode, node.size] : [0, bytesOfName(node.target).length];
    return { kind: FILE_KINDS[node.kind], mode, sizeBytes, sha256 };
  }

  async *send(node: TreeNode | undefined): AsyncGenerator<Item> {
    const { sha256 } = await this.describe(node);
    if (!node || node.kind === "folder" || this.#sent.has(sha256)) return;
    this.#sent.add(sha256);
    yield { item: { $case: "content", value: sha256 } };
    for await (const piece of this.#read(node)) yield { item: { $case: "data", value: piece as Buffer } };
  }

  #read(node: Exclude<TreeNode, { kind: "folder" }>): Bytes {
    return node.kind === "file" ? this.#reader.read(node) : [bytesOfName(node.target)];
  }
}
