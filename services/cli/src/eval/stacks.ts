// The service that trials run on. A stack serves one local model, so several of them get a stack each, in turn.
import { type CuebusClient, hasEnded } from "@cuebus/client/source";
import { chooseProvider } from "@cuebus/models/settings";
import { WORKERS } from "@cuebus/server/home";
import type { Settings } from "@cuebus/server/settings";
import type { Cli } from "../cli.ts";
import { limitsOf } from "../commands/values.ts";

export function isLocal({ url, models }: Settings, model: string | undefined): boolean {
  try {
    return !url && chooseProvider({ ...models, model }) === "local";
  } catch {
    // It names a provider that lacks a setting, and the stack will say which.
    return false;
  }
}

/** Does the work with the command's settings but another model. A stack that was started for it ends with it. */
export async function withModel(cli: Cli, flags: object, work: (own: Cli) => Promise<void>): Promise<void> {
  const own = cli.sibling();
  const abort = (): void => own.abort(cli.signal.reason);
  cli.signal.throwIfAborted();
  cli.signal.addEventListener("abort", abort);
  try {
    await own.configure({ ...flags });
    await work(own);
  } catch (error) {
    throw own.signal.aborted ? own.signal.reason : error;
  } finally {
    cli.signal.removeEventListener("abort", abort);
    await own.close();
  }
}

/** Starts the workers, once the tasks that an interrupted run has left are fit to go on. */
export async function startWork(cli: Cli, run: string, local?: { model: string | undefined }): Promise<CuebusClient> {
  const client = await cli.connect([], { mustAgree: true });
  const left = cli.isServed ? [] : await Array.fromAsync(client.list({ metadata: { evalRun: run } }));
  for (const { id, metadata } of left.filter((task) => !hasEnded(task))) {
    const handle = client.task(id);
    const task = await handle.get();
    if (hasEnded(task)) continue;
    if (local && metadata.evalModel !== (local.model ?? "")) {
      // The model that is about to be loaded would finish it, under the other's name.
      await handle.cancel();
    } else if (task.limits?.maxTime && task.updateTime) {
      // Its clock has run on while nothing worked on it.
      const { seconds, nanos } = task.limits.maxTime;
      const stoodMs = Math.max(0, Date.now() - task.updateTime.getTime());
      await handle.setLimits({ ...limitsOf({ maxTime: Math.round(1000 * seconds + nanos / 1e6) + stoodMs }) });
    }
  }
  return cli.connect([...WORKERS, "model"]);
}
