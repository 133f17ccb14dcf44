// Where a task's files came from, and the commits that it has made in the checkouts among them.
import { isGitsOwn, nameOf, parentOf } from "@cuebus/checkout";
import * as api from "@cuebus/protocol/api";
import { BRANCHES, ContentReader, type Lineage, readRefs } from "@cuebus/workspace";
import type { Call } from "../rpc/service.ts";
import type { Tasks } from "../tasks/tasks.ts";

const MAX_MADE = 100;

export async function listSources(
  tasks: Tasks,
  { taskId }: api.ListSourcesRequest,
  call: Call,
): Promise<api.ListSourcesResponse> {
  const { key, view } = await tasks.open(call, taskId);
  const lineage = await tasks.workspaces.lineage(key, view);
  return {
    sources: lineage.sources,
    repositories: await repositoriesOf(lineage, new ContentReader(tasks.bus.blobs(key))),
  };
}

/** `madeToo`: with those that a task has made or cloned. */
export async function repositoriesOf(
  lineage: Lineage,
  reader: ContentReader,
  { madeToo = false } = {},
): Promise<api.Repository[]> {
  const { repositories, sent, current } = lineage;
  const all = await Array.fromAsync([...repositories, ...(madeToo ? madeByTasks(lineage) : [])], async (repository) => {
    const { named, head } = await readRefs(sent, repository.path, reader);
    const sentTips = [...new Set([...named.values(), ...(head ? [head] : [])])];
    return api.Repository.fromPartial({ ...repository, ignoreRules: "", sentTips });
  });
  // A task may have moved a checkout.
  const known = new Set(all.flatMap(({ sentTips }) => sentTips));
  for (const repository of all) {
    const { named, head } = await readRefs(current, repository.path, reader);
    const branches = [...named]
      .filter(([name]) => name.startsWith(BRANCHES))
      .map(([name, commit]) => [name.slice(BRANCHES.length), commit]);
    const tips = [...branches, ["HEAD", head], ["refs/stash", named.get("refs/stash")]];
    repository.newTips = Object.fromEntries(tips.filter(([, commit]) => commit && !known.has(commit)));
  }
  return all;
}

function madeByTasks({ current, repositories, leftOut }: Lineage): { path: string }[] {
  const sentTo = new Set(repositories.map(({ path }) => path));
  return current
    .list()
    .filter(({ path }) => nameOf(path) === ".git")
    .map(({ path }) => ({ path: parentOf(path) }))
    .filter(({ path }) => !isGitsOwn(path) && !leftOut.has(path) && !sentTo.has(path))
    .take(MAX_MADE)
    .toArray();
}
